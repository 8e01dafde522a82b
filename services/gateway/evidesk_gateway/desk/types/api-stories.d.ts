declare namespace Api {
  type Role = "owner" | "editor" | "viewer";
  type Status = "processing" | "ready" | "failed";

  interface StoryView {
    id: number;
    title: string;
    role: Role;
    topic_ids: number[];
    sources: number;
    draft: DraftSummary | null;
  }

  interface DraftSummary {
    id: number;
    number: number;
    status: Status;
    error: string | null;
    warning: string | null;
    filename: string | null;
  }

  interface DraftView extends DraftSummary {
    sentences: DraftSentenceView[];
  }

  interface DraftSentenceView {
    index: number;
    text: string;
    block: number;
    kind: string;
    speaker: string | null;
    warning: string | null;
    cues: ("figure" | "date" | "name" | "quotation" | "comparison")[];
  }

  interface StatementView {
    sentence: number | null;
    text: string | null;
    wording: string;
    change: "changed" | "removed" | null;
  }

  interface ChecklistItem {
    failed_sources: number;
    undecided_sources: number;
    verdict: { rating: string; outdated: boolean } | null;
    topic_id: number;
    claim: string;
    state: "searching" | "no_match" | "unread" | "supported" | "contradicted" | "disputed";
    best: Best[];
    repeats: Best[];
    download: { name: string; progress: number | null } | null;
    evidence: number;
    outdated: number;
    statement: StatementView | null;
    stale: boolean;
    notice: string | null;
  }

  interface PileSource {
    id: number;
    title: string;
    status: Status;
    progress: number;
    error: string | null;
    sentence_count: number;
    withdrawn: string | null;
    is_draft: boolean;
    contains_draft: boolean;
    undecided: boolean;
  }

  interface Reusable {
    id: number;
    title: string;
    publisher: string | null;
    date: string | null;
    url: string | null;
    used_in: string;
  }

  interface AccessChange {
    user_id: number;
    name: string;
    before: Role | null;
    after: Role | null;
    joins_story: boolean;
  }

  interface Move {
    access: AccessChange[];
    sources: number;
  }
}
