"""One sentence's citation, for the reader."""
