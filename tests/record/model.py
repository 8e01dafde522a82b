"""What the record of one claim must say, as plain data. It shares no code with the gateway."""

from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

PEOPLE = OWNER, EDITOR = "owner", "editor"
SOURCES = "Yearbook", "Memo"

FIRST = "The plant made 5 MW in 2019."
SENTENCES = FIRST, "The plant made 5 mW in 2019.", "The plant made 5 MW in 2021."
# Each claim that is typed, and the wording that it is.
WORDINGS = {each: each for each in (*SENTENCES, "The plant in Paris made 5 MW.")} | {
    "The plant made 5MW in 2019": FIRST
}


class Vote(NamedTuple):
    judgement: str
    """`supports`, `contradicts`, `accepts` with no stance, or `rejects`."""
    wording: int


class Passage(NamedTuple):
    stance: str | None
    disputed: bool
    outdated: bool
    votes: dict[str, tuple[str, bool]]
    """Each person's judgement, and whether it is outdated."""


@dataclass
class Verdict:
    rating: str
    by: str
    wording: int
    confirmed_by: str | None = None


@dataclass
class Work:
    """All that an editor signs."""

    claim: str = FIRST
    wording: int = 0
    """An index into `Record.wordings`."""
    labels: dict[tuple[str, str, int], Vote] = field(default_factory=dict)
    """By person, source and sentence."""
    finished: dict[tuple[str, str], int] = field(default_factory=dict)
    """The wording that a person read a source for."""
    withdrawn: set[str] = field(default_factory=set)
    verdict: Verdict | None = None

    @property
    def rating(self):
        """Only a verdict on the claim as it is worded now."""
        return self.verdict.rating if self.verdict and self.verdict.wording == self.wording else None

    def vote(self, person, source, index):
        """To finish a source is to reject what one hasn't accepted in it."""
        label, read_for = self.labels.get((person, source, index)), self.finished.get((person, source))
        if label and (label.judgement != "rejects" or read_for != self.wording):
            return label
        return None if read_for is None else Vote("rejects", read_for)

    def progress(self, person):
        standing = set(SOURCES) - self.withdrawn
        accepted = [place for place, label in self.labels.items() if label.judgement != "rejects"]
        return {
            "documents": len(standing),
            "finished": sum(self.finished.get((person, source)) == self.wording for source in standing),
            "evidence": sum(who == person and source in standing for who, source, _ in accepted),
        }


@dataclass
class Edition:
    work: Work
    passages: dict[tuple[str, int], Passage]
    submitted_by: str
    approved_by: str
    correction: str | None


