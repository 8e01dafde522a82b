import re
import signal
from pathlib import Path
from typing import Annotated, Literal

import typer

from evidesk.errors import BadInputError

_DEFAULT_MODELS = ["scout", "adaptive", "similarity", "asreview", "label-sleuth"]


def evaluate(
    corpus: Annotated[
        Path | None, typer.Argument(help="A corpus's zip, folder or file. Default: the fictional sample.")
    ] = None,
    protocol: Annotated[
        list[str] | None,
        typer.Option(
            help="no-labels, static, replay, interactive, sift, own-test, reworded or passages; "
            "or findings alone, for statements beside their sources. "
            "Repeat for several. Default: static; own-test for ED-ACL-2018; "
            "no-labels for a corpus with nothing to learn from, such as PolitiHop."
        ),
    ] = None,
    model: Annotated[
        list[str] | None, typer.Option(help=f"Repeat for several. Default: {', '.join(_DEFAULT_MODELS)}.")
    ] = None,
    labels: Annotated[
        Literal["aligned", "paper"], typer.Option(help="The IBM corpora's label set.")
    ] = "aligned",
    split: Annotated[str | None, typer.Option(help="Only this split, such as dev or test.")] = None,
    topic: Annotated[list[str] | None, typer.Option(help="Only this topic id. Repeat for several.")] = None,
    most_documents: Annotated[int | None, typer.Option(min=1, help="Leave out larger topics.")] = None,
    seeds: Annotated[int, typer.Option(min=1, help="How many times to repeat each training.")] = 1,
    base: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=FOLDER", help="A pre-trained model. Default: the one MLflow serves."),
    ] = None,
    leave_topic_out: Annotated[
        bool, typer.Option("--leave-topic-out", help="UKP: pre-train on the other topics, for each topic.")
    ] = False,
    start_from: Annotated[
        str | None, typer.Option(help="With --leave-topic-out: a BERT to use in place of BERT-base.")
    ] = None,
    reword: Annotated[
        list[str] | None,
        typer.Option(metavar="TOPIC=CLAIM", help="For reworded and passages. Default: the paper's three."),
    ] = None,
    sources: Annotated[
        list[Path] | None,
        typer.Option(help="For findings: another folder with sources that truth.json names."),
    ] = None,
    most_statements: Annotated[
        int | None, typer.Option(min=1, help="For findings: judge so many right ones, and so many wrong.")
    ] = None,
    second_reader: Annotated[
        bool, typer.Option("--second-reader", help="For findings: send the text to the second reader too.")
    ] = False,
    out: Annotated[Path, typer.Option(help="The folder for results and the report.")] = Path("evaluation"),
    cores: Annotated[int | None, typer.Option(min=1, help="Use at most this many. Default: all.")] = None,
    shard: Annotated[
        str | None, typer.Option(metavar="I/N", help="Run part I of N, counting from 0.")
    ] = None,
    share: Annotated[
        str | None, typer.Option(metavar="NAME", help="Keep results in MLflow too, and fetch those there.")
    ] = None,
    report_only: Annotated[
        bool, typer.Option("--report-only", help="Run nothing: report on the results so far.")
    ] = False,
) -> None:
    """Measure models against gold labels, with no server. Run it again to resume."""
    part, bases, rewordings = _shard(shard), _assignments("--base", base), _assignments("--reword", reword)

    from evidesk.settings import load_settings

    if "findings" in (protocol or ()):
        from evidesk_cli.measuring_findings import measure_findings

        if corpus is None or protocol != ["findings"]:
            raise BadInputError("--protocol findings takes a corpus, and no other protocol.")
        measure_findings(corpus, sources or (), most_statements, second_reader, out, load_settings())
        return

    from evidesk.corpora import SAMPLE
    from evidesk_simulator.evaluation.invocation import Evaluation
    from evidesk_simulator.evaluation.plan import Request
    from evidesk_simulator.evaluation.protocols import protocol_named
    from evidesk_simulator.evaluation.subjects import Data

    evaluation = Evaluation(load_settings(), out, cores, part, share)
    if report_only:
        evaluation.report()
        return
    if corpus is None:
        typer.echo(
            "No corpus named: using the sample topic, which is fictional and model-labelled.", err=True
        )
    data = Data(corpus or SAMPLE, labels, split, topic or (), most_documents, rewordings, leave_topic_out)
    protocols = [protocol_named(name) for name in protocol or [data.default_protocol]]
    folders = {name: Path(folder).expanduser() for name, folder in bases.items()}
    # Stopped by SIGTERM's default action, this process would leave its workers running.
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        evaluation.run(Request(data, protocols, model or _DEFAULT_MODELS, seeds, folders, start_from))
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _shard(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    found = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text)
    if not found or int(found[1]) >= int(found[2]):
        raise BadInputError(f"--shard takes I/N with I from 0 to N - 1, such as 0/4, not {text!r}.")
    return int(found[1]), int(found[2])


def _assignments(flag: str, given: list[str] | None) -> dict[str, str]:
    parts = [text.partition("=") for text in given or []]
    if wrong := ["".join(part) for part in parts if not part[0].strip() or not part[2].strip()]:
        raise BadInputError(f"{flag} takes a name, = and a value, not {wrong[0]!r}.")
    return {name.strip(): value.strip() for name, _, value in parts}
