"""Two people work on one claim of a story in a random order. Each view of it has to agree with the model."""

import os
import re

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.record.model import (
    EDITOR,
    FIRST,
    OWNER,
    PEOPLE,
    SENTENCES,
    SOURCES,
    WORDINGS,
    Passage,
    Record,
    Vote,
)
from tests.support.stories import Story

# For a longer search, set RECORD_RUNS=500. It also shrinks what it finds, which takes minutes.
RUNS = int(os.environ.get("RECORD_RUNS", 0))
TEXTS = {
    "Yearbook": ["Output reached five megawatts.", "The turbines were new."],
    "Memo": ["Output never passed three megawatts."],
}
PLACES = [(source, index) for source in SOURCES for index in range(len(TEXTS[source]))]

people, sources = st.sampled_from(PEOPLE), st.sampled_from(SOURCES)
judgements = st.sampled_from(["supports", "contradicts", "rejects", "accepts"])
ratings = st.sampled_from(["True", "False"])


def draft_with(sentence, greeting):
    """Rome's sentence has the words that Paris's begins with, and is never the claim's."""
    paragraphs = [greeting, "In Paris the winter was long.", sentence, "Rome had a mild one.", FIRST]
    return [paragraph for paragraph in paragraphs if paragraph]


class Newsroom(RuleBasedStateMachine):
    def __init__(self, system):
        super().__init__()
        system.forget_jobs()
        self.model, self.story = Record(), Story(system.checker())
        self.clients = {OWNER: self.story.checker, EDITOR: self.story.invite()}
        self.owner = self.clients[OWNER]
        self.people = {client.name: person for person, client in self.clients.items()} | {None: None}
        self.paragraphs = draft_with(FIRST, None)
        self.draft = self.story.draft("\n\n".join(self.paragraphs))
        added = {title: self.story.add(TEXTS[title], title=title) for title in SOURCES}
        self.topic = self.story.claim(FIRST, sentence=1)
        self.path, documents = f"/topics/{self.topic}", self.story.documents(self.topic)
        self.documents = {title: documents[source] for title, source in added.items()}
        self.editions, self.tag = [], None

    @initialize(stage=st.integers(0, 3), first=judgements, second=judgements)
    def begin(self, stage, first, second):
        """A random walk seldom gets as far as a correction, so most runs start part of the way there."""
        steps = [
            lambda: self.label(OWNER, PLACES[0], first),
            lambda: self.label(EDITOR, PLACES[0], second),
            lambda: self.give_verdict(OWNER, "True"),
            lambda: self.submit(OWNER, None),
            lambda: self.approve(EDITOR, has_looked=False),
            lambda: self.submit(OWNER, "A typo"),
        ]
        for step in steps[: (2, 4, 5, 6)[stage]]:
            step()
            self.model.note_changes()

    @rule(claim=st.sampled_from(list(WORDINGS)))
    def reword(self, claim):
        self.owner.ok("PATCH", self.path, json={"claim": claim})
        self.model.reword(claim)

    @rule(person=people, place=st.sampled_from(PLACES), judgement=judgements)
    def label(self, person, place, judgement):
        source, index = place
        stance = judgement if judgement in ("supports", "contradicts") else None
        self.clients[person].label(self.documents[source], index, judgement != "rejects", stance=stance)
        self.model.work.labels[person, source, index] = Vote(judgement, self.model.work.wording)

    @precondition(lambda self: self.model.work.labels)
    @rule(which=st.integers(0, 5), holds=st.booleans())
    def confirm_or_clear(self, which, holds):
        labels = self.model.work.labels
        person, source, index = place = list(labels)[which % len(labels)]
        if holds:
            self.label(person, (source, index), labels[place].judgement)
        else:
            self.clients[person].ok("DELETE", f"/documents/{self.documents[source]}/labels/{index}")
            del labels[place]

    @rule(person=people, source=sources)
    def finish_or_reopen(self, person, source):
        work = self.model.work
        reopens = work.finished.pop((person, source), None) == work.wording
        self.clients[person].ok(
            "DELETE" if reopens else "POST", f"/documents/{self.documents[source]}/finish"
        )
        if not reopens:
            work.finished[person, source] = work.wording

    @rule(person=people, source=sources)
    def withdraw_or_restore(self, person, source):
        path = f"/documents/{self.documents[source]}/withdraw"
        if source in self.model.work.withdrawn:
            self.clients[person].ok("DELETE", path)
        else:
            self.clients[person].ok("POST", path, json={"reason": "Forged"})
        self.model.work.withdrawn ^= {source}

    @rule(sentence=st.sampled_from([*SENTENCES, None]), greeting=st.sampled_from([None, "Good evening."]))
    def revise(self, sentence, greeting):
        self.paragraphs = draft_with(sentence, greeting)
        self.draft = self.story.draft("\n\n".join(self.paragraphs))
        self.model.draft_says = sentence

    @precondition(lambda self: self.model.draft_says)
    @rule(takes_its_words=st.booleans())
    def tie(self, takes_its_words):
        """What saving a changed statement does."""
        if takes_its_words:
            self.model.reword(self.model.draft_says)
        self.model.tie()
        statement = {"draft_id": self.draft["id"], "sentence": self.claims_sentence()}
        body = {"claim": self.model.work.claim, "statement": statement}
        self.owner.ok("PATCH", f"{self.story.path}/claims/{self.topic}", json=body)

    @rule(person=people, rating=ratings)
    def give_verdict(self, person, rating):
        self.clients[person].ok("PUT", f"{self.path}/verdict", json={"rating": rating})
        self.model.give_verdict(person, rating)

    @rule(person=people, comment=st.sampled_from(["A wrong figure", None]))
    def submit(self, person, comment):
        assert self.review(person, "submit", comment=comment) == self.model.submit(person, comment)

    @precondition(lambda self: self.model.status == "review")
    @rule(person=people)
    def send_back(self, person):
        assert self.review(person, "return", comment="Look again") == self.model.send_back(person)

    @precondition(lambda self: self.model.returned or self.model.correction)
    @rule(person=people)
    def drop(self, person):
        assert self.review(person, "drop") == self.model.drop()

    @precondition(lambda self: self.model.submitter)
    @rule(person=st.sampled_from([EDITOR, OWNER]), has_looked=st.booleans())
    def approve(self, person, has_looked):
        revision = self.board()["revision"] if has_looked else None
        assert self.review(person, "approve", revision=revision) == self.model.approve(person, has_looked)

    def review(self, person, action, **fields):
        answer = self.clients[person].post(f"{self.path}/reviews", json={"action": action, **fields})
        assert answer.status_code in (200, 403, 409, 422), answer.text
        return answer.is_success

    @invariant()
    def agrees_with_the_model(self):
        self.model.note_changes()
        self.check_board()
        self.check_counts()
        self.check_checklist()
        if self.tag != self.model.tag():  # A report takes longer to draw than all the rest.
            self.tag = self.model.tag()
            self.check_story_report()
        self.check_editions()

    def board(self):
        return self.owner.read(f"{self.path}/evidence", scope="team")

    def check_board(self):
        model, board = self.model, self.board()
        review = board["review"]
        self.check_work(board, model.work, model.passages())
        assert self.passages(board["withdrawn"]) == model.passages(withdrawn=True)
        assert (review["status"], review["edition"] or 0) == (model.status, len(model.editions))
        assert review["changed_since_edition"] == model.changed_since_edition
        assert [self.people[name] for name in review["waiting_for"]] == model.waiting_for()
        assert review.get("correction") == model.correction

    def check_work(self, board, work, passages):
        assert board["claim"] == work.claim
        assert self.passages(board["passages"]) == passages
        assert bool(board["verdict"]) == bool(work.verdict)
        if verdict := board["verdict"]:
            assert (verdict["rating"], verdict["outdated"]) == (work.verdict.rating, not work.rating)
            assert self.people[verdict["by"]] == work.verdict.by
            assert self.people[verdict.get("confirmed_by")] == work.verdict.confirmed_by

    def passages(self, listed):
        """In the model's terms, sentence by sentence."""
        titles, found = {document: title for title, document in self.documents.items()}, {}
        for each in listed:
            title, votes = titles[each["document_id"]], {}
            for vote in each["votes"]:
                judgement = vote["stance"] or ("accepts" if vote["evidence"] else "rejects")
                votes[self.people[vote["checker"]]] = judgement, vote["outdated"]
            for sentence in each["sentences"]:
                place = title, TEXTS[title].index(sentence["text"])
                found[place] = Passage(each["stance"], each["disputed"], each["outdated"], votes)
        return found

    def check_counts(self):
        """The topic's header for one person, and the first page for the other."""
        [listed] = self.clients[EDITOR].read("/topics")["items"]
        for person, topic in (OWNER, self.owner.read(self.path)), (EDITOR, listed):
            expected = self.model.work.progress(person)
            assert {name: topic["progress"][name] for name in expected} == expected
            assert topic["waits_for_me"] == (person in self.model.waiting_for())

    def check_checklist(self):
        model, item = self.model, self.story.checklist()[self.topic]
        outdated = [passage.outdated for passage in model.passages().values()]
        assert (item["evidence"], item["outdated"]) == (outdated.count(False), outdated.count(True))
        assert item["state"] in ([model.state()] if model.state() else ["searching", "no_match", "unread"])
        verdict, statement = item.get("verdict"), item["statement"]
        assert (verdict["rating"] if verdict and not verdict["outdated"] else None) == model.work.rating
        assert (statement["sentence"], statement["change"]) == (self.claims_sentence(), model.change())

    def claims_sentence(self):
        return self.paragraphs.index(self.model.draft_says) if self.model.draft_says else None

    def check_story_report(self):
        model, report = self.model, self.owner.get(f"{self.story.path}/report?format=md").text
        self.check_quotes(report, model.passages())
        tags = re.findall(r"\\\[1: \W?([\w ]+)", report.replace("no match", "unsourced"))
        assert tags == ([model.tag()] if model.draft_says else [])

    def check_quotes(self, report, passages):
        quoted = " ".join(re.findall(r"<b>(.+?)</b>", report))
        assert {(title, index) for title, index in PLACES if TEXTS[title][index] in quoted} == set(passages)
        assert ("Checkers disagree" in report) == any(each.disputed for each in passages.values())

    def check_editions(self):
        """Reads each edition when it is new. `teardown` reads it again."""
        for number, edition in enumerate(self.model.editions[len(self.editions) :], len(self.editions) + 1):
            path, verdict = f"{self.path}/editions/{number}", edition.work.verdict
            data, report = self.owner.read(path, format="json"), self.owner.get(f"{path}?format=md").text
            signed = data["edition"]
            self.check_work(data, edition.work, edition.passages)
            self.check_quotes(report, edition.passages)
            assert self.people[signed["submitted_by"]] == edition.submitted_by
            assert self.people[signed["approved_by"]] == edition.approved_by
            assert (signed["rating"], signed["correction"]) == (verdict.rating, edition.correction)
            assert re.search(rf"Written by \W?{self.clients[verdict.by].name}\b", report)
            assert ("who also wrote the verdict" in report) == (edition.approved_by == verdict.by)
            self.editions.append(data)

    def teardown(self):
        for number, data in enumerate(self.editions, 1):
            assert self.owner.read(f"{self.path}/editions/{number}", format="json") == data


@pytest.mark.slow
@pytest.mark.long
def test_the_record_says_what_happened(system):
    chosen = settings(
        max_examples=RUNS or 8,
        stateful_step_count=18,
        derandomize=True,
        deadline=None,
        phases=[Phase.generate, Phase.shrink] if RUNS else [Phase.generate],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Newsroom(system), settings=chosen)
