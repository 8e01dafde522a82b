"""The jobs that compare a draft with its sources."""
