"""What the models say: suggestions, the reading queue, search and versions."""
