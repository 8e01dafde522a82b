"""The client's calls for a draft's citations, queries to its writer, and the review of a whole story."""

from collections.abc import Sequence
from typing import Literal, TypedDict, Unpack

from evidesk.client import records
from evidesk.client.base import Calls
from evidesk.client.connection import PREFIX


class Assigned(TypedDict, total=False):
    """People by name, and a day as 2019-03-31. What is left out stays, and None clears it."""

    checker: str | None
    reviewer: str | None
    due: str | None


class WriterCalls(Calls):
    def missing_sources(self, story_id: int) -> list[records.MissingSource]:
        """What the draft's notes, comments and links cite, and the pile lacks."""
        path = f"/stories/{story_id:d}/draft/missing-sources"
        return self._all(records.MissingSource, self.request("GET", path))

    def add_draft_links(self, story_id: int, urls: Sequence[str]) -> list[records.AddedDocument]:
        """Fetches these links of the draft as sources."""
        answer = self.request("POST", f"/stories/{story_id:d}/draft/links", body={"urls": list(urls)})
        return self._all(records.AddedDocument, answer)

    def queries(self, story_id: int) -> list[records.Query]:
        """A writer gets only those that have been sent."""
        return self._all(records.Query, self.request("GET", f"/stories/{story_id:d}/queries"))

    def add_query(
        self,
        story_id: int,
        text: str,
        *,
        draft_id: int,
        sentence: int,
        change: tuple[int, int, str] | None = None,
        send: bool = False,
    ) -> records.Query:
        """`change` is the start and end of words in the sentence, and what they should be."""
        proposed = change and dict(zip(("start", "end", "text"), change, strict=True))
        fields = {"text": text, "draft_id": draft_id, "sentence": sentence, "change": proposed, "send": send}
        return self._one(records.Query, "POST", f"/stories/{story_id:d}/queries", **fields)

    def send_queries(self, story_id: int, query_ids: Sequence[int]) -> None:
        """Shows them to the story's writers."""
        self.request("POST", f"/stories/{story_id:d}/queries/send", body={"ids": list(query_ids)})

    def reply(self, story_id: int, query_id: int, text: str) -> records.Query:
        return self._one(
            records.Query, "POST", f"/stories/{story_id:d}/queries/{query_id:d}/replies", text=text
        )

    def set_query_state(
        self, story_id: int, query_id: int, state: Literal["open", "fixed", "dropped"]
    ) -> records.Query:
        """If the draft reads `as_proposed`, `fixed` also confirms the evidence of the sentence's claims."""
        return self._one(records.Query, "PATCH", f"/stories/{story_id:d}/queries/{query_id:d}", state=state)

    def review_story(
        self,
        story_id: int,
        action: Literal["submit", "approve", "return", "drop"],
        *,
        comment: str | None = None,
        reviewer: str | None = None,
        revision: int | None = None,
    ) -> records.StoryOutcome:
        """If the story has changed since it was submitted, approval needs `story_review`'s `revision`."""
        fields = {"action": action, "comment": comment, "reviewer": reviewer, "revision": revision}
        return self._one(records.StoryOutcome, "POST", f"/stories/{story_id:d}/reviews", **fields)

    def story_review(self, story_id: int) -> records.StoryReview:
        """Where its review stands, and what is still open."""
        return self._one(records.StoryReview, "GET", f"/stories/{story_id:d}/reviews")

    def story_edition(
        self, story_id: int, number: int, *, format: Literal["html", "md", "json"] = "html"
    ) -> bytes:
        path = f"{PREFIX}/stories/{story_id:d}/editions/{number:d}"
        return self._connection.send("GET", path, query={"format": format}).content

    def assign_story(self, story_id: int, **assigned: Unpack[Assigned]) -> records.Story:
        return self._parsed(
            records.Story, self.request("PATCH", f"/stories/{story_id:d}/assignment", body=dict(assigned))
        )

    def assign_topic(self, topic_id: int, **assigned: Unpack[Assigned]) -> records.Topic:
        return self._parsed(
            records.Topic, self.request("PATCH", f"/topics/{topic_id:d}/assignment", body=dict(assigned))
        )
