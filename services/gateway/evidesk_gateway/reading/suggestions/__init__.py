"""What the models say: suggestions, the reading queue, the best passages and sifting."""
