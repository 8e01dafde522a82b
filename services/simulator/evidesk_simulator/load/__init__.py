"""Many synthetic checkers at once. `docs/simulator.md` says what they do and what is measured."""
