import json
from uuid import uuid4

from evidesk.client import Client


def test_from_a_quote_to_a_shared_edition(stack, admin, checker):
    account = admin.create_user(f"Test editor {uuid4().hex}")
    topic = checker.create_topic("Trees cool cities", speaker="A mayor", date="2020-02").id
    checker.add_member(topic, account.name)
    document = checker.wait_for_document(checker.add_text(topic, "The trees cut the heat. It rained.").id)
    checker.label(document.id, 0, evidence=True, stance="supports", quote=(4, 22), note="Private")
    checker.label(document.id, 1, evidence=False, context=True)
    checker.change_topic(topic, claim="Trees cool towns")
    assert [(each.outdated, each.context) for each in checker.labels(document.id)] == [
        (True, False),
        (True, True),
    ]
    assert b"Private" not in checker.export(topic)
    assert b"Private" in checker.export(topic, notes=True)
    assert checker.set_verdict(topic, "True", "They do.").by == checker.me().name
    assert checker.review(topic, "submit", reviewer=account.name).status == "review"

    with Client(stack.url, account.token) as editor:
        assert editor.topic(topic).waiting_for == [account.name]
        assert [editor.comment(document.id, 0, "By how much?")] == checker.comments(document.id)
        assert editor.review(topic, "approve").edition == 1

    assert checker.withdraw(document.id, "Retracted").withdrawn == "Retracted"
    assert [checker.share_edition(topic, 1)] == checker.editions(topic)
    own, shared = (json.loads(each.edition(topic, 1, format="json")) for each in (checker, admin))
    assert (own["speaker"], own["passages"][0]["quote"]) == ("A mayor", "trees cut the heat")
    # Outside the team, a quote that is outdated or withdrawn is left out.
    assert (shared["speaker"], shared["passages"]) == ("A mayor", [])
    assert [entry.kind for entry in checker.history(topic)][-3:] == ["review", "withdrawal", "edition"]
