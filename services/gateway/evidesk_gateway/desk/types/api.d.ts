// Written by `python -m scripts.api_types` from the OpenAPI spec. Don't edit it.

declare namespace Api {
  type GetAnswer<Path> =
    Path extends `/documents/${number}` ? DocumentView :
    Path extends `/documents/${number}/citation` ? Cited :
    Path extends `/documents/${number}/comments` ? Page_CommentView_ :
    Path extends `/documents/${number}/compact` ? CompactDocument :
    Path extends `/documents/${number}/labels` ? Page_LabelView_ :
    Path extends `/documents/${number}/marks` ? Page_Mark_ :
    Path extends `/documents/${number}/not-carried-over` ? Page_LeftBehind_ :
    Path extends `/documents/${number}/place` ? Placement :
    Path extends `/documents/${number}/suggestions` ? Suggestions :
    Path extends `/documents/${number}/suggestions/${number}/similar` ? Page_Found_ :
    Path extends `/documents/${number}/summary` ? Summary :
    Path extends `/editions` ? Page_EditionView_ :
    Path extends `/me` ? OwnAccount :
    Path extends `/models` ? Page_ModelChoice_ :
    Path extends `/ratings` ? Page_str_ :
    Path extends `/search` ? Results :
    Path extends `/similar-claims` ? SimilarClaims :
    Path extends `/sources` ? Page_Reusable_ :
    Path extends `/status` ? Status :
    Path extends `/stories` ? Page_StoryView_ :
    Path extends `/stories/${number}` ? StoryView :
    Path extends `/stories/${number}/checklist` ? Checklist :
    Path extends `/stories/${number}/claims/${number}/move` ? Move :
    Path extends `/stories/${number}/documents` ? Page_PileSource_ :
    Path extends `/stories/${number}/draft` ? DraftView :
    Path extends `/stories/${number}/draft/missing-sources` ? Page_MissingSource_ :
    Path extends `/stories/${number}/earlier-checks` ? Page_EarlierCheck_ :
    Path extends `/stories/${number}/editions` ? Page_StoryEditionView_ :
    Path extends `/stories/${number}/findings` ? Findings :
    Path extends `/stories/${number}/members` ? Page_MemberView_ :
    Path extends `/stories/${number}/queries` ? Queries :
    Path extends `/stories/${number}/queries/start` ? QueryStart :
    Path extends `/stories/${number}/reviews` ? StoryStanding :
    Path extends `/stories/${number}/supplied` ? Page_SuppliedSource_ :
    Path extends `/topics` ? Page_TopicView_ :
    Path extends `/topics/${number}` ? TopicView :
    Path extends `/topics/${number}/best` ? BestSentences :
    Path extends `/topics/${number}/corrections` ? Page_Corrections_ :
    Path extends `/topics/${number}/documents` ? Page_Summary_ :
    Path extends `/topics/${number}/editions` ? Page_EditionView_ :
    Path extends `/topics/${number}/evidence` ? Board :
    Path extends `/topics/${number}/history` ? History :
    Path extends `/topics/${number}/members` ? Page_MemberView_ :
    Path extends `/topics/${number}/model` ? ModelState :
    Path extends `/topics/${number}/model/versions` ? Page_Version_ :
    Path extends `/topics/${number}/queue` ? ReadingQueue :
    Path extends `/topics/${number}/search` ? TopicResults :
    Path extends `/topics/${number}/sift` ? Sifting :
    Path extends `/users` ? Page_Account_ :
    Path extends `/users/${number}/admin-actions` ? Page_AdminActionView_ :
    Path extends `/users/${number}/solely-owned-teams` ? Page_SolelyOwnedTeam_ :
    Path extends `/users/${number}/tokens` ? Page_TokenView_ :
    unknown;

