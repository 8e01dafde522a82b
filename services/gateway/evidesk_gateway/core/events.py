from pydantic import Field

from evidesk_gateway.core.schemas import View


class Event(View):
    """Ids only: ask for the thing again to see what it is now."""

    kind: str
    story_id: int | None
    topic_id: int | None
    document_id: int | None
    by: int | None = Field(description="The account that made the change, if it is in the history.")
