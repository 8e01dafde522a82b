"""The client's calls for the record of a check."""

from typing import Literal

from evidesk.client import records
from evidesk.client.base import Calls
from evidesk.client.connection import PREFIX


class ReviewCalls(Calls):
    def history(self, topic_id: int) -> list[records.HistoryEntry]:
        """Oldest first."""
        return self._all(records.HistoryEntry, self.request("GET", f"/topics/{topic_id:d}/history"))

    def withdraw(self, document_id: int, reason: str) -> records.DocumentSummary:
        """Takes its quotes out of the evidence. Reports show the reason."""
        path = f"/documents/{document_id:d}/withdraw"
        return self._one(records.DocumentSummary, "POST", path, reason=reason)

    def comments(self, document_id: int) -> list[records.Comment]:
        return self._all(records.Comment, self.request("GET", f"/documents/{document_id:d}/comments"))

    def comment(self, document_id: int, index: int, text: str) -> records.Comment:
        """A remark to the team on a sentence. It is no vote, and teaches no model."""
        path = f"/documents/{document_id:d}/comments"
        return self._one(records.Comment, "POST", path, index=index, text=text)

    def set_verdict(
        self, topic_id: int, rating: str, summary: str = "", *, revision: int | None = None
    ) -> records.Verdict:
        """`revision` is the verdict's as last seen, or 0 for none. If it has changed, the status is 409."""
        path = f"/topics/{topic_id:d}/verdict"
        return self._one(records.Verdict, "PUT", path, rating=rating, summary=summary, revision=revision)

    def review(
        self,
        topic_id: int,
        action: Literal["submit", "approve", "return", "drop"],
        *,
        comment: str | None = None,
        reviewer: str | None = None,
        revision: int | None = None,
    ) -> records.ReviewState:
        """Approval makes an edition. From the second on, the comment is its note of what it corrects.

        If the check has changed since it was submitted, approval needs the `revision` of the board as read.
        """
        path = f"/topics/{topic_id:d}/reviews"
        return self._one(
            records.ReviewState,
            "POST",
            path,
            action=action,
            comment=comment,
            reviewer=reviewer,
            revision=revision,
        )

    def editions(self, topic_id: int) -> list[records.Edition]:
        return self._all(records.Edition, self.request("GET", f"/topics/{topic_id:d}/editions"))

    def edition(
        self,
        topic_id: int,
        number: int,
        *,
        format: Literal["html", "md", "json", "claimreview"] = "html",
        as_shared: bool = False,
    ) -> bytes:
        """An edition, as a file's content. The first is number 1. `as_shared` gives what outsiders get."""
        path = f"{PREFIX}/topics/{topic_id:d}/editions/{number:d}"
        return self._connection.send("GET", path, query={"format": format, "as_shared": as_shared}).content

    def share_edition(self, topic_id: int, number: int, *, shared: bool = True) -> records.Edition:
        """For owners. Shows it, and its corrections, to everyone with an account."""
        return self._one(records.Edition, "PATCH", f"/topics/{topic_id:d}/editions/{number:d}", shared=shared)
