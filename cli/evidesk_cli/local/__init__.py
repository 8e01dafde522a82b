"""Everything on one machine: the processes, and their supervision."""
