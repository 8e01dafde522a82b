"""The models on offer, and the state and versions of a checker's own."""
