// The record of a check: the board, the verdict, its review, editions and the history.

declare namespace Api {
  interface VerdictView {
    rating: string;
    summary: string;
    by: string;
    confirmed_by: string | null;
    at: string;
    revision: number;
    outdated: boolean;
    made_for: string | null;
  }

  interface Outcome {
    status: "draft" | "review" | "approved";
    edition: number | null;
  }

  interface Standing extends Outcome {
    verdict: VerdictView | null;
    changed_since_edition: boolean;
    submitted_by: string | null;
    returned: boolean;
    review_comment: string | null;
    correction: string | null;
    waiting_for: string[];
    waits_for_me: boolean;
  }

  interface TopicView extends Standing {
    story: { id: number; title: string } | null;
    speaker: string | null;
    date: string | null;
    url: string | null;
  }

  interface Vote {
    checker: string;
    left: boolean;
    wording: number;
    outdated: boolean;
    made_for: string | null;
    evidence: boolean;
    stance: Stance | null;
    repeats: boolean;
    context: boolean;
    notes: Record<number, string>;
    quotes: Record<number, { start: number; end: number }>;
  }

  interface Quoted {
    index: number;
    text: string;
    speaker: string | null;
  }

  interface Passage {
    document_id: number;
    quote: string;
    lead: string;
    trail: string;
    sentences: Quoted[];
    page: number | null;
    place: string | null;
    columns: string[] | null;
    cell: { index: number; column: string; row: string } | null;
    stance: Stance | null;
    wording: number;
    disputed: boolean;
    outdated: boolean;
    votes: Vote[];
    warning: string | null;
    link: string | null;
    citation: string;
  }

  interface Conclusion {
    checker: string;
    left: boolean;
    outdated: boolean;
    made_for: string | null;
    text: string;
  }

  interface Board {
    wording: number;
    revision: number;
    scope: "mine" | "team";
    verdict: VerdictView | null;
    review: Standing;
    conclusions: Conclusion[];
    passages: Passage[];
    context: Passage[];
    repeats: Passage[];
    withdrawn: Passage[];
    comments: { id: number; document_id: number; index: number; by: string; text: string }[];
    sources: Summary[];
  }

  interface EditionView {
    topic_id: number;
    number: number;
    claim: string;
    rating: string;
    approved_at: string;
    approved_by: string;
    own_work: boolean;
    correction: string | null;
    shared: boolean;
  }

  interface Entry {
    id: number;
    at: string;
    by: string | null;
    kind: string;
    before: Record<string, any> | null;
    after: Record<string, any> | null;
    document_id: number | null;
    title: string | null;
    sentence: string | null;
  }
}

declare namespace Desk {
  /** What the parts of the board share. `board` is the one on screen. */
  type BoardView = {
    topic: Api.TopicView;
    mayEdit: boolean;
    scope: string;
    board: Api.Board | null;
    showTeam: () => void;
    refresh: () => void;
  };
}
