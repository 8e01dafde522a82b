"""The lines of a query that quote or name a source, as a finding fills them in."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from evidesk.storage.tables import Query, Source
from evidesk.stories.writers import announce_query
from evidesk_gateway.sources.documents.service import shown_title


def lines_on(query: Query, source: Source) -> list[str]:
    """Under its title now, or the one that it had when the query was written."""
    titles = {shown_title(source), query.source_titles.get(str(source.id))} - {None}
    return [
        line
        for line in query.text.split("\n")
        if any(
            line.startswith((f"{each}: “", f"{each}, page ")) or f", but {each} does" in line
            for each in titles
        )
    ]


def note_titles(session: Session, query: Query) -> None:
    """So that its lines are known again after a source is renamed."""
    sources = session.scalars(select(Source).filter_by(story_id=query.story_id))
    query.source_titles = {
        str(each.id): query.source_titles.get(str(each.id), shown_title(each))
        for each in sources
        if lines_on(query, each)
    }


def erase_from_queries(session: Session, source: Source, mark: str) -> None:
    for query in session.scalars(select(Query).filter_by(story_id=source.story_id)):
        if lines := lines_on(query, source):
            query.text = "\n".join(mark if line in lines else line for line in query.text.split("\n"))
            query.source_titles = {
                id_: old for id_, old in query.source_titles.items() if id_ != str(source.id)
            }
            announce_query(session, query)
