"""What every feature needs. It imports no feature."""