  type PostAnswer<Path> =
    Path extends `/documents/${number}/comments` ? CommentView :
    Path extends `/documents/${number}/finish` ? Revision :
    Path extends `/documents/${number}/read-again` ? Summary :
    Path extends `/documents/${number}/retry` ? Summary :
    Path extends `/documents/${number}/set-aside` ? Revision :
    Path extends `/documents/${number}/withdraw` ? Summary :
    Path extends `/login` ? Account :
    Path extends `/sample-story` ? StoryView :
    Path extends `/sample-topic` ? TopicView :
    Path extends `/stories` ? StoryView :
    Path extends `/stories/${number}/claims` ? TopicView :
    Path extends `/stories/${number}/claims/${number}/move` ? Move :
    Path extends `/stories/${number}/documents` ? Page_Added_ :
    Path extends `/stories/${number}/documents/${number}/retry` ? Added :
    Path extends `/stories/${number}/draft` ? DraftSummary :
    Path extends `/stories/${number}/draft/links` ? Page_Added_ :
    Path extends `/stories/${number}/findings/${number}/take` ? Taken :
    Path extends `/stories/${number}/members` ? MemberView :
    Path extends `/stories/${number}/queries` ? QueryView :
    Path extends `/stories/${number}/queries/send` ? Queries :
    Path extends `/stories/${number}/queries/${number}/replies` ? QueryView :
    Path extends `/stories/${number}/reused-sources` ? Added :
    Path extends `/stories/${number}/reviews` ? StoryOutcome :
    Path extends `/topics` ? TopicView :
    Path extends `/topics/${number}/documents` ? Page_Added_ :
    Path extends `/topics/${number}/members` ? MemberView :
    Path extends `/topics/${number}/model/retry` ? ModelState :
    Path extends `/topics/${number}/reused-sources` ? Added :
    Path extends `/topics/${number}/reviews` ? Outcome :
    Path extends `/users` ? CreatedAccount :
    Path extends `/users/${number}/sign-in-link` ? Link :
    Path extends `/users/${number}/tokens` ? CreatedToken :
    unknown;

  type PutAnswer<Path> =
    Path extends `/documents/${number}/labels/${number}` ? Labelled :
    Path extends `/documents/${number}/original` ? Summary :
    Path extends `/topics/${number}/verdict` ? VerdictView | null :
    unknown;

  type PatchAnswer<Path> =
    Path extends `/documents/${number}` ? Summary :
    Path extends `/documents/${number}/comments/${number}` ? CommentView :
    Path extends `/stories/${number}` ? StoryView :
    Path extends `/stories/${number}/assignment` ? StoryView :
    Path extends `/stories/${number}/claims/${number}` ? TopicView :
    Path extends `/stories/${number}/members/${number}` ? MemberView :
    Path extends `/stories/${number}/queries/${number}` ? QueryView :
    Path extends `/topics/${number}` ? TopicView :
    Path extends `/topics/${number}/assignment` ? TopicView :
    Path extends `/topics/${number}/editions/${number}` ? EditionView :
    Path extends `/topics/${number}/me` ? TopicView :
    Path extends `/topics/${number}/members/${number}` ? MemberView :
    Path extends `/users/${number}` ? Account :
    unknown;

  type DeleteAnswer<Path> =
    Path extends `/documents/${number}/finish` ? Revision :
    Path extends `/documents/${number}/labels/${number}` ? Labelled :
    Path extends `/documents/${number}/set-aside` ? Revision :
    Path extends `/documents/${number}/withdraw` ? Summary :
    unknown;

  type AccessChange = {
    user_id: number;
    name: string;
    before: "owner" | "editor" | "viewer" | null;
    after: "owner" | "editor" | "viewer" | null;
    joins_story: boolean;
  };

  type Account = {
    id: number;
    name: string;
    admin: boolean;
    disabled: boolean;
    has_password: boolean;
  };

  type Added = {
    id: number;
    title: string | null;
    status: "processing" | "ready" | "failed";
    error: string | null;
    duplicate: boolean;
    retried: boolean;
    table: "rows" | "documents" | null;
  };

  type AdminActionView = {
    id: number;
    at: string;
    by: string | null;
    kind: "account" | "token" | "sign_in_link" | "password";
  };

  type AnnotationView = {
    kind: "note" | "comment" | "link";
    text: string;
    url: string | null;
    by: string | null;
    source_id: number | null;
    page: number | null;
    seconds: number | null;
  };

  type Assignment = {
    checker: string | null;
    reviewer: string | null;
    due: string | null;
  };

  type Backlog = {
    waiting: Record<string, number>;
    oldest_seconds: Record<string, number>;
    failed: Record<string, number>;
    models_behind: number;
    registrations_owed: number;
  };

