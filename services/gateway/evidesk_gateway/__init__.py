"""The public API, accounts, exports and the reading desk."""
