"""A checker's decisions: labels, finishing and setting aside."""