  type Best = {
    document_id: number;
    title: string;
    index: number;
    text: string;
    columns: Array<string> | null;
    page: number | null;
    warning: string | null;
    score: number | null;
    suggested: boolean;
    strength: "weak" | "possible" | "strong";
    repeats: boolean;
    stance: "supports" | "contradicts" | null;
    differences: Array<Difference>;
    duplicates: Array<Found>;
  };

  type BestSentences = {
    stances_pending: boolean;
    stances_notice: string | null;
    version: number;
    stale: boolean;
    match: "searching" | "no_match" | "match";
    untrained: boolean;
    notice: string | null;
    download: Download | null;
    items: Array<Best>;
    next: string | null;
    repeats: Array<Best>;
  };

  type Board = {
    topic_id: number;
    claim: string;
    speaker: string | null;
    date: string | null;
    url: string | null;
    wording: number;
    history_since: string | null;
    revision: number;
    scope: "mine" | "team";
    made_at: string;
    verdict: VerdictView | null;
    review: Standing;
    conclusions: Array<Conclusion>;
    passages: Array<Passage>;
    context: Array<Passage>;
    repeats: Array<Passage>;
    withdrawn: Array<Passage>;
    comments: Array<CommentView>;
    sources: Array<SourceView>;
    unlisted_sources: number;
    withdrawn_since: number;
  };

  type Cell = {
    index: number;
    column: string;
    row: string;
  };

  type Checklist = {
    items: Array<ChecklistItem>;
    next: string | null;
    draft_id: number | null;
  };

  type ChecklistItem = {
    topic_id: number;
    claim: string;
    state: "searching" | "no_match" | "unread" | "supported" | "contradicted" | "partly" | "disputed";
    verdict: VerdictView | null;
    best: Array<Best>;
    repeats: Array<Best>;
    evidence: number;
    outdated: number;
    statement: StatementView | null;
    failed_sources: number;
    undecided_sources: number;
    stale: boolean;
    notice: string | null;
    download: Download | null;
  };

  type Cited = {
    citation: string;
    link: string | null;
  };

  type CommentView = {
    id: number;
    topic_id: number;
    document_id: number;
    index: number;
    user_id: number;
    by: string;
    at: string;
    text: string;
    resolved: boolean;
  };

  type CompactDocument = {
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
    archive_url: string | null;
    confidential: boolean;
    public_description: string | null;
    origin: "fetched" | "uploaded" | "pasted" | "unknown";
    fetched_from: string | null;
    added_by: string | null;
    filename: string | null;
    media_type: string | null;
    sha256: string | null;
    retrieved_at: string | null;
    language: string | null;
    ocr: boolean;
    warning: string | null;
    withdrawn: string | null;
    older_reading: boolean;
    replaces_id: number | null;
    sentence_count: number;
    state: "reading" | "finished" | "set_aside" | "unread";
    evidence: number;
    text: string;
    headers: Array<Array<string>>;
    sentences: Array<CompactSentence>;
  };

  type CompactSentence = {
    index: number;
    start: number;
    end: number;
    block: number;
    kind: "text" | "heading" | "item" | "row" | "note";
    page: number | null;
    last_page: number | null;
    warning: string | null;
    speaker: string | null;
    sent: string | null;
    seconds: number | null;
    header: number | null;
  };

  type Conclusion = {
    checker: string;
    left: boolean;
    wording: number;
    outdated: boolean;
    made_for: string | null;
    text: string;
  };

  type Corrections = {
    document_id: number;
    title: string;
    model: string | null;
    version: number;
    right: number;
    wrong: number;
    missed: number;
    corrections: number;
    precision: number;
    recall: number;
    f1: number;
  };

  type CreatedAccount = {
    id: number;
    name: string;
    admin: boolean;
    disabled: boolean;
    has_password: boolean;
    token: string;
  };

  type CreatedToken = {
    id: number;
    name: string;
    created_at: string;
    token: string;
  };

  type Difference = {
    start: number;
    end: number;
    kind: "quote" | "speaker" | "figure" | "table" | "arithmetic" | "date" | "name" | "strength" | "negation";
    claim: string | null;
    text: string;
  };

