"""Sources: adding them, and showing their text and originals."""
