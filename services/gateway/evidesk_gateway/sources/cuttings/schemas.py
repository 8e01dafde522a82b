from pydantic import BaseModel, Field


class PlacedPage(BaseModel):
    number: int
    top: float | None = Field(
        description="Where the outline starts, as a share of the page's height. Null if there is none."
    )


class Placement(BaseModel):
    pages: list[PlacedPage]
