"""The verdict, and a topic's way from draft to approved."""
