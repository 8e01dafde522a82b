"""One checker's reading: labels, suggestions and their model."""
