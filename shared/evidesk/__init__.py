"""What several Evidesk services share."""
