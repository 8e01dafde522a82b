from pathlib import Path
from typing import Annotated

import typer

from evidesk.errors import BadInputError
from evidesk_cli.findings import AsJson, Everything, exit_on_error, show_findings


def check(
    draft: Annotated[Path | None, typer.Argument(help="The text to check.", show_default=False)] = None,
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="[PATH_OR_URL...]", help="Files, folders and URLs.")
    ] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Check a small fictional story.")] = False,
    everything: Everything = False,
    as_json: AsJson = False,
    second_reader: Annotated[
        bool, typer.Option("--second-reader", help="Send the text to EVIDESK_SECOND_READER_URL too.")
    ] = False,
) -> None:
    """Compare a draft with its sources, and print what differs. It needs no server and keeps nothing.

    It exits with 1 if a statement differs or is not found, and with 2 if something could not be compared.
    """
    from evidesk import samples

    with exit_on_error():
        if sample and draft is None:
            draft, sources = samples.STORY_DRAFT, [str(path) for path in samples.story_sources()]
        elif sample or draft is None or not sources:
            raise BadInputError("Give a draft and at least one source, or --sample alone.")
        from evidesk_cli.local.checking import check_files

        found = check_files(draft, sources, second_reader=second_reader)
    show_findings(found, everything=everything, as_json=as_json)
