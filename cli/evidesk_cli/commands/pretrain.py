from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer


def pretrain(
    model: Annotated[str, typer.Argument(help="bilstm-pre (which bilstm-fine starts from) or bert.")],
    corpus: Annotated[Path, typer.Argument(help="ED-ACL-2018 or UKP Argument Mining, as a zip or a folder.")],
    out: Annotated[
        Path | None,
        typer.Option(help="The model's folder.", show_default="pretrained/MODEL in the data folder"),
    ] = None,
    start_from: Annotated[
        str | None, typer.Option(help="A BERT on Hugging Face or in a folder, in place of BERT-base.")
    ] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Seeds every random draw.")] = 0,
    data: Annotated[Path | None, typer.Option(help="The data folder of `evidesk up`.")] = None,
) -> None:
    """Train one of the paper's pre-trained models, register it in MLflow and serve it.

    Run it again to resume after an interruption, or to register a finished model.
    """
    from evidesk.corpora import read_pairs
    from evidesk.models import pretraining
    from evidesk.settings import load_settings

    settings = load_settings(data)
    folder = out or settings.data_dir / "pretrained" / model
    with _progress_bar(f"Training {model}") as progress:
        manifest = pretraining.pretrain(
            model, read_pairs(corpus), settings, folder, seed=seed, start_from=start_from, progress=progress
        )
    typer.echo(f"{manifest.fingerprint} is in {folder}.")
    if vectors := manifest.params.get("vectors"):
        typer.echo(f"Word vectors: {vectors.rpartition('@')[0]}")
    for name, value in manifest.metrics.items():
        typer.echo(f"{name}: {value:.3f}")

    # Training may have taken an hour, in which `evidesk up` may have started or moved.
    settings = load_settings(data)
    if not settings.mlflow_url:
        typer.echo(
            "It is not served yet. Start `evidesk up` or set EVIDESK_MLFLOW_URL, "
            "then run this command again: it will only register the model."
        )
        return
    from evidesk.registry import register_base

    version = register_base(settings, model, folder, manifest.params, manifest.metrics)
    typer.echo(f"Registered in MLflow as version {version} of {model}, with the alias `serving`.")


@contextmanager
def _progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    """It starts at the first step, so that it doesn't draw over a download's own bar."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console)

    def show(done: int, steps: int) -> None:
        if console.is_terminal:
            if not bar.tasks:
                bar.start()
                bar.add_task(title, total=steps, completed=done)
            bar.update(bar.task_ids[0], completed=done)
        elif done % max(1, steps // 20) == 0 or done == steps:
            typer.echo(f"{title}: step {done} of {steps}", err=True)

    try:
        yield show
    finally:
        if bar.tasks:
            bar.stop()
