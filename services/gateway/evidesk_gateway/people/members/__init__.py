"""A topic's team."""
