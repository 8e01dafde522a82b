"""docs/cli.md, from the commands' own help. Typer's generator repeats much."""

import inspect
from collections.abc import Iterator
from typing import Any

from typer import Context
from typer.main import get_command

from evidesk_cli.main import app


def lines() -> Iterator[str]:
    for name, command in _commands("evidesk", get_command(app)):
        context = Context(command)
        yield f"\n## {name}\n\n{inspect.cleandoc(command.help)}\n"
        if records := [record for each in command.params if (record := each.get_help_record(context))]:
            yield "\n"
            for flag, meaning in records:
                yield " ".join(["-", f"`{flag}`", *meaning.split()]) + "\n"


def _commands(name: str, command: Any) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield name, command
        return
    for word, child in command.commands.items():
        yield from _commands(f"{name} {word}", child)
