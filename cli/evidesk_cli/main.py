import sys

import typer
from sqlalchemy.exc import OperationalError

from evidesk.errors import EvideskError
from evidesk.text.direction import balanced
from evidesk_cli.commands import (
    backup,
    check,
    check_gpu,
    doctor,
    evaluate,
    fit_adaptive,
    fit_findings,
    fit_scout,
    prepare,
    pretrain,
    punkt,
    serve,
    simulate,
    story,
    topic,
    up,
    user,
)

app = typer.Typer(
    help="Find the sentences that support or contradict a claim.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

_PANELS = {
    "Checking": (check.check,),
    "Running": (
        up.up,
        serve.serve,
        prepare.migrate,
        prepare.download,
        doctor.doctor,
        check_gpu.check_gpu,
        backup.backup,
        backup.restore,
    ),
    "Models and experiments": (
        simulate.simulate,
        evaluate.evaluate,
        pretrain.pretrain,
        fit_adaptive.fit_adaptive,
        fit_findings.fit_findings,
        fit_scout.fit_scout,
        punkt.punkt,
    ),
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(user.app, name="user", rich_help_panel="Running")
app.add_typer(topic.app, name="topic", rich_help_panel="Checking")
app.add_typer(story.app, name="story", rich_help_panel="Checking")


def main() -> None:
    try:
        app(prog_name="evidesk")
    except EvideskError as error:
        sys.exit(balanced(f"evidesk: {error}"))
    except OperationalError as error:
        cause = str(error.orig).partition("\n")[0]
        sys.exit(f"evidesk: The database can't be used: {cause}")