  type DocumentView = {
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
    archive_url: string | null;
    confidential: boolean;
    public_description: string | null;
    origin: "fetched" | "uploaded" | "pasted" | "unknown";
    fetched_from: string | null;
    added_by: string | null;
    filename: string | null;
    media_type: string | null;
    sha256: string | null;
    retrieved_at: string | null;
    language: string | null;
    ocr: boolean;
    warning: string | null;
    withdrawn: string | null;
    older_reading: boolean;
    replaces_id: number | null;
    sentence_count: number;
    state: "reading" | "finished" | "set_aside" | "unread";
    evidence: number;
    text: string;
    sentences: Array<SentenceView>;
  };

  type Download = {
    name: string;
    progress: number | null;
  };

  type DraftSentenceView = {
    index: number;
    text: string;
    block: number;
    kind: "text" | "heading" | "item" | "row" | "note";
    speaker: string | null;
    warning: string | null;
    cues: Array<"figure" | "date" | "name" | "quotation" | "comparison">;
    label: string | null;
    annotations: Array<AnnotationView>;
    was: string | null;
    edits: Array<Edit>;
  };

  type DraftSummary = {
    id: number;
    number: number;
    status: "processing" | "ready" | "failed";
    error: string | null;
    warning: string | null;
    filename: string | null;
    created_at: string;
  };

  type DraftView = {
    id: number;
    number: number;
    status: "processing" | "ready" | "failed";
    error: string | null;
    warning: string | null;
    filename: string | null;
    created_at: string;
    sentences: Array<DraftSentenceView>;
  };

  type EarlierCheck = {
    topic_id: number;
    claim: string;
    is_member: boolean;
    rating: string | null;
    outdated: boolean;
    edition: number | null;
    story_id: number | null;
    story: string | null;
    state: "supported" | "contradicted" | "partly" | "disputed" | null;
    at: string;
    sentence: number;
  };

  type EarlierClaim = {
    topic_id: number;
    claim: string;
    is_member: boolean;
    rating: string | null;
    outdated: boolean;
    edition: number | null;
    story_id: number | null;
    story: string | null;
    state: "supported" | "contradicted" | "partly" | "disputed" | null;
    at: string;
  };

  type Edit = {
    start: number;
    end: number;
    was: string;
  };

  type EditionView = {
    topic_id: number;
    number: number;
    claim: string;
    rating: string;
    summary: string;
    approved_at: string;
    approved_by: string;
    submitted_by: string;
    own_work: boolean;
    correction: string | null;
    shared: boolean;
  };

  type Entry = {
    id: number;
    at: string;
    by: string | null;
    kind: string;
    before: Record<string, any> | null;
    after: Record<string, any> | null;
    document_id: number | null;
    title: string | null;
    sentence: string | null;
  };

  type FindingPassage = {
    source_id: number;
    title: string;
    index: number;
    text: string;
    speaker: string | null;
    columns: Array<string> | null;
    page: number | null;
    warning: string | null;
    before: NearSentence | null;
    after: NearSentence | null;
    marks: Array<MarkedWords>;
    key_cells: Array<number>;
    deciding: boolean;
  };

  type FindingReason = {
    kind: string;
    start: number;
    end: number;
    text: string;
  };

  type FindingView = {
    sentence: number;
    text: string;
    warning: string | null;
    id: string | null;
    finding: "differs" | "not_found" | "unsure" | "agrees" | "nothing_to_check" | null;
    risk: number | null;
    reasons: Array<FindingReason>;
    passages: Array<FindingPassage>;
    context: Array<string>;
    current: boolean;
    dismissed_by: string | null;
    second_reader: "read" | "waiting" | "not_sent" | "failed" | null;
    notice: string | null;
  };

  type Findings = {
    items: Array<FindingView>;
    next: string | null;
    pending: boolean;
    draft_id: number | null;
    sources: number;
    left_out: Array<LeftOutSource>;
    warnings: Array<string>;
    error: string | null;
    notice: string | null;
    download: Download | null;
    second_reader: SecondReader | null;
  };

  type Found = {
    document_id: number;
    title: string;
    index: number;
    text: string;
    columns: Array<string> | null;
    page: number | null;
    warning: string | null;
    score: number | null;
  };

  type History = {
    items: Array<Entry>;
    next: string | null;
    since: string | null;
  };

  type LabelView = {
    index: number;
    evidence: boolean;
    stance: "supports" | "contradicts" | null;
    quote: Span | null;
    repeats: boolean;
    context: boolean;
    outdated: boolean;
    note: string | null;
    revision: number;
    wording: number;
  };

