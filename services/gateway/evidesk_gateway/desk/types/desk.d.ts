// What the page's own modules hand to each other. The API's types are in api.d.ts.

declare namespace Desk {
  /** An element or a component, as Preact describes it. */
  interface VNode {
    type: unknown;
    props: unknown;
    key: unknown;
  }

  /** What an element can hold. False, null and undefined are left out. */
  type Child = VNode | string | number | false | null | undefined | Child[];

  /** A name that starts with `on` is a listener. False, null and undefined leave an attribute out. */
  type Attributes = {
    [name: string]: string | number | boolean | null | undefined | ((event: any) => unknown) | Record<string, unknown>;
  };

  /** Takes a selector such as "a.quiet", or a component. */
  interface H {
    <Props>(component: (props: Props) => Child, props?: NoInfer<Props> & { key?: unknown }): VNode;
    (selector: string, attributes: Attributes, ...children: Child[]): VNode;
    (selector: string, ...children: Child[]): VNode;
  }

  /** `id` is the number in the address, and `code` the same part as text. */
  type Visit = { id: number; code: string; query: URLSearchParams };
  type View = (visit: Visit) => Child;

  type Bare<Path> = Path extends `${infer Start}${"?" | "#"}${string}` ? Start : Path;
  /** What the API gives for a path. It is `unknown` for one that the API doesn't have. */
  type Answer<Path> = Api.GetAnswer<Bare<Path>>;
  /** What holds sources and a team. */
  type Owner = `/topics/${number}` | `/stories/${number}`;

  type Stance = NonNullable<Api.LabelView["stance"]>;
  type ReadingState = "unread" | "reading" | "finished" | "set_aside";

  /** One that release 0.1.0 left in the outbox has only the first three fields. */
  type Label = Pick<Api.LabelView, "evidence" | "stance" | "note"> &
    Partial<Pick<Api.LabelView, "quote" | "repeats" | "context" | "outdated" | "wording">>;

  // Browsers hold outbox entries from earlier releases, so these shapes must stay readable.
  type Target = { topicId?: number; documentId: number; wording?: number };
  type LabelChange = Target & { index: number; text: string; before: Label | null; after: Label | null };
  type StateChange = Target & { index?: undefined; text: string | null; before: ReadingState; after: ReadingState };
  type Change = LabelChange | StateChange;
  type Entry = Change & { order: number; key: string; conflict?: { theirs: any }; refused?: string };

  /** An event from the gateway, or one of the page's own. A missing id means that it isn't about just one of that sort. */
  type ServerEvent = { kind: string } & {
    [Name in "story_id" | "topic_id" | "document_id" | "by" | "revision"]?: number | null;
  };

  /** What one part of the page tells the others, and the detail that comes with it. */
  interface Events {
    /** Who is signed in has changed. */
    account: undefined;
    /** The gateway refused the login. */
    unauthorized: undefined;
    /** The gateway has come or gone. */
    reachable: boolean;
    /** From the gateway's stream. Views get its effect through the store. */
    change: ServerEvent;
    /** This tab has changed something at the gateway, other than through the outbox. */
    wrote: undefined;
    /** What the store held for this path was not found when it was read again. */
    missing: string;
    /** So many unsaved changes were erased with their topic. */
    dropped: number;
    /** It has changed, in any tab. */
    outbox: undefined;
  }
}
