"""What approval freezes."""
