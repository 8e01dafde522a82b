// The API's records, under their names in the OpenAPI schema. tests/desk/test_desk_types.py compares the two.

declare namespace Api {
  type Stance = "supports" | "contradicts";
  type ClosedState = "finished" | "set_aside";
  type ReadingState = "unread" | "reading" | ClosedState;
  type Page<Item> = { items: Item[]; next: string | null };
  type Ranking<Item> = Page<Item> & { stale: boolean; notice: string | null };

  type Span = { start: number; end: number };

  interface Account {
    id: number;
    name: string;
    admin: boolean;
    disabled: boolean;
    has_password: boolean;
  }

  interface OwnAccount extends Account {
    needs_current_password: boolean;
  }

  interface Progress {
    documents: number;
    processing: number;
    failed: number;
    finished: number;
    set_aside: number;
    evidence: number;
  }

  interface TopicView {
    id: number;
    story_id: number | null;
    claim: string;
    wording: number;
    model: string;
    created_at: string;
    role: "owner" | "editor" | "viewer";
    suggestion_level: number;
    conclusion: string;
    progress: Progress;
  }

  interface Summary {
    id: number;
    topic_id: number;
    source_id: number;
    title: string | null;
    status: "processing" | "ready" | "failed";
    progress: number;
    error: string | null;
    author: string | null;
    publisher: string | null;
    date: string | null;
    url: string | null;
    filename: string | null;
    media_type: string | null;
    sha256: string | null;
    retrieved_at: string | null;
    language: string | null;
    ocr: boolean;
    warning: string | null;
    sentence_count: number;
    state: ReadingState;
    evidence: number;
  }

  interface DocumentView extends Summary {
    text: string;
    sentences: SentenceView[];
  }

  interface Queued extends Summary {
    expected_evidence: number | null;
  }

  interface CompactDocument extends Summary {
    text: string;
    headers: string[][];
    sentences: CompactSentence[];
  }

  interface CompactSentence {
    index: number;
    start: number;
    end: number;
    block: number;
    kind: string;
    page: number | null;
    last_page: number | null;
    header: number | null;
    warning: string | null;
    speaker: string | null;
    sent: string | null;
    seconds: number | null;
  }

  interface SentenceView extends Omit<CompactSentence, "header"> {
    text: string;
    columns: string[] | null;
  }

  interface Mark extends Omit<LabelView, "note" | "revision" | "wording"> {
    user_id: number;
    checker: string;
    left: boolean;
  }

  interface LabelView {
    index: number;
    evidence: boolean;
    stance: Stance | null;
    note: string | null;
    quote: Span | null;
    repeats: boolean;
    context: boolean;
    outdated: boolean;
    wording: number;
    revision: number;
  }

  interface Suggestion {
    index: number;
    score: number;
    suggested: boolean;
    strength: "weak" | "possible" | "strong";
    repeats: boolean;
    stance: Stance | null;
    differences: (Span & { kind: string; claim: string | null })[];
  }

  interface Suggestions {
    model: string;
    version: number;
    stale: boolean;
    scored: boolean;
    threshold: number;
    notice: string | null;
    match: "searching" | "no_match" | "match";
    download: { name: string; progress: number | null } | null;
    sentences: Suggestion[];
  }

  interface Found {
    document_id: number;
    title: string;
    index: number;
    text: string;
    columns: string[] | null;
    page: number | null;
    score: number | null;
  }

  interface ModelState {
    model: string;
    version: number;
    revision: number;
    trained_revision: number;
    state: "ready" | "queued" | "training" | "failed";
    error: string | null;
    fingerprint: Record<string, string>;
  }

  /** What `get(path)` gives. The answer from a path that isn't listed goes unchecked. */
  type Answer<Path> =
    Path extends "/me" ? OwnAccount
    : Path extends `/topics/${number}` ? TopicView
    : Path extends `/topics/${number}/model` ? ModelState
    : Path extends `/topics/${number}/queue` ? Ranking<Queued>
    : Path extends `/documents/${number}` ? DocumentView
    : Path extends `/documents/${number}/suggestions` ? Suggestions
    : any;

  /** What `list(path)` gives an array of. */
  type Item<Path> =
    Path extends "/users" ? Account
    : Path extends `/users/${number}/solely-owned-teams` ? { story_id: number; members: { user_id: number; name: string; role: string }[] }
    : Path extends "/topics" ? TopicView
    : Path extends `/topics/${number}/documents` ? Summary
    : Path extends `/documents/${number}/labels` ? LabelView
    : any;
}
