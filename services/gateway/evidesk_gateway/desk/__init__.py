"""The reading desk: the web page."""
