"""How long another writer waits for SQLite while a claim, a source and a large story are erased."""

import multiprocessing
import random
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from fastapi.testclient import TestClient
from sqlalchemy import insert, select, true

from evidesk.jobs import erasure
from evidesk.jobs.queue import Queue
from evidesk.jobs.runner import Runner
from evidesk.settings import Settings
from evidesk.storage.migrate import migrate
from evidesk.storage.tables import Document, Encoding, Job, Member, Original, Sentence, Source, Topic
from evidesk_gateway.app import create_app
from evidesk_gateway.core.tokens import issue_token
from evidesk_gateway.people.accounts.service import add_user
from evidesk_gateway.stories.service import create_story

CLAIMS, SOURCES, SENTENCES = 200, 20, 500
ORIGINAL_BYTES, ENCODING_BYTES = 1 << 20, 16 << 10


def add_story(session, user):
    story_id = create_story(session, user, "A long read").id
    chance = random.Random(story_id)
    for _ in range(SOURCES):
        source = Source(story_id=story_id, origin="uploaded", form="file", status="ready")
        session.add(source)
        session.flush()
        session.add(Original(source_id=source.id, content=chance.randbytes(ORIGINAL_BYTES)))
        texts = (" ".join(f"w{chance.randrange(9999)}" for _ in range(25)) for _ in range(SENTENCES))
        same = {"source_id": source.id, "start": 0, "end": 0, "block": 0, "kind": "text"}
        rows = [same | {"index": n, "text": text, "search_terms": text} for n, text in enumerate(texts)]
        session.execute(insert(Sentence), rows)
    for number in range(CLAIMS):
        topic = Topic(story_id=story_id, claim=f"Claim {number}", model="scout")
        session.add(Member(topic=topic, user_id=user.id))
    session.flush()
    pairs = select(Topic.id, Source.id).join(Source, true()).where(Topic.story_id == story_id)
    added = insert(Document).from_select(["topic_id", "source_id"], pairs.where(Source.story_id == story_id))
    same = {"kind": "features", "key": "", "arrays": chance.randbytes(ENCODING_BYTES)}
    documents = session.scalars(added.returning(Document.id)).all()
    session.execute(insert(Encoding), [same | {"document_id": id_} for id_ in documents])


def write(path, stop, wrote, longest):
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection:
        while not stop.wait(0.02):
            started = time.monotonic()
            connection.execute("REPLACE INTO heartbeats VALUES ('other', ?)", [started])
            longest.value = max(longest.value, time.monotonic() - started)
            wrote.set()


def main(folder):
    app = create_app(Settings(data_dir=folder))
    database, path = app.state.context.database, folder / "evidesk.db"
    database.on_commit = lambda session: None
    migrate(database)
    with database.write() as session:
        user = add_user(session, "owner", admin=False)
        token = issue_token(session, user.id, "api")[1]
        for _ in range(2):
            add_story(session, user)
    api = TestClient(app, "http://testserver/api/v1", headers={"Authorization": f"Bearer {token}"})
    api.get("/stories").raise_for_status()
    runner = Runner(database, Queue.REGISTRY, erasure.HANDLERS, 60)

    def erase():
        while True:
            with database.read() as session:
                if not session.scalar(select(Job.kind).where(Job.kind.in_(erasure.HANDLERS)).limit(1)):
                    return
            runner.wake("")

    def measure(name, work):
        longest.value, started, cpu = 0, time.monotonic(), time.process_time()
        work()
        took = f"{time.monotonic() - started:5.2f} s ({time.process_time() - cpu:.2f} s of CPU)"
        wrote.clear()
        wrote.wait()
        print(f"{name:18} took {took}; the other writer waited {longest.value:.2f} s at most")

    spawn = multiprocessing.get_context("spawn")
    stop, wrote, longest = spawn.Event(), spawn.Event(), spawn.Value("d", 0)
    writer = spawn.Process(target=write, args=(path, stop, wrote, longest), daemon=True)
    writer.start()
    wrote.wait()
    print(f"{path.stat().st_size >> 20} MB")
    measure("nothing", lambda: time.sleep(3))
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection:
        measure("VACUUM", lambda: connection.execute("VACUUM"))
    for name, place in ("claim", "/claims/1"), ("source", "/documents/1"), ("story", ""):
        measure(f"removing a {name}", lambda place=place: api.delete(f"/stories/1{place}").raise_for_status())
        measure("erasing it", erase)
    stop.set()
    writer.join()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
