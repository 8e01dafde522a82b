"""Learns where one checker departs from the prior, from cached arrays alone."""
