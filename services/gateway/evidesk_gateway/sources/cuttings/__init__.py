"""Pictures of a quote in its original page."""