  type Labelled = {
    revision: number;
    suggestions: Suggestions | null;
    sift: Sifting | null;
  };

  type LeftBehind = {
    document_id: number;
    index: number;
    text: string;
    checker: string;
    evidence: boolean;
    stance: "supports" | "contradicts" | null;
  };

  type LeftOutSource = {
    source_id: number;
    title: string;
    why: "unread" | "failed" | "undecided" | "copy";
    cause: string | null;
  };

  type Link = {
    url: string;
  };

  type Mark = {
    index: number;
    evidence: boolean;
    stance: "supports" | "contradicts" | null;
    quote: Span | null;
    repeats: boolean;
    context: boolean;
    outdated: boolean;
    user_id: number;
    checker: string;
    left: boolean;
  };

  type MarkedWords = {
    start: number;
    end: number;
    column: number | null;
  };

  type MemberView = {
    user_id: number;
    name: string;
    role: "owner" | "editor" | "viewer" | "writer";
    disabled: boolean;
  };

  type MissingSource = {
    text: string;
    url: string | null;
    sentences: Array<number>;
  };

  type ModelChoice = {
    name: string;
    summary: string;
    learns_from: "labels" | "finished documents" | "nothing";
    unavailable: string | null;
  };

  type ModelState = {
    model: string;
    version: number;
    revision: number;
    trained_revision: number;
    state: "ready" | "queued" | "training" | "failed";
    error: string | null;
    notice: string | null;
    fingerprint: Record<string, string>;
  };

  type Move = {
    access: Array<AccessChange>;
    sources: number;
  };

  type NearSentence = {
    text: string;
    speaker: string | null;
  };

  type Neighbour = {
    index: number;
    text: string;
    columns: Array<string> | null;
    block: number;
    warning: string | null;
    evidence: boolean | null;
    outdated: boolean;
  };

  type Outcome = {
    status: "draft" | "review" | "approved";
    edition: number | null;
  };

  type OwnAccount = {
    id: number;
    name: string;
    admin: boolean;
    disabled: boolean;
    has_password: boolean;
    needs_current_password: boolean;
  };

  type Page_Account_ = {
    items: Array<Account>;
    next: string | null;
  };

  type Page_Added_ = {
    items: Array<Added>;
    next: string | null;
  };

  type Page_AdminActionView_ = {
    items: Array<AdminActionView>;
    next: string | null;
  };

  type Page_CommentView_ = {
    items: Array<CommentView>;
    next: string | null;
  };

  type Page_Corrections_ = {
    items: Array<Corrections>;
    next: string | null;
  };

  type Page_EarlierCheck_ = {
    items: Array<EarlierCheck>;
    next: string | null;
  };

  type Page_EditionView_ = {
    items: Array<EditionView>;
    next: string | null;
  };

  type Page_Found_ = {
    items: Array<Found>;
    next: string | null;
  };

  type Page_LabelView_ = {
    items: Array<LabelView>;
    next: string | null;
  };

  type Page_LeftBehind_ = {
    items: Array<LeftBehind>;
    next: string | null;
  };

  type Page_Mark_ = {
    items: Array<Mark>;
    next: string | null;
  };

  type Page_MemberView_ = {
    items: Array<MemberView>;
    next: string | null;
  };

  type Page_MissingSource_ = {
    items: Array<MissingSource>;
    next: string | null;
  };

  type Page_ModelChoice_ = {
    items: Array<ModelChoice>;
    next: string | null;
  };

  type Page_PileSource_ = {
    items: Array<PileSource>;
    next: string | null;
  };

  type Page_Reusable_ = {
    items: Array<Reusable>;
    next: string | null;
  };

  type Page_SolelyOwnedTeam_ = {
    items: Array<SolelyOwnedTeam>;
    next: string | null;
  };

  type Page_StoryEditionView_ = {
    items: Array<StoryEditionView>;
    next: string | null;
  };

  type Page_StoryView_ = {
    items: Array<StoryView>;
    next: string | null;
  };

  type Page_Summary_ = {
    items: Array<Summary>;
    next: string | null;
  };

  type Page_SuppliedSource_ = {
    items: Array<SuppliedSource>;
    next: string | null;
  };

