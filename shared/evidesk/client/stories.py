"""The client's calls for stories."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Unpack
from urllib.parse import quote

from evidesk.client import records
from evidesk.client.base import WAIT, Calls, Citation, CitationWithUrl, given, polls
from evidesk.client.connection import PREFIX
from evidesk.client.errors import ProcessingError


class StoryCalls(Calls):
    def stories(self) -> list[records.Story]:
        return self._all(records.Story, self.request("GET", "/stories"))

    def story(self, story_id: int) -> records.Story:
        return self._one(records.Story, "GET", f"/stories/{story_id:d}")

    def create_story(self, title: str) -> records.Story:
        return self._one(records.Story, "POST", "/stories", title=title)

    def create_sample_story(self) -> records.Story:
        """A small fictional story to try things on."""
        return self._one(records.Story, "POST", "/sample-story")

    def rename_story(self, story_id: int, title: str) -> records.Story:
        return self._one(records.Story, "PATCH", f"/stories/{story_id:d}", title=title)

    def delete_story(self, story_id: int) -> None:
        """Erases its drafts, its sources and all its topics."""
        self.request("DELETE", f"/stories/{story_id:d}")

    def add_story_member(
        self, story_id: int, name: str, *, role: Literal["owner", "editor", "viewer", "writer"] = "editor"
    ) -> None:
        self.request("POST", f"/stories/{story_id:d}/members", body={"name": name, "role": role})

    def add_story_text(
        self, story_id: int, text: str, **cited: Unpack[CitationWithUrl]
    ) -> records.AddedDocument:
        """Adds a source for all the story's claims. Here and below, the `id` is the source's."""
        return self._add_to_story(story_id, {"text": text, **cited})

    def add_story_url(self, story_id: int, url: str, **cited: Unpack[Citation]) -> records.AddedDocument:
        return self._add_to_story(story_id, {"url": url, **cited})

    def add_story_file(
        self, story_id: int, path: str | os.PathLike[str], **cited: Unpack[CitationWithUrl]
    ) -> list[records.AddedDocument]:
        return self._all(records.AddedDocument, self._upload(f"/stories/{story_id:d}/documents", path, cited))

    def story_sources(self, story_id: int) -> list[records.StorySource]:
        return self._all(records.StorySource, self.request("GET", f"/stories/{story_id:d}/documents"))

    def mark_copy(self, story_id: int, source_id: int, *, is_draft: bool) -> None:
        """Says whether a source is the draft's own words, and so no evidence for the story's claims."""
        self.request(
            "PUT", f"/stories/{story_id:d}/documents/{source_id:d}/copy", body={"is_draft": is_draft}
        )

    def reusable_sources(self) -> list[records.ReusableSource]:
        """The sources that have been read for any of the caller's topics and stories."""
        return self._all(records.ReusableSource, self.request("GET", "/sources"))

    def reuse_source(
        self, source_id: int, *, story_id: int | None = None, topic_id: int | None = None
    ) -> records.AddedDocument:
        """Copies a source into a story or a topic. Nothing is uploaded, read or encoded again."""
        if (story_id is None) == (topic_id is None):
            raise TypeError("Give either `story_id` or `topic_id`.")
        place = f"/topics/{topic_id:d}" if story_id is None else f"/stories/{story_id:d}"
        return self._one(records.AddedDocument, "POST", f"{place}/reused-sources", source_id=source_id)

    def add_draft(self, story_id: int, text: str) -> records.DraftSummary:
        """Gives the story its draft, or a revised one."""
        return self._one(records.DraftSummary, "POST", f"/stories/{story_id:d}/draft", text=text)

    def add_draft_file(self, story_id: int, path: str | os.PathLike[str]) -> records.DraftSummary:
        return self._parsed(records.DraftSummary, self._upload(f"/stories/{story_id:d}/draft", path, {}))

    def draft(self, story_id: int) -> records.Draft:
        """The newest version that has been read."""
        return self._one(records.Draft, "GET", f"/stories/{story_id:d}/draft")

    def wait_for_draft(self, story_id: int, *, timeout: float = WAIT) -> records.Draft:
        """Gives the newest version once it has been read."""
        for _ in polls(timeout):
            newest = self.story(story_id).draft
            if newest and newest.status == "failed":
                raise ProcessingError(f"The draft could not be read. {newest.error}")
            if newest is None or newest.status == "ready":
                return self.draft(story_id)
        raise self._gave_up(f"The draft of story {story_id} is not ready", timeout)

    def findings(self, story_id: int) -> records.Findings:
        """A finding for each sentence of the draft, as far as they have been made."""
        # One page holds the longest draft.
        return self._one(records.Findings, "GET", f"/stories/{story_id:d}/findings")

    def wait_for_findings(self, story_id: int, *, timeout: float = WAIT) -> records.Findings:
        """Gives them once the draft has been compared with every source. See `left_out` for any that failed.

        It also waits for a second reader that is on, for as long as that is answering.
        """
        for _ in polls(timeout):
            found = self.findings(story_id)
            if found.error:
                raise ProcessingError(f"The draft could not be compared with its sources. {found.error}")
            second = found.second_reader
            if not found.pending and not (second and second.pending and not second.stalled):
                return found
        raise self._gave_up(f"The findings of story {story_id} are not ready", timeout, found.notice)

    def take_finding(
        self,
        story_id: int,
        finding_id: str,
        *,
        stance: Literal["supports", "contradicts"] | None = None,
        passages: Sequence[int] | None = None,
    ) -> records.Taken:
        """Makes the sentence a claim, and labels its deciding passages, or those at these positions.

        The stance is the finding's unless given. The labels are the caller's own decision.
        """
        path = f"/stories/{story_id:d}/findings/{quote(finding_id, safe='')}/take"
        return self._one(records.Taken, "POST", path, stance=stance, passages=passages)

    def dismiss_finding(self, story_id: int, finding_id: str, *, dismissed: bool = True) -> None:
        path = f"/stories/{story_id:d}/findings/{quote(finding_id, safe='')}/dismissal"
        self.request("PUT" if dismissed else "DELETE", path)

    def retry_findings(self, story_id: int) -> None:
        self.request("POST", f"/stories/{story_id:d}/findings/retry")

    def set_second_reader(self, story_id: int, destination: str | None) -> None:
        """Lets the story's text go to `findings(...).second_reader.destination`. None turns it off."""
        body = None if destination is None else {"destination": destination}
        self.request("PUT" if body else "DELETE", f"/stories/{story_id:d}/second-reader", body=body)

    def add_claim(
        self,
        story_id: int,
        claim: str,
        *,
        draft_id: int | None = None,
        sentence: int | None = None,
        model: str | None = None,
    ) -> records.Topic:
        """`draft_id` and `sentence` say where the draft makes it, unless it has the draft's very words."""
        statement = (
            None if draft_id is None and sentence is None else {"draft_id": draft_id, "sentence": sentence}
        )
        path = f"/stories/{story_id:d}/claims"
        return self._one(records.Topic, "POST", path, claim=claim, statement=statement, model=model)

    def tie_claim(
        self, story_id: int, topic_id: int, *, draft_id: int, sentence: int, claim: str | None = None
    ) -> records.Topic:
        """Ties a claim to a sentence, which confirms a changed statement. `claim` rewords it too."""
        path = f"/stories/{story_id:d}/claims/{topic_id:d}"
        return self._one(
            records.Topic, "PATCH", path, claim=claim, statement={"draft_id": draft_id, "sentence": sentence}
        )

    def checklist(self, story_id: int) -> list[records.ChecklistItem]:
        """Each claim's state and best passages as they are now."""
        return self._all(records.ChecklistItem, self.request("GET", f"/stories/{story_id:d}/checklist"))

    def wait_for_checklist(self, story_id: int, *, timeout: float = WAIT) -> list[records.ChecklistItem]:
        """Gives it once no claim is `searching`."""
        for _ in polls(timeout):
            items = self.checklist(story_id)
            waiting = [item for item in items if item.state == "searching"]
            if not waiting:
                return items
        raise self._gave_up(
            f"The sources of story {story_id} have not been searched", timeout, waiting[0].notice
        )

    def story_report(
        self, story_id: int, *, format: Literal["html", "md", "docx", "changes"] = "html"
    ) -> bytes:
        """`docx` is the writer's file with the open queries in it, and `changes` lists them."""
        return self._connection.send(
            "GET", f"{PREFIX}/stories/{story_id:d}/report", query={"format": format}
        ).content

    def preview_move(self, story_id: int, topic_id: int, *, keep_team: bool = False) -> records.Move:
        """Says who would gain and lose access by `move_topic`."""
        path = f"/stories/{story_id:d}/claims/{topic_id:d}/move"
        return self._parsed(records.Move, self.request("GET", path, query={"keep_team": keep_team}))

    def move_topic(self, story_id: int, topic_id: int, *, keep_team: bool = False) -> records.Move:
        """The story's team gains the topic. Its own loses it, unless `keep_team` adds them to the story."""
        path = f"/stories/{story_id:d}/claims/{topic_id:d}/move"
        return self._one(records.Move, "POST", path, keep_team=keep_team)

    def _add_to_story(self, story_id: int, fields: dict[str, Any]) -> records.AddedDocument:
        answer = self.request("POST", f"/stories/{story_id:d}/documents", body=given(fields))
        return self._all(records.AddedDocument, answer)[0]

    def _upload(self, route: str, path: str | os.PathLike[str], fields: Mapping[str, Any]) -> Any:
        name = Path(path).name.encode(errors="replace").decode()
        with Path(path).open("rb") as content:
            return self._connection.json(
                self._connection.send("POST", PREFIX + route, given(fields), file=(name, content))
            )
