"""Adding, reading and managing the sources of a topic."""