  type Page_TokenView_ = {
    items: Array<TokenView>;
    next: string | null;
  };

  type Page_TopicView_ = {
    items: Array<TopicView>;
    next: string | null;
  };

  type Page_Version_ = {
    items: Array<Version>;
    next: string | null;
  };

  type Page_str_ = {
    items: Array<string>;
    next: string | null;
  };

  type Part = {
    name: string;
    up: boolean;
    notice: string | null;
  };

  type Passage = {
    document_id: number;
    quote: string;
    start: number;
    end: number;
    sentences: Array<Quoted>;
    page: number | null;
    place: string | null;
    columns: Array<string> | null;
    cell: Cell | null;
    before: string;
    after: string;
    lead: string;
    trail: string;
    wording: number;
    stance: "supports" | "contradicts" | null;
    disputed: boolean;
    outdated: boolean;
    votes: Array<Vote>;
    warning: string | null;
    link: string | null;
    citation: string;
  };

  type PileSource = {
    id: number;
    title: string;
    status: "processing" | "ready" | "failed";
    progress: number;
    error: string | null;
    author: string | null;
    publisher: string | null;
    date: string | null;
    url: string | null;
    origin: "fetched" | "uploaded" | "pasted" | "unknown";
    language: string | null;
    ocr: boolean;
    warning: string | null;
    sentence_count: number;
    confidential: boolean;
    withdrawn: string | null;
    is_draft: boolean;
    contains_draft: boolean;
    undecided: boolean;
  };

  type PlacedPage = {
    number: number;
    top: number | null;
  };

  type Placement = {
    pages: Array<PlacedPage>;
  };

  type Progress = {
    documents: number;
    processing: number;
    failed: number;
    finished: number;
    set_aside: number;
    evidence: number;
  };

  type ProposedChange = {
    start: number;
    end: number;
    text: string;
  };

  type Queries = {
    items: Array<QueryView>;
    next: string | null;
    draft_id: number | null;
  };

  type QueryStart = {
    text: string;
    change: ProposedChange | null;
    passage: SourcePassage | null;
    withheld: boolean;
  };

  type QueryView = {
    id: number;
    number: number;
    state: "open" | "answered" | "fixed" | "dropped";
    sentence: number | null;
    wording: string;
    start: number;
    end: number;
    now: string | null;
    text: string;
    change: ProposedChange | null;
    as_proposed: boolean;
    held_back: boolean;
    passage: SourcePassage | null;
    by: string;
    created_at: string;
    sent_at: string | null;
    closed_by: string | null;
    closed_at: string | null;
    replies: Array<ReplyView>;
  };

  type Queued = {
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
    archive_url: string | null;
    confidential: boolean;
    public_description: string | null;
    origin: "fetched" | "uploaded" | "pasted" | "unknown";
    fetched_from: string | null;
    added_by: string | null;
    filename: string | null;
    media_type: string | null;
    sha256: string | null;
    retrieved_at: string | null;
    language: string | null;
    ocr: boolean;
    warning: string | null;
    withdrawn: string | null;
    older_reading: boolean;
    replaces_id: number | null;
    sentence_count: number;
    state: "reading" | "finished" | "set_aside" | "unread";
    evidence: number;
    expected_evidence: number | null;
  };

  type Quoted = {
    index: number;
    text: string;
    start: number;
    page: number | null;
    speaker: string | null;
    link: string | null;
    warning: string | null;
  };

  type ReadingQueue = {
    version: number;
    stale: boolean;
    match: "searching" | "no_match" | "match";
    untrained: boolean;
    notice: string | null;
    download: Download | null;
    items: Array<Queued>;
    next: string | null;
  };

  type ReplyView = {
    by: string;
    at: string;
    text: string;
    from_file: boolean;
  };

  type Result = {
    kind: "claim" | "story" | "draft" | "quote" | "source";
    text: string;
    score: number | null;
    story_id: number | null;
    story: string | null;
    topic_id: number | null;
    claim: string | null;
    stance: "supports" | "contradicts" | null;
    disputed: boolean;
    outdated: boolean;
    made_for: string | null;
    earlier: EarlierClaim | null;
    source_id: number | null;
    document_id: number | null;
    index: number | null;
    title: string | null;
    columns: Array<string> | null;
    page: number | null;
    warning: string | null;
    withdrawn: boolean;
  };

