"""Readers for gold-labelled corpora."""
