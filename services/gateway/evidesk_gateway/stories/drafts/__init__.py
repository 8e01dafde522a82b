"""The text that a story checks, and the sentences in it that its claims come from."""
