"""Synthetic checkers, evaluation protocols and their reports."""
