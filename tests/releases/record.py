"""Records a release, for later ones to be tested against: `python -m tests.releases.record`.

`surface.json` is what its manual shows. `VERSION.tar.xz` holds what a real `evidesk up` stored: its
database and pre-trained models, a backup, registered model versions, and the API's answers about them.
"""

import json
import shutil
import sqlite3
import tarfile
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import httpx
import mlflow

from evidesk.registry import register_base
from evidesk.settings import load_settings
from tests.releases.surface import breaks, public_surface, shown_in
from tests.support.stack import Stack, eventually
from tests.support.system import CLAIM, REPORT
from tests.support.tiny_models import tiny_base

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
SURFACE = HERE / "surface.json"
LOGIN = {"name": "checker ü", "password": "a long pass phrase"}


def main():
    with tempfile.TemporaryDirectory() as scratch:
        kept = Path(scratch, "kept")
        with Stack(scratch) as stack:
            record_surface(httpx.get(f"{stack.url}/openapi.json").json())
            for name in ("bilstm-pre", "bert"):
                register_base(load_settings(stack.data), name, tiny_base(name, Path(scratch)), {}, {})
            mlflow.set_tracking_uri(stack.addresses["mlflow_url"])
            with stack.client(stack.new_user(LOGIN["name"], admin=True)["token"]) as api:
                record_work(api, kept)
            stack.run("user", "password", LOGIN["name"], input=f"{LOGIN['password']}\n", check=True)
            stack.run("backup", kept / "backup.zip", check=True)
        shutil.copytree(stack.data / "bases", kept / "data" / "bases")
        with closing(sqlite3.connect(stack.data / "evidesk.db")) as database:
            database.execute("VACUUM INTO ?", [str(kept / "data" / "evidesk.db")])
        with tarfile.open(HERE / f"{version('evidesk')}.tar.xz", "x:xz") as archive:
            archive.add(kept, ".", filter=without_owner)


def without_owner(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def record_surface(openapi):
    surface, earlier = public_surface(openapi), json.loads(SURFACE.read_text())
    if broken := list(breaks(earlier, surface)):
        raise SystemExit("\n".join(broken))
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    write_surface(shown_in("\n".join(page.read_text(encoding="utf-8") for page in pages), surface), earlier)


def write_surface(surface, earlier):
    """What an earlier manual showed stays promised, though a shorter one leaves it out."""
    for name, old in earlier.items():
        surface[name] |= {part: sorted({*old[part], *surface[name][part]}) for part in ("takes", "gives")}
    lines = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in surface.items())
    SURFACE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def record_work(api, kept):
    eventually(lambda: not any(model["unavailable"] for model in api.get("/models").json()["items"]))
    answers, scores = {}, {}
    for model in ("adaptive", "scout", "bilstm-fine", "bert"):
        topic, document = check_a_document(api, model)
        paths = [topic, f"{topic}/members", f"{topic}/corrections", f"{topic}/model", document]
        paths += [f"{document}/labels", f"{document}/suggestions"]
        answers |= {path: api.get(path).raise_for_status().json() for path in paths}
        scores[model] = [sentence["score"] for sentence in answers[f"{document}/suggestions"]["sentences"]]
        uri = "models:/bert@serving" if model == "bert" else registered_uri(api, topic)
        mlflow.artifacts.download_artifacts(uri, dst_path=str(kept / "versions" / model))
    answers |= {path: api.get(path).raise_for_status().json() for path in check_a_story(api)}
    (kept / "answers.json").write_text(json.dumps(answers))
    (kept / "scores.json").write_text(json.dumps({"claim": CLAIM, "sentences": REPORT, "scores": scores}))


def check_a_document(api, model):
    """Gives the paths of the topic and of its finished document."""
    topic = f"/topics/{api.post('/topics', json={'claim': CLAIM, 'model': model}).json()['id']}"
    added = api.post(f"{topic}/documents", json={"text": " ".join(REPORT), "title": "Tab\tand 😀"})
    document = f"/documents/{added.json()['items'][0]['id']}"

    def is_fresh():
        return api.get(f"{document}/suggestions").json().get("stale") is False

    eventually(is_fresh)
    label = {"evidence": True, "stance": "supports", "note": "A note"}
    api.put(f"{document}/labels/3", json=label).raise_for_status()
    api.put(f"{document}/labels/1", json={"evidence": False}).raise_for_status()
    api.patch(f"{topic}/me", json={"conclusion": "Unproven"}).raise_for_status()
    api.post(f"{document}/finish").raise_for_status()
    eventually(lambda: is_fresh() and api.get(f"{topic}/corrections").json()["items"])
    return topic, document


def check_a_story(api):
    """Takes a claim from a draft to an edition. Gives the paths of what that stored."""
    story = f"/stories/{api.post('/stories', json={'title': 'A speech'}).json()['id']}"
    api.post(f"{story}/documents", json={"sentences": REPORT}).raise_for_status()
    api.post(f"{story}/draft", json={"text": f"Good evening. {CLAIM}."}).raise_for_status()
    eventually(lambda: api.get(f"{story}/draft").is_success)
    topic = f"/topics/{api.post(f'{story}/claims', json={'claim': f'{CLAIM}.'}).json()['id']}"
    best = eventually(lambda: api.get(f"{topic}/best").json()["items"])[0]
    document = f"/documents/{best['document_id']}"
    label = {"evidence": True, "stance": "supports"}
    api.put(f"{document}/labels/{best['index']}", json=label).raise_for_status()
    api.post(f"{document}/comments", json={"index": 0, "text": "Is this the final count?"}).raise_for_status()
    api.put(f"{topic}/verdict", json={"rating": "True", "summary": "It holds."}).raise_for_status()
    for action in ("submit", "approve"):
        api.post(f"{topic}/reviews", json={"action": action}).raise_for_status()
    eventually(lambda: api.get(f"{topic}/model").json()["state"] == "ready")
    records = [f"{topic}/{each}" for each in ("history", "editions", "editions/1?format=json")]
    records += [f"{document}/labels", f"{document}/comments", *approve_with_a_query(api, story)]
    return [story, f"{story}/draft", topic, *records]


def approve_with_a_query(api, story):
    eventually(lambda: not api.get(f"{story}/findings").json()["pending"], 300)
    query = {"draft_id": api.get(f"{story}/draft").json()["id"], "sentence": 0, "text": "Was it evening?"}
    change = {"start": 5, "end": 12, "text": "morning"}
    api.post(f"{story}/queries", json=query | {"change": change}).raise_for_status()
    for action in ("submit", "approve"):
        api.post(f"{story}/reviews", json={"action": action}).raise_for_status()
    return [f"{story}/{each}" for each in ("queries", "editions", "editions/1?format=json")]


def registered_uri(api, topic):
    def newest():
        versions = api.get(f"{topic}/model/versions").json()["items"]
        return max(versions, key=lambda each: each["version"])["mlflow_uri"]

    return eventually(newest)


if __name__ == "__main__":
    main()
