// Rankings and sifting, under their names in the OpenAPI schema.

declare namespace Api {
  interface Found {
    warning: string | null;
  }

  interface Best extends Found {
    suggested: boolean;
    strength: "weak" | "possible" | "strong";
    repeats: boolean;
    stance: Stance | null;
    differences: { start: number; end: number; kind: string; claim: string | null }[];
    duplicates: Found[];
  }

  interface Neighbour {
    index: number;
    text: string;
    columns: string[] | null;
    block: number;
    warning: string | null;
    evidence: boolean | null;
    outdated: boolean;
  }

  interface Sifted extends Best {
    around: Neighbour[];
  }

  interface Sifting {
    items: Sifted[];
    stale: boolean;
    untrained: boolean;
    notice: string | null;
    stances_notice: string | null;
    download: { name: string; progress: number | null } | null;
    sentences: number;
    judged: number;
    found_at: number[];
  }
}
