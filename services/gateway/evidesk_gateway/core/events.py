from pydantic import Field

from evidesk_gateway.core.schemas import View


class Event(View):
    """Ids only: ask for the thing again to see what it is now."""

    kind: str
    story_id: int | None
    topic_id: int | None
    document_id: int | None
    by: int | None = Field(description="The account that made the change, or whose model it is, if known.")
    revision: int | None = Field(description="Of a label, for its author: the one that the label has now.")

    def line(self) -> str:
        """As a stream sends it."""
        return f"event: change\ndata: {self.model_dump_json()}\n\n"
