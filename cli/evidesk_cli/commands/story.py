import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from evidesk.errors import BadInputError
from evidesk_cli.commands.topic import TopicId
from evidesk_cli.findings import AsJson, Everything, exit_on_error, show_findings
from evidesk_cli.gateway import Url, connect
from evidesk_cli.transfers import Out, Pile, Sources, add_all, sendable, write_out

if TYPE_CHECKING:
    from evidesk.client import AccessChange, ChecklistItem

app = typer.Typer(
    help="Check a whole draft through the API, as the holder of EVIDESK_TOKEN.", no_args_is_help=True
)

StoryId = Annotated[int, typer.Argument(metavar="STORY", min=0, help="The story's id.")]
Wait = Annotated[bool, typer.Option(help="Wait until the sources have been searched for every claim.")]
Yes = Annotated[bool, typer.Option("--yes", help="Don't ask first.")]


@app.command()
def create(title: str, url: Url = None) -> None:
    """Create a story and print its id."""
    with connect(url) as client:
        print(client.create_story(title).id)


@app.command("list")
def list_stories(url: Url = None) -> None:
    """List your stories."""
    with connect(url) as client:
        stories = client.stories()
    print(f"{'Id':>5}  {'Claims':>6}  {'Sources':>7}  Title")
    for story in stories:
        _show(f"{story.id:5}  {len(story.topic_ids):6}  {story.sources:7}  {story.title}")


@app.command()
def add(
    story: StoryId,
    sources: Sources,
    wait: Annotated[bool, typer.Option(help="Wait until each source has been read.")] = True,
    url: Url = None,
) -> None:
    """Add sources, and print the id of each. One that fails is named, and the others go on."""
    with connect(url) as client:
        client.story(story)
        pile = Pile(
            partial(client.add_story_url, story),
            partial(client.add_story_file, story),
            partial(client.story_sources, story),
        )
        add_all(client, pile, sources, wait)


@app.command()
def reuse(
    story: StoryId,
    sources: Annotated[
        list[int] | None, typer.Argument(metavar="[SOURCE...]", min=0, help="Sources' ids.")
    ] = None,
    url: Url = None,
) -> None:
    """Copy in sources from your other topics and stories. With no id, list those that you can reuse."""
    with connect(url) as client:
        own = {source.id for source in client.story_sources(story)}
        for source_id in sources or ():
            added = client.reuse_source(source_id, story_id=story)
            _show(f"{added.id:5}  {added.title}{' (already there)' if added.duplicate else ''}")
        for source in () if sources else client.reusable_sources():
            if source.id not in own:
                _show(f"{source.id:5}  {source.title} (in “{source.used_in}”)")


@app.command()
def mark(
    story: StoryId,
    source: Annotated[int, typer.Argument(metavar="SOURCE", min=0, help="The source's id.")],
    answer: Annotated[Literal["copy", "evidence"], typer.Argument(help="A copy counts for no claim.")],
    url: Url = None,
) -> None:
    """Say whether a source that contains the draft is a copy of it, or evidence."""
    with connect(url) as client:
        client.mark_copy(story, source, is_draft=answer == "copy")


@app.command()
def draft(
    story: StoryId,
    file: Annotated[Path | None, typer.Argument(help="A draft, or a revised one.")] = None,
    pick: Annotated[
        bool, typer.Option("--pick", help="Make a claim of each sentence that is offered.")
    ] = False,
    url: Url = None,
) -> None:
    """Give the story its draft, and print the sentences that are offered as claims and aren't yet."""
    with connect(url) as client:
        if file:
            try:
                client.add_draft_file(story, sendable(file))
            except OSError as error:
                raise BadInputError(f"Can't read {file}: {error.strerror}.") from error
        read = client.wait_for_draft(story)
        if read.warning:
            print(read.warning, file=sys.stderr)
        statements = [item.statement for item in client.checklist(story) if item.statement]
        taken = {statement.sentence for statement in statements}
        for sentence in read.sentences:
            if sentence.cues and sentence.index not in taken:
                if pick:
                    client.add_claim(story, sentence.text, draft_id=read.id, sentence=sentence.index)
                _show(f"{sentence.index:5}  {sentence.text}")
    if changed := sum(bool(statement.change) for statement in statements):
        print(f"Statements changed or removed since they were checked: {changed}.", file=sys.stderr)


