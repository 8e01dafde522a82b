"""SQL is the truth: tables, connections, migrations and backups."""
