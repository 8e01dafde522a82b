from pathlib import Path
from typing import Annotated

import typer


def fit_adaptive(
    ed2015: Annotated[Path, typer.Argument(help="ED-EMNLP-2015. Only its development topics are fitted on.")],
    ed2014: Annotated[Path, typer.Argument(help="ED-ACL-2014, only to keep its sentences out of the fit.")],
    ed2018: Annotated[Path, typer.Argument(help="ED-ACL-2018. Only its training pairs are fitted on.")],
    wice: Annotated[Path, typer.Argument(help="WiCE's development claims.")],
    out: Annotated[Path, typer.Option(help="The folder for the parameters.")],
    data: Annotated[Path | None, typer.Option(help="The data folder, which keeps the slow steps.")] = None,
) -> None:
    """Run only the first step of `fit-scout`, the English match, and print its out-of-fold figure on WiCE.

    It takes up to two hours on one core. Run it again to resume after an interruption.
    """
    import json
    import logging

    from evidesk.settings import load_settings
    from evidesk_trainer.prior.material import read_material
    from evidesk_trainer.prior.rebuild import rebuild

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("evidesk_trainer.prior").setLevel(logging.INFO)
    figures = rebuild(read_material(ed2015, ed2014, ed2018, wice), load_settings(data), out)
    typer.echo(json.dumps(figures))
