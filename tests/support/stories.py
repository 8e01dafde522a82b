"""A story, for tests that run the services in process."""

from evidesk.jobs.queue import Kind

SPEECH = """Good evening, everyone. Arrivals fell 12% in 2019. We worked hard.

The harbour opened in 1911. Our zoo has 400 penguins."""


class Story:
    def __init__(self, checker, title="The mayor's speech"):
        self.checker = checker
        self.id = checker.ok("POST", "/stories", json={"title": title})["id"]
        self.path = f"/stories/{self.id}"

    def post(self, path, **body):
        return self.checker.ok("POST", self.path + path, json=body)

    def read(self, path="", **params):
        return self.checker.read(self.path + path, **params)

    def add(self, sentences, **fields):
        """Gives the id of a source that is ready."""
        [added] = self.post("/documents", sentences=sentences, **fields)["items"]
        self.checker.system.work(Kind.EXTRACT)
        return added["id"]

    def draft(self, text=SPEECH):
        self.post("/draft", text=text)
        self.checker.system.work(Kind.DRAFT)
        return self.read("/draft")

    def draft_file(self, content, name="draft.docx", by=None):
        (by or self.checker).ok("POST", f"{self.path}/draft", files={"file": (name, content)})
        self.checker.system.work(Kind.DRAFT)
        assert self.read()["draft"]["error"] is None
        return self.read("/draft")

    def claim(self, claim, sentence=None):
        statement = (
            None if sentence is None else {"draft_id": self.read("/draft")["id"], "sentence": sentence}
        )
        return self.post("/claims", claim=claim, statement=statement)["id"]

    def invite(self, role="editor"):
        other = self.checker.system.checker()
        self.post("/members", name=other.name, role=role)
        return other

    def checklist(self):
        return {item["topic_id"]: item for item in self.read("/checklist")["items"]}

    def documents(self, topic):
        """The topic's document ids, by source id."""
        return {
            each["source_id"]: each["id"] for each in self.checker.read(f"/topics/{topic}/documents")["items"]
        }
