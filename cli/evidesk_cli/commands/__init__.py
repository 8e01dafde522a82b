"""One module a command. Each imports its service when called, so that `--help` stays quick."""
