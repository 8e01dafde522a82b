"""Queries to the writer: asking, sending, replies, fixes, and the files that carry them."""
