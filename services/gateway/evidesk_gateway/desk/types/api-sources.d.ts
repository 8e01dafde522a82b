declare namespace Api {
  interface Summary {
    origin: "fetched" | "uploaded" | "pasted" | "unknown";
    fetched_from: string | null;
    added_by: string | null;
    archive_url: string | null;
    confidential: boolean;
    public_description: string | null;
    withdrawn: string | null;
    older_reading: boolean;
    replaces_id: number | null;
  }
}
