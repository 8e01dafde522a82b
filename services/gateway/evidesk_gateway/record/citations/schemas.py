from pydantic import Field

from evidesk_gateway.core.schemas import View


class Cited(View):
    citation: str = Field(description="The quote with its speaker, source, place, link and warnings.")
    link: str | None = Field(description="The source's URL, which opens on the quote where it can.")
