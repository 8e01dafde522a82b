"""Status, metrics and the API reference."""
