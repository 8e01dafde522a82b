"""Topics and their teams."""
