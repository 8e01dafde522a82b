"""Turns sources into sentences, and sentences into vectors."""
