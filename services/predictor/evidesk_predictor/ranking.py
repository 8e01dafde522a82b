"""What a checker is told about one document, and about what to read next."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import bindparam, select

from evidesk.arrays import Floats
from evidesk.catalog import MODELS, PILE_MATCH
from evidesk.jobs.queue import Priority
from evidesk.learning.coverage import Coverage, coverage_of, topic_coverage
from evidesk.learning.current import Labels, current_labels, is_closed
from evidesk.learning.demand import Outage, demand_shortlist, demand_whole
from evidesk.learning.downloads import current_download
from evidesk.learning.predictor_schemas import Hit, Match, Ranking, RankingRequest, Scores, Standing
from evidesk.storage.database import Database
from evidesk.storage.tables import Member, Reading, Story
from evidesk_predictor.answers import Answer
from evidesk_predictor.neighbours import Neighbours, best_hits
from evidesk_predictor.scoring import Scoring

# Folding shortens the list, so it starts from more sentences than were asked for.
_CANDIDATES_PER_HIT = 5
# Keeps a sentence that scores 0 in the order of sifting, where a decided one is left out.
_LEAST_SCORE = np.finfo(np.float32).tiny
_CLOSED = select(Reading.document_id).where(
    Reading.member_id == bindparam("id"), is_closed(bindparam("wording"))
)


@dataclass(frozen=True)
class Ranker:
    database: Database
    scoring: Scoring
    neighbours: Neighbours

    def scores(self, member: Member, document_id: int) -> Scores:
        """Opening a document has all of it read, before the checker's other work."""
        keys = self.scoring.keys(member)
        with self.database.lookup() as session:
            found = coverage_of(session, [document_id], keys)
        outage = demand_whole(self.database, found, Priority.FIRST)
        answer = self.scoring.score(member, found, [document_id], keys)
        scored = answer.documents.get(document_id)
        complete = scored is not None and not found[0].unread
        matches = scored is not None and bool(
            np.delete(scored.scores, scored.repeats).max(initial=0) >= scored.threshold
        )
        standing = dict(self._standing(member, answer, outage, complete, matches))
        if scored is None:
            return Scores(**standing)
        return Scores(**standing, scores=scored.scores.tolist(), repeats=scored.repeats.tolist())

    def ranking(self, member: Member, asked: RankingRequest) -> Ranking:
        keys = self.scoring.keys(member)
        with self.database.lookup() as session:
            everything = topic_coverage(session, member.topic_id, keys)
            own = {"id": member.id, "wording": member.topic.wording}
            closed = set(session.connection().scalars(_CLOSED, own))
            whole = asked.sifting or session.get_one(Story, member.topic.story_id).title is None
        pile = [each for each in everything if each.source_id not in asked.without_sources]
        open_ = [each for each in pile if each.document_id not in closed]
        outage = self._demand(member, open_, whole)
        answer = self.scoring.score(member, everything, {each.document_id for each in open_}, keys)
        if (labels := answer.labels) is None:
            with self.database.lookup() as session:
                labels = current_labels(session, member)

        left, repeats = _undecided(open_, answer, labels, repeats_apart=not asked.sifting)
        waiting = [each for each in open_ if not _is_searched(each, answer, whole)]
        matches = _has_match(left) or any(any(labels.get(each.document_id, {}).values()) for each in pile)
        if not matches and (others := [each for each in pile if each.document_id in closed]):
            # A source that was set aside or finished may still hold a match.
            outage |= self._demand(member, others, whole=False)
            theirs = self.scoring.score(member, everything, {each.document_id for each in others}, keys)
            waiting += [each for each in others if not _is_searched(each, theirs, whole=False)]
            matches = _has_match(_undecided(others, theirs, labels, repeats_apart=True)[0])
        standing = self._standing(member, answer, outage, not waiting, matches)
        # A source that has failed, or is still being processed, promises no newer scores.
        standing.stale = answer.stale or any(
            each.ready and each.document_id not in outage.failed for each in waiting
        )
        # What the shortlist passed over counts as holding nothing.
        expected = {each.document_id: 0.0 for each in open_ if each.shortlisted and not each.can_be_scored}
        ranking = Ranking(
            **dict(standing),
            expected_evidence=expected | {id_: float(scores.sum()) for id_, scores in left.items()},
        )
        if asked.sifting:
            ranking.best = _marking_repeats(best_hits(left, asked.sentences), answer)
        elif asked.sentences and not _is_untrained(member, answer):
            hits = best_hits(left, asked.sentences * _CANDIDATES_PER_HIT)
            ranking.best = self.neighbours.fold(hits, asked.sentences, member.topic.model)
            ranking.repeats = _marking_repeats(best_hits(repeats, asked.sentences), answer)
        return ranking

    def _demand(self, member: Member, documents: Sequence[Coverage], whole: bool) -> Outage:
        outage = demand_shortlist(self.database, member.topic_id, documents)
        if not whole:
            return outage
        return outage | demand_whole(
            self.database, [each for each in documents if each.shortlisted], Priority.LAST
        )

    def _standing(
        self, member: Member, answer: Answer, outage: Outage, complete: bool, matches: bool
    ) -> Standing:
        untrained = _is_untrained(member, answer)
        # `no_match` is said only when a model that knows something has seen all that it should.
        match: Match = "match" if matches else "no_match" if complete and not untrained else "searching"
        standing = Standing(
            version=answer.version,
            stale=answer.stale or not complete,
            threshold=next((scored.threshold for scored in answer.documents.values()), 1.0),
            match=match,
            notice=outage.notice or answer.notice,
            untrained=untrained,
        )
        if not complete:
            with self.database.read() as session:
                standing.download = current_download(session)
        return standing


def _undecided(
    documents: Sequence[Coverage], answer: Answer, labels: Labels, *, repeats_apart: bool
) -> tuple[dict[int, Floats], dict[int, Floats]]:
    """Gives the scores by document, with 0 for a labelled sentence, and separately those of the repeats."""
    left, repeats = {}, {}
    for each in documents:
        if scored := answer.documents.get(id_ := each.document_id):
            left[id_] = np.maximum(scored.scores, 0 if each.unread else _LEAST_SCORE)
            if id_ in labels:
                left[id_][list(labels[id_])] = 0
            if len(scored.repeats) and repeats_apart:
                repeats[id_] = np.zeros_like(left[id_])
                repeats[id_][scored.repeats] = left[id_][scored.repeats]
                left[id_][scored.repeats] = 0
    return left, repeats


def _has_match(scores: dict[int, Floats]) -> bool:
    return any(own.max() >= PILE_MATCH for own in scores.values())


def _is_searched(document: Coverage, answer: Answer, whole: bool) -> bool:
    if document.can_be_scored and document.document_id not in answer.documents:
        return False
    return document.shortlisted and not (whole and document.unread)


def _is_untrained(member: Member, answer: Answer) -> bool:
    """Whether a model that starts from nothing has yet to learn anything, and so scores everything 0."""
    info = MODELS[member.topic.model]
    from_scratch = info.learns_from == "finished documents" and info.base is None
    scored = answer.documents.values()
    return from_scratch and bool(scored) and not any(each.scores.any() for each in scored)


def _marking_repeats(hits: list[Hit], answer: Answer) -> list[Hit]:
    for hit in hits:
        hit.repeats = hit.index in answer.documents[hit.document_id].repeats
    return hits
