"""Scores documents with the version of a checker's model that is served."""

from collections.abc import Collection, Sequence

from evidesk.catalog import MODELS
from evidesk.learning.coverage import Coverage, Keys
from evidesk.learning.document_store import DocumentStore
from evidesk.learning.model_pool import ModelPool
from evidesk.settings import Settings
from evidesk.storage.database import Database
from evidesk.storage.tables import Member
from evidesk_predictor.answers import Answer
from evidesk_predictor.slow_scoring import SlowScoring
from evidesk_predictor.stacked_scoring import StackedScoring
from evidesk_predictor.versions import Versions

_OUTDATED = "This version was trained with other model files than the predictor has. It will be retrained."


class Scoring:
    def __init__(
        self, settings: Settings, database: Database, documents: DocumentStore, cache_bytes: int
    ) -> None:
        self._settings = settings
        self.models = ModelPool(settings, database)
        self._versions = Versions(database, documents, cache_bytes * 5 // 16)
        self._stacked = StackedScoring(database, documents, cache_bytes * 10 // 16)
        self._slow = SlowScoring(database, documents, self.models, self._versions, cache_bytes // 16)

    def keys(self, member: Member) -> Keys:
        if not MODELS[member.topic.model].needs_encoding:
            return Keys()
        return Keys.of_model(self._settings, self.models.get(member.topic.model), member.topic.model_claim)

    def score(self, member: Member, pile: Sequence[Coverage], wanted: Collection[int], keys: Keys) -> Answer:
        """Scores the `wanted` documents, but not those that aren't encoded or that a slow model is still at.

        `pile` has them all. Requests that give the same pile share its matrices.
        """
        pile = [each for each in pile if each.can_be_scored]
        if MODELS[member.topic.model].slow:
            answer = self._slow.score(member, [each for each in pile if each.document_id in wanted])
            outdated = any(scored.outdated for scored in answer.documents.values())
        else:
            served = self._versions.served(member, self.models.get(member.topic.model), keys, pile)
            found = self._stacked.score(member.id, served, pile, wanted, keys)
            answer = Answer(
                served.number, served.revision < member.revision, found, served.notice, served.labels
            )
            outdated = served.outdated
        if outdated:
            answer.stale, answer.notice = True, _OUTDATED
        return answer

    def forget_deleted(self) -> None:
        for cache in (self._versions, self._stacked, self._slow):
            cache.forget_deleted()
