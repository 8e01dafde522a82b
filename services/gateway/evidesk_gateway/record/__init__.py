"""The record of a check: evidence, review, editions and history."""
