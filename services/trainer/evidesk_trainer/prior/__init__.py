"""Rebuilds the parameters that ship with the `adaptive` model."""