  type Results = {
    items: Array<Result>;
    next: string | null;
    not_indexed: Array<Unsearched>;
    notice: string | null;
  };

  type Reusable = {
    id: number;
    title: string;
    publisher: string | null;
    date: string | null;
    url: string | null;
    sentence_count: number;
    used_in: string;
  };

  type ReviewStep = {
    action: string;
    by: string;
    at: string;
    comment: string | null;
  };

  type Revision = {
    revision: number;
  };

  type SecondReader = {
    destination: string;
    turned_on_by: string | null;
    pending: boolean;
    stalled: boolean;
    notice: string | null;
    held_back: number;
  };

  type SentenceView = {
    index: number;
    start: number;
    end: number;
    block: number;
    kind: "text" | "heading" | "item" | "row" | "note";
    page: number | null;
    last_page: number | null;
    warning: string | null;
    speaker: string | null;
    sent: string | null;
    seconds: number | null;
    text: string;
    columns: Array<string> | null;
  };

  type Sifted = {
    document_id: number;
    title: string;
    index: number;
    text: string;
    columns: Array<string> | null;
    page: number | null;
    warning: string | null;
    score: number | null;
    suggested: boolean;
    strength: "weak" | "possible" | "strong";
    repeats: boolean;
    stance: "supports" | "contradicts" | null;
    differences: Array<Difference>;
    duplicates: Array<Found>;
    around: Array<Neighbour>;
  };

  type Sifting = {
    stances_pending: boolean;
    stances_notice: string | null;
    version: number;
    stale: boolean;
    match: "searching" | "no_match" | "match";
    untrained: boolean;
    notice: string | null;
    download: Download | null;
    items: Array<Sifted>;
    next: string | null;
    sentences: number;
    judged: number;
    found_at: Array<number>;
  };

  type SimilarClaim = {
    topic_id: number;
    claim: string;
    is_member: boolean;
    rating: string | null;
    outdated: boolean;
    edition: number | null;
    story_id: number | null;
    story: string | null;
    state: "supported" | "contradicted" | "partly" | "disputed" | null;
    at: string;
    score: number;
    identical: boolean;
  };

  type SimilarClaims = {
    items: Array<SimilarClaim>;
    next: string | null;
    notice: string | null;
  };

  type SolelyOwnedTeam = {
    story_id: number;
    members: Array<MemberView>;
  };

  type SourcePassage = {
    source_id: number;
    index: number;
  };

  type SourceView = {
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
    archive_url: string | null;
    confidential: boolean;
    public_description: string | null;
    origin: "fetched" | "uploaded" | "pasted" | "unknown";
    fetched_from: string | null;
    added_by: string | null;
    filename: string | null;
    media_type: string | null;
    sha256: string | null;
    retrieved_at: string | null;
    language: string | null;
    ocr: boolean;
    warning: string | null;
    withdrawn: string | null;
    older_reading: boolean;
    replaces_id: number | null;
    sentence_count: number;
    state: "reading" | "finished" | "set_aside" | "unread";
    evidence: number;
    finished_by: Array<string>;
    finished_earlier_by: Array<string>;
    begun_by: Array<string>;
    set_aside_by: Array<string>;
    withdrawn_by: string | null;
    withdrawn_at: string | null;
  };

  type Span = {
    start: number;
    end: number;
  };

  type Standing = {
    status: "draft" | "review" | "approved";
    edition: number | null;
    verdict: VerdictView | null;
    changed_since_edition: boolean;
    submitted_by: string | null;
    returned: boolean;
    review_comment: string | null;
    correction: string | null;
    waiting_for: Array<string>;
    waits_for_me: boolean;
  };

  type StatementView = {
    sentence: number | null;
    text: string | null;
    wording: string;
    change: "changed" | "removed" | "context" | null;
    leaned_on: string | null;
    stood_under: string | null;
  };

  type Status = {
    parts: Array<Part>;
    mlflow_url: string | null;
    backlog: Backlog | null;
  };

  type StoryEditionView = {
    number: number;
    approved_at: string;
    approved_by: string;
    submitted_by: string;
    own_work: boolean;
    comment: string | null;
    open: Array<string>;
  };

