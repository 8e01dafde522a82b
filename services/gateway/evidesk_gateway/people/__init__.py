"""Accounts, logins and teams."""