@app.command()
def findings(
    story: StoryId,
    everything: Everything = False,
    as_json: AsJson = False,
    wait: Annotated[bool, typer.Option(help="Wait until the draft has been compared.")] = True,
    url: Url = None,
) -> None:
    """Print where the draft and its sources differ, riskiest first. It exits as `evidesk check` does."""
    with exit_on_error(), connect(url) as client:
        found = client.wait_for_findings(story, timeout=3600) if wait else client.findings(story)
    show_findings(found, everything=everything, as_json=as_json)


@app.command()
def claim(
    story: StoryId,
    claim: str,
    sentence: Annotated[int | None, typer.Option(min=0, help="The draft's sentence that makes it.")] = None,
    url: Url = None,
) -> None:
    """Add a claim, and print its topic's id."""
    with connect(url) as client:
        draft_id = None if sentence is None else client.draft(story).id
        print(client.add_claim(story, claim, draft_id=draft_id, sentence=sentence).id)


@app.command()
def checklist(story: StoryId, wait: Wait = True, url: Url = None) -> None:
    """Print each claim's state."""
    with connect(url) as client:
        items = client.wait_for_checklist(story) if wait else client.checklist(story)
        undecided = [source.id for source in client.story_sources(story) if source.undecided]
    for source in undecided:
        answer = f"evidesk story mark {story} {source} copy|evidence"
        print(f"Source {source} contains the draft, and is left out until you run: {answer}", file=sys.stderr)
    print(f"{'Topic':>5}  {'State':23}  {'Evidence':>8}  Claim")
    for item in items:
        _show(f"{item.topic_id:5}  {_standing(item):23}  {item.evidence:8}  {item.claim}")


@app.command()
def report(
    story: StoryId,
    format: Annotated[
        Literal["html", "md"] | None,
        typer.Option(help="The file's format.", show_default="that of --out, or md"),
    ] = None,
    out: Out = None,
    wait: Wait = True,
    url: Url = None,
) -> None:
    """Write the story's report, with the unsourced statements first."""
    format = format or ("html" if out and out.suffix.lower() in (".html", ".htm") else "md")
    with connect(url) as client:
        if wait:
            client.wait_for_checklist(story)
        write_out(client.story_report(story, format=format), out)


@app.command()
def move(
    story: StoryId,
    topic: TopicId,
    keep_team: Annotated[
        bool, typer.Option("--keep-team", help="Add the topic's team to the story.")
    ] = False,
    yes: Yes = False,
    url: Url = None,
) -> None:
    """Move a topic into the story. It says first who gains and who loses access."""
    with connect(url) as client:
        changes = client.preview_move(story, topic, keep_team=keep_team).access
        for change in changes:
            _show(_in_words(change))
        if changes and not yes:
            typer.confirm("Move it?", abort=True)
        client.move_topic(story, topic, keep_team=keep_team)


@app.command()
def rename(story: StoryId, title: str, url: Url = None) -> None:
    """Give a story another title."""
    with connect(url) as client:
        client.rename_story(story, title)


@app.command()
def delete(story: StoryId, yes: Yes = False, url: Url = None) -> None:
    """Erase a story, with its drafts, its sources and all its claims."""
    with connect(url) as client:
        found = client.story(story)
        if not yes:
            _show(f"“{found.title}”. Claims: {len(found.topic_ids)}. Sources: {found.sources}.")
            typer.confirm("Erase it all, for everyone?", abort=True)
        client.delete_story(story)


def _show(line: str) -> None:
    from evidesk_simulator.printing import printable

    print(printable(line), flush=True)


def _standing(item: "ChecklistItem") -> str:
    change = item.statement and item.statement.change
    state = f"verdict: {item.verdict.rating}" if item.verdict and not item.verdict.outdated else item.state
    return f"{change} ({state})" if change else state


def _in_words(change: "AccessChange") -> str:
    if change.joins_story:
        return f"{change.name} gains the whole story, as {change.after}."
    if change.before is None:
        return f"{change.name} gains the topic, with its sources, labels and history, as {change.after}."
    if change.after is None:
        return f"{change.name} loses the topic."
    return f"{change.name} is {change.after} of the topic, no longer {change.before}."
