"""A draft's Word file: where its words and comments are, and writing comments and tracked changes into it."""
