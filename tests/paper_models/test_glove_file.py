import gzip
import io
import zipfile

import pytest

from evidesk.errors import BadInputError, TooLargeError
from evidesk.models import glove_file
from evidesk.models.glove_file import read_glove

CLEAN = 'the 0.5 -1\ncafé 0.25 2\n" 1e-1 0\n'


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return stream.getvalue()


def read(tmp_path, content):
    path = tmp_path / "vectors"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_glove(path)


SAME = {
    "clean": CLEAN,
    "mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "tabs and blank lines": CLEAN.replace(" ", "\t").replace("\n", " \n\n"),
    "word2vec header": "3 2\n" + CLEAN,
    "repeated word": CLEAN + "the 9 9",
    "word with spaces": CLEAN + ". . . 9 9\n",
    "gzip": gzip.compress(CLEAN.encode()),
    "zip from a Mac": zipped({"v/mine.txt": CLEAN, "__MACOSX/v/._mine.txt": "x"}),
    "Stanford's zip": zipped({"glove.6B.50d.txt": "a 1 1", "glove.6B.100d.txt": CLEAN}),
}


@pytest.mark.parametrize("form", SAME)
def test_reads_the_same_however_it_was_saved(tmp_path, form):
    words, vectors = read(tmp_path, SAME[form])
    assert words == ["the", "café", '"']
    assert vectors.flatten().tolist() == pytest.approx([0.5, -1, 0.25, 2, 0.1, 0], abs=1e-4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no vectors"),
        ("the,1,2\n", "line 1 is not a word and its numbers"),
        (CLEAN + "cut 1\n", "line 4 has 1 values"),
        (CLEAN + "long 1 2 3\n", "line 4 has 3 values"),
        (CLEAN + "comma 0,5 1\n", "line 4 has '0,5'"),
        (CLEAN + "odd nan 1\n", "line 4 has a value that is no number"),
        (CLEAN + "huge 1e9 1\n", "line 4 has a value that is no number"),
        pytest.param(gzip.compress(CLEAN.encode())[:-9], "can't be read", id="cut gzip"),
        pytest.param(zipped({"a.txt": CLEAN})[:-9], "can't be read", id="cut zip"),
        pytest.param(zipped({"a.txt": CLEAN, "b.txt": CLEAN}), "one text file", id="two in a zip"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(BadInputError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize("text", ["x" * 20_000, "wide" + " 1" * 301, "\n" * 11], ids=["long", "wide", "tall"])
def test_limits(tmp_path, monkeypatch, text):
    monkeypatch.setattr(glove_file, "MAX_LINES", 10)
    with pytest.raises(TooLargeError):
        read(tmp_path, text)