class Record:
    def __init__(self):
        self.work = Work()
        # Work is done for a claim's words, and for the draft's sentence that they stand for.
        self.wordings = [(FIRST, FIRST)]
        self.status, self.submitter, self.returned, self.correction = "draft", None, False, None
        self.editions = []
        self.changed_since_submission = self.changed_since_edition = False
        self.tied_to = self.draft_says = FIRST
        self._last = Work()

    def note_changes(self):
        """Call after each step."""
        now, last = self.work, self._last
        if now != last:
            self.changed_since_submission, self.changed_since_edition = True, bool(self.editions)
        if (now.wording, now.verdict) != (last.wording, last.verdict):
            self.correction = None if self.status == "approved" else self.correction
            self.status = "draft"
        self._last = deepcopy(now)

    def reword(self, claim):
        wording = WORDINGS[claim], self.tied_to
        if wording not in self.wordings:
            self.wordings.append(wording)
        self.work.claim, self.work.wording = claim, self.wordings.index(wording)
        self.note_changes()

    def tie(self):
        """To the draft's present sentence. If that has the claim's own words, they have been checked."""
        words, self.tied_to = WORDINGS[self.work.claim], self.draft_says
        if words == self.tied_to and (words, words) not in self.wordings:
            self.wordings[self.work.wording] = words, words
        self.reword(self.work.claim)

    def give_verdict(self, person, rating):
        work = self.work
        if work.verdict is None or work.verdict.rating != rating:
            work.verdict = Verdict(rating, person, work.wording)
        elif work.verdict.wording != work.wording:
            work.verdict = replace(work.verdict, wording=work.wording, confirmed_by=person)

    def submit(self, person, comment):
        """Like the other steps of a review, says whether it is allowed."""
        if self.status == "review" and person != self.submitter:
            return False
        kept = None if self.status == "approved" else self.correction
        self.correction = (comment or kept) if self.editions else None
        self.status, self.submitter, self.returned = "review", person, False
        self.changed_since_submission = False
        return True

    def send_back(self, person):
        if self.status != "review":
            return False
        own = person == self.submitter
        needless = self._edition_stands() and (own or not self.changed_since_edition)
        self.status, self.returned = "approved" if needless else "draft", not (own or needless)
        return True

    def drop(self):
        if self.status != "review" and (self.returned or self.correction):
            self.status = "approved" if self._edition_stands() else "draft"
            self.returned, self.correction = False, None
        return self.status != "review"

    def approve(self, person, has_looked):
        if self.status != "review":
            return self.status == "approved"
        is_known = has_looked or not self.changed_since_submission
        is_explained = self.correction or not self.editions
        if not (person != self.submitter and self.work.rating and is_known and is_explained):
            return False
        edition = Edition(deepcopy(self.work), self.passages(), self.submitter, person, self.correction)
        self.editions.append(edition)
        self.status, self.correction, self.changed_since_edition = "approved", None, False
        return True

    def _edition_stands(self):
        last = self.editions[-1].work if self.editions else None
        return bool(last) and (last.wording, last.rating) == (self.work.wording, self.work.rating)

    def waiting_for(self):
        if self.status == "review":
            return [person for person in PEOPLE if person != self.submitter]
        return [self.submitter] if self.returned else []

    def passages(self, *, withdrawn=False):
        """By source and sentence."""
        return {
            (source, index): self._passage(source, index)
            for (_, source, index), label in self.work.labels.items()
            if label.judgement != "rejects" and (source in self.work.withdrawn) == withdrawn
        }

    def _passage(self, source, index):
        """Only votes on one wording are weighed: the present one, or else the newest, that has evidence."""
        now = self.work.wording
        votes = {person: vote for person in PEOPLE if (vote := self.work.vote(person, source, index))}
        accepted_for = {vote.wording for vote in votes.values() if vote.judgement != "rejects"}
        wording = now if now in accepted_for else max(accepted_for)
        judgements = {vote.judgement for vote in votes.values() if vote.wording == wording}
        stances = judgements & {"supports", "contradicts"}
        return Passage(
            stance=min(stances) if len(stances) == 1 else None,
            disputed=len(stances) > 1 or "rejects" in judgements,
            outdated=wording != now,
            votes={person: (vote.judgement, vote.wording != now) for person, vote in votes.items()},
        )

    def state(self):
        """What the labels make of the claim, or None if they give it no stance."""
        current = [each for each in self.passages().values() if not each.outdated]
        taken = [each for each in current if each.stance or _judgements(each) >= {"supports", "contradicts"}]
        if not taken:
            return None
        if all(each.disputed for each in taken) or not all(each.stance for each in taken):
            return "disputed"
        if len({each.stance for each in taken}) > 1:
            both = {("supports", False), ("contradicts", False)}
            has_both = any({each.votes.get(person) for each in taken} >= both for person in PEOPLE)
            return "partly" if has_both else "disputed"
        return {"supports": "supported", "contradicts": "contradicted"}[taken[0].stance]

    def change(self):
        """What the draft's revisions have done to the claim's sentence."""
        if self.draft_says == self.tied_to:
            return None
        return "changed" if self.draft_says else "removed"

    def tag(self):
        """What stands beside the sentence in the story's report."""
        if all(passage.outdated for passage in self.passages().values()) and not self.work.rating:
            return "unsourced"
        return self.change() or self.work.rating or self.state() or "no stance"


def _judgements(passage):
    return {judgement for judgement, outdated in passage.votes.values() if not outdated}
