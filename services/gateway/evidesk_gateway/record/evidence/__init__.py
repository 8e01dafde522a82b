"""The evidence board and its exports."""
