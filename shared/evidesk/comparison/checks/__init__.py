"""One module for each kind of comparison. Each reports to a `Case`."""
