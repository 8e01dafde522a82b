"""Scores sentences for the gateway."""
