from pathlib import Path
from typing import Annotated

import typer


def fit_scout(
    corpora: Annotated[
        tuple[Path, Path, Path, Path],
        typer.Argument(metavar="ED2015 ED2014 ED2018 WICE", help="The corpora of `evidesk fit-adaptive`."),
    ],
    factcheck_bench: Annotated[Path, typer.Argument(help="JSON Lines with Factcheck-Bench's claims.")],
    out: Annotated[Path, typer.Option(help="The folder for the parameters.")],
    bridge: Annotated[
        bool, typer.Option("--bridge", help="First refit the installed map between the encoders' vectors.")
    ] = False,
    keep_adapters: Annotated[
        bool, typer.Option("--keep-adapters", help="Fit only the last weights, which takes minutes.")
    ] = False,
    data: Annotated[Path | None, typer.Option(help="The data folder, which keeps the adapters.")] = None,
) -> None:
    """Rebuild all the parameters of `scout` and `adaptive`.

    It takes up to three hours on one core. Run it again to resume after an interruption.
    """
    import logging

    from safetensors.numpy import save_file

    from evidesk.encoder import BRIDGE
    from evidesk.settings import load_settings
    from evidesk_trainer.prior.material import read_material
    from evidesk_trainer.scout.bridge import fit_bridge
    from evidesk_trainer.scout.rebuild import rebuild
    from evidesk_trainer.scout.training_data import read_training_data

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("evidesk_trainer").setLevel(logging.INFO)
    training, settings = read_training_data(read_material(*corpora), factcheck_bench), load_settings(data)
    if bridge:
        save_file(fit_bridge(training, settings), BRIDGE)
    rebuild(training, settings, out, keep_adapters=keep_adapters)
