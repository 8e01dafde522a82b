"""Fits the parameters of `evidesk.findings`, and of stances."""
