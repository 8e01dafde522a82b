"""Approving a whole story, and its editions."""
