// What the page's own modules hand to each other.

declare namespace Desk {
  /** What an element can hold. False, null and undefined are left out. */
  type Child = Node | string | number | false | null | undefined | Child[];

  /** A name that starts with `on` is a listener. False, null and undefined leave an attribute out. */
  type Attributes = {
    [name: string]: string | number | boolean | null | undefined | ((event: any) => unknown) | Record<string, string>;
  };

  /** The element that `h` makes of a selector such as "a.quiet". */
  type ElementOf<Selector> =
    Selector extends `${infer Tag}.${string}` ? ElementOf<Tag>
    : Selector extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Selector]
    : HTMLElement;

  /** `id` is the first group of the route's pattern. `signal` aborts when the view is left. */
  type Visit = { id: string; query: URLSearchParams; signal: AbortSignal };

  interface Page {
    title: string | null;
    element: HTMLElement;
    /** Kept up to date in place. The page closes, and says why, if the checker loses it. */
    topic?: Api.TopicView;
    /** The same closing, for a story's page. */
    story?: { id: number };
    /** Set if the page has the claim as its heading, so that the bar needn't name it. */
    showsClaim?: boolean;
    /** Called once the element is on screen. */
    shown?: () => void;
  }

  /** Only a view that has been left by then may give nothing. */
  type View = (visit: Visit) => Page | Promise<Page | undefined>;

  /** One that release 0.1.0 left in the browser has only the first three fields. */
  type Label = Pick<Api.LabelView, "evidence" | "stance" | "note"> &
    Partial<Pick<Api.LabelView, "quote" | "repeats" | "context" | "outdated" | "wording">>;

  // Browsers hold changes and entries from earlier releases, so these shapes must stay readable.
  type Place = { topicId?: number; documentId: number };
  type LabelChange = Place & { index: number; wording?: number; text: string; before: Label | null; after: Label | null };
  type StateChange = Place & { index?: undefined; text: string | null; before: Api.ReadingState; after: Api.ReadingState; wording?: number };
  type Change = LabelChange | StateChange;
  type Entry = Change & { order: number; key: string; conflict?: { theirs: Label | null }; refused?: string };

  /** An event from the gateway. A null id means that the change isn't about just one of that sort. */
  type ServerChange = { kind: string; story_id: number | null; topic_id: number | null; document_id: number | null; by: number | null };
  type ChangeFilter = { kinds?: string[]; story_id?: number | null; topic_id?: number; document_id?: number };

  /** What one part of the page tells the others, and the detail that comes with it. */
  interface Events {
    /** Who is signed in has changed. */
    account: undefined;
    /** The gateway refused the login. */
    unauthorized: undefined;
    /** The gateway has come or gone. */
    reachable: boolean;
    /** From the gateway's stream. Views use core/changes.js instead. */
    change: ServerChange;
    /** The stream is alive, though nothing has changed. */
    ping: undefined;
    /** Something that the page shows was not found when it was read again. */
    missing: undefined;
    /** The open page's topic has been read again, and has changed in place. */
    topic: Api.TopicView;
    /** This tab has just put a change in the outbox. */
    decided: Change;
    /** So many unsaved changes were erased with their topic. */
    dropped: number;
    /** From any tab. */
    outbox: "stored" | "saved" | "discarded";
    /** One was added, removed or edited. An edited one is given. */
    sources: Api.Summary | undefined;
    /** The router has just drawn this. */
    shown: Page & { signal: AbortSignal };
  }
}
