from pathlib import Path
from typing import Annotated

import typer


def fit_findings(
    corpora: Annotated[list[Path], typer.Argument(help="The corpora that docs/findings-model.md lists.")],
    out: Annotated[Path, typer.Option(help="The file for the parameters.")],
    cache: Annotated[Path, typer.Option(help="The folder that keeps the reader's outputs.")] = Path(
        "evaluation/cache"
    ),
) -> None:
    """Rebuild the parameters of findings and stances, and print their accuracy out of fold.

    It takes 20 minutes on one core. Run it again to resume after an interruption.
    """
    import logging

    from evidesk.findings.gold import Bench
    from evidesk.settings import load_settings
    from evidesk_trainer.findings.examples import read_examples
    from evidesk_trainer.findings.fitting import fit, out_of_fold

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("evidesk_trainer").setLevel(logging.INFO)
    examples = read_examples(corpora, Bench(cache, load_settings()))
    heads, without = fit(examples)
    heads.save(out)
    for line in out_of_fold(examples, without):
        typer.echo(line)
