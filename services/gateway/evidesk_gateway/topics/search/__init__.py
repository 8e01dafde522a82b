"""Search over all that a checker may see."""
