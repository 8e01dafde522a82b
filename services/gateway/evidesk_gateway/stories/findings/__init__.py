"""What the sources say of each sentence of a draft, and what a checker does with that."""
