"""`evidesk check`, with a stand-in for the models."""

import json
import tempfile

import pytest
from typer.testing import CliRunner

from evidesk.errors import UnavailableError
from evidesk_cli.main import app
from tests.support.chat_server import answer, chat_server
from tests.support.findings import Engine

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def engine(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sources").mkdir()
    (tmp_path / "sources" / "year book.txt").write_text("The harbour was opened\x1b[2J in 1911.", "utf-16")
    (tmp_path / "right.txt").write_text("Hello. The harbour opened in 1911.")
    (tmp_path / "wrong.txt").write_text("Hello. The harbour opened in 1912.")
    return Engine(monkeypatch)


def check(*arguments, **env):
    result = CliRunner().invoke(app, ["check", *arguments], env=env, catch_exceptions=False)
    return result.exit_code, result.stdout, result.stderr


def test_it_prints_what_differs_and_keeps_nothing(tmp_path, monkeypatch):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))

    status, printed, _ = check("wrong.txt", "sources", EVIDESK_DATABASE_URL=f"sqlite:///{tmp_path}/own.db")

    assert (status, printed.splitlines()[:2]) == (
        1,
        ["DIFFERS (sentence 1, risk 95%)", "  The harbour opened in 1912."],
    )
    assert "1912: The source has" in printed
    assert "\x1b" not in printed
    assert (list(tmp_path.rglob("*.db")), list(tmp_path.rglob("evidesk-check-*"))) == ([], [])


def test_a_source_that_fails_is_named_and_the_status_says_so(tmp_path):
    (tmp_path / "harbour.txt").write_text("The harbour was opened in 1911.")
    assert check("right.txt", "harbour.txt")[0] == 0
    (tmp_path / "empty.pdf").touch()

    status, printed, notices = check("right.txt", "harbour.txt", "empty.pdf", "--json")

    assert (status, [each["finding"] for each in json.loads(printed)["items"]]) == (
        2,
        ["nothing_to_check", "agrees"],
    )
    assert "empty.pdf is empty" in notices


def test_bad_input_and_a_missing_model_end_with_their_cause(tmp_path, engine):
    def offline():
        raise UnavailableError("Could not download the model.")

    engine.before_judging = offline
    (tmp_path / "noise.bin").write_bytes(bytes(range(256)))
    for arguments, cause in [
        (["right.txt"], "at least one source"),
        (["absent.txt", "sources"], "Can't read absent.txt"),
        (["right.txt", "absent"], "no file or folder absent"),
        (["noise.bin", "sources"], "The draft could not be read"),
        (["right.txt", "sources", "--second-reader"], "EVIDESK_SECOND_READER_URL"),
        (["--sample"], "Could not download"),
    ]:
        status, printed, notices = check(*arguments)
        assert (status, printed, cause in notices) == (2, "", True), notices


def test_the_second_reader_is_asked_only_on_request():
    with chat_server() as server:
        env = {"EVIDESK_SECOND_READER_URL": server.url, "EVIDESK_SECOND_READER_MODEL": "large"}
        check("wrong.txt", "sources", **env)
        assert server.requests == []

        server.reply = lambda asked: answer("differs", (1, "1911"))
        assert (
            "The second reader points to “1911”" in check("wrong.txt", "sources", "--second-reader", **env)[1]
        )

        server.reply = lambda asked: (429, {"Retry-After": "1"}, b"")
        status, _, notices = check("wrong.txt", "sources", "--second-reader", **env)
        assert (status, "429" in notices) == (1, True)
