"""The job that suggests a stance for each of a document's sentences that is waiting for one."""

from dataclasses import dataclass

from sqlalchemy import select, update

from evidesk.jobs.lease import Lease
from evidesk.learning.sentences import sentences_at
from evidesk.models import stance
from evidesk.settings import Settings
from evidesk.storage.changes import announce
from evidesk.storage.tables import Document, Topic
from evidesk.storage.tables.learning import SuggestedStance
from evidesk_ingest.model_files import require_files

_SENTENCES_A_STEP = 4


@dataclass(frozen=True)
class StanceJudge:
    settings: Settings

    def __call__(self, lease: Lease) -> None:
        while self._step(lease):
            lease.pause()

    def _step(self, lease: Lease) -> bool:
        """Judges the likeliest few. Gives False if none was waiting."""
        with lease.database.read() as session:
            found = select(Topic, Document.source_id).join(Document).where(Document.id == lease.target)
            if (row := session.execute(found).first()) is None:
                return False
            topic, source_id = row
            own = {"document_id": lease.target, "wording": topic.wording}
            waiting = select(SuggestedStance.index).filter_by(**own, state="pending")
            indexes = session.scalars(waiting.order_by(SuggestedStance.score.desc()).limit(_SENTENCES_A_STEP))
            texts = sentences_at(session, [(source_id, index) for index in indexes])
        if not texts:
            return False
        sentences = list(texts.values())
        require_files(lease, topic.story_id, stance.needs(topic.model_claim, sentences, self.settings))
        stances = stance.stances(topic.model_claim, sentences, self.settings)
        with lease.publish() as session:
            for (_, index), judged in sorted(zip(texts, stances, strict=True)):
                this = update(SuggestedStance).filter_by(**own, index=index)
                session.execute(this.values(state=judged or "unsure"))
            announce(session, "suggestions", topic_id=topic.id, document_id=lease.target)
        return True
