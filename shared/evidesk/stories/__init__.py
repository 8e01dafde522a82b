"""What the gateway and the workers both know of a story."""