  type StoryName = {
    id: number;
    title: string;
  };

  type StoryOutcome = {
    status: "draft" | "review" | "approved";
    edition: number | null;
    open: Array<string>;
  };

  type StoryProgress = {
    decided: number;
    open_queries: number;
    answered_queries: number;
  };

  type StoryStanding = {
    status: "draft" | "review" | "approved";
    edition: number | null;
    revision: number;
    changed_since_edition: boolean;
    open: Array<string>;
    can_approve: boolean;
    steps: Array<ReviewStep>;
  };

  type StoryView = {
    id: number;
    title: string;
    created_at: string;
    role: "owner" | "editor" | "viewer" | "writer";
    topic_ids: Array<number>;
    sources: number;
    draft: DraftSummary | null;
    progress: StoryProgress | null;
    assignment: Assignment | null;
    last_review: "submit" | "approve" | "return" | "drop" | null;
  };

  type Suggestion = {
    index: number;
    score: number;
    suggested: boolean;
    strength: "weak" | "possible" | "strong";
    repeats: boolean;
    stance: "supports" | "contradicts" | null;
    differences: Array<Difference>;
  };

  type Suggestions = {
    stances_pending: boolean;
    stances_notice: string | null;
    version: number;
    stale: boolean;
    match: "searching" | "no_match" | "match";
    untrained: boolean;
    notice: string | null;
    download: Download | null;
    model: string;
    scored: boolean;
    threshold: number;
    sentences: Array<Suggestion>;
  };

  type Summary = {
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
    archive_url: string | null;
    confidential: boolean;
    public_description: string | null;
    origin: "fetched" | "uploaded" | "pasted" | "unknown";
    fetched_from: string | null;
    added_by: string | null;
    filename: string | null;
    media_type: string | null;
    sha256: string | null;
    retrieved_at: string | null;
    language: string | null;
    ocr: boolean;
    warning: string | null;
    withdrawn: string | null;
    older_reading: boolean;
    replaces_id: number | null;
    sentence_count: number;
    state: "reading" | "finished" | "set_aside" | "unread";
    evidence: number;
  };

  type SuppliedSource = {
    id: number;
    title: string;
    at: string;
  };

  type Taken = {
    topic_id: number;
    created: boolean;
    stance: "supports" | "contradicts" | null;
    labels: Array<TakenLabel>;
  };

  type TakenLabel = {
    document_id: number;
    index: number;
  };

  type TokenView = {
    id: number;
    name: string;
    created_at: string;
  };

  type TopicResults = {
    items: Array<Found>;
    next: string | null;
    not_indexed: Array<Unsearched>;
  };

  type TopicView = {
    status: "draft" | "review" | "approved";
    edition: number | null;
    verdict: VerdictView | null;
    changed_since_edition: boolean;
    submitted_by: string | null;
    returned: boolean;
    review_comment: string | null;
    correction: string | null;
    waiting_for: Array<string>;
    waits_for_me: boolean;
    id: number;
    story_id: number | null;
    story: StoryName | null;
    claim: string;
    wording: number;
    speaker: string | null;
    date: string | null;
    url: string | null;
    model: string;
    created_at: string;
    role: "owner" | "editor" | "viewer";
    suggestion_level: number;
    conclusion: string;
    progress: Progress;
    assignment: Assignment | null;
  };

  type Unsearched = {
    source_id: number;
    title: string;
  };

  type VerdictView = {
    rating: string;
    summary: string;
    by: string;
    at: string;
    confirmed_by: string | null;
    confirmed_at: string | null;
    revision: number;
    outdated: boolean;
    made_for: string | null;
  };

  type Version = {
    version: number;
    model: string;
    revision: number;
    documents: number;
    positives: number;
    negatives: number;
    training_seconds: number;
    created_at: string;
    fingerprint: Record<string, string>;
    finished_document_id: number | null;
    registration: "none" | "owed" | "done";
    mlflow_uri: string | null;
    mlflow_url: string | null;
  };

  type Vote = {
    checker: string;
    left: boolean;
    wording: number;
    outdated: boolean;
    made_for: string | null;
    evidence: boolean;
    stance: "supports" | "contradicts" | null;
    repeats: boolean;
    context: boolean;
    notes: Record<string, string>;
    quotes: Record<string, Span>;
  };
}
