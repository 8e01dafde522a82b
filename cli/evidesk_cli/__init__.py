"""The `evidesk` command."""
