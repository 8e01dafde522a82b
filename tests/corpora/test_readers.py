import gzip
import json
import shutil

import pytest

from evidesk.corpora import corpus_name, files, read_pairs, read_topics, sample_topic
from evidesk.errors import BadInputError, TooLargeError
from evidesk.samples import topic_texts
from evidesk.text.segmentation import segment
from tests.support import corpora


def marked(document):
    return [document.sentences[index] for index in sorted(document.evidence)]


def test_aligned_labels_drop_markers_and_mark_what_passages_cover(tmp_path):
    topic = read_topics(corpora.ibm_2015(tmp_path))[0]
    parks, shade = topic.documents
    assert (topic.id, topic.claim, parks.title) == ("7", corpora.TREES, "Mérida parks")
    assert shade.sentences == ("Shade", *marked(shade), "It is so.")
    assert marked(shade) == ["Trees cut the heat by two degrees.", 'One mayor said "it works."']
    assert marked(parks) == ["Parks lower noise by half."]


def test_paper_labels_keep_the_stray_marker_fault(tmp_path):
    parks, _ = read_topics(corpora.ibm_2015(tmp_path), "paper")[0].documents
    assert marked(parks) == ["Parks lower noise by half.", '"[REF] Go.']


def test_topics_are_narrowed_by_split_and_id(tmp_path):
    corpus = corpora.ibm_2015(tmp_path)
    assert [(t.id, t.split) for t in read_topics(corpus)] == [("7", "test"), ("8", "dev"), ("221", "overlap")]
    assert [topic.id for topic in read_topics(corpus, split="dev")] == ["8"]
    assert [topic.id for topic in read_topics(corpus, ids=["221"])] == ["221"]
    with pytest.raises(BadInputError, match=r"dev split .* has no topic 7"):
        read_topics(corpus, split="dev", ids=["7"])


def test_2014_joins_both_tables_and_survives_their_accents(tmp_path):
    [topic] = read_topics(corpora.ibm_2014(tmp_path))
    assert [document.title for document in topic.documents] == ["Mérida parks", "Q & A?", "Shade"]
    assert marked(topic.documents[0]) == ["José found the same in winter."]


def test_2014s_paper_labels_give_a_piece_to_the_first_article_only(tmp_path):
    corpus = corpora.ibm_2014(tmp_path)
    for labels, holders in ("aligned", ["Shade"]), ("paper", ["Q & A?"]):
        documents = read_topics(corpus, labels)[0].documents
        assert [each.title for each in documents if "two degrees" in " ".join(marked(each))] == holders


def test_2018_gives_pairs_and_no_topics(tmp_path):
    corpus = corpora.ibm_2018(tmp_path)
    pairs = read_pairs(corpus)
    assert (pairs[0].claim, pairs[0].sentence) == ("Plant trees", 'A study, "big" and new, agrees.')
    assert [(pair.split, pair.evidence) for pair in pairs[:3]] == [("train", 1), ("train", 0), ("test", 1)]
    with pytest.raises(BadInputError, match="no documents"):
        read_topics(corpus)


def test_a_ukp_document_is_the_rows_of_one_url(tmp_path):
    corpus = corpora.ukp(tmp_path)
    trees, _ = read_topics(corpus)
    assert (trees.id, trees.claim) == ("city_trees", "city trees")
    assert [(len(each.sentences), each.evidence) for each in trees.documents] == [(6, {0, 1, 2})] * 2
    assert trees.documents[0].sentences[3].startswith('"The mayor')
    assert [pair.split for pair in read_pairs(corpus)[:3]] == ["train", "dev", "test"]


def test_wice_keeps_supported_claims_with_the_union_of_their_sentences(tmp_path):
    def claim(number, label, supporting):
        meta = {"id": f"dev{number}", "claim_title": "Oak"}
        page = {"evidence": list("abcd"), "supporting_sentences": supporting}
        return json.dumps({"claim": "Oaks grow.", "label": label, "meta": meta} | page)

    lines = [
        claim(1, "supported", [[0, 2], [2, 3]]),
        claim(2, "not_supported", [[1]]),
        claim(3, "supported", [[]]),
    ]
    (path := tmp_path / "claims.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    [topic] = read_topics(path)
    assert (corpus_name(path), topic.id, topic.split, topic.documents[0].evidence) == (
        "wice",
        "dev1",
        "dev",
        {0, 2, 3},
    )


def resaved(folder, change):
    for path in (path for path in folder.rglob("*") if path.is_file()):
        path.write_bytes(change(path.read_text(encoding="utf-8")))
    return folder


@pytest.mark.parametrize("build", [corpora.ibm_2015, corpora.ibm_2014, corpora.ukp, corpora.ibm_2018])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_zip_made_on_another_system_reads_like_the_folder(tmp_path, build, encoding):
    read = read_pairs if build is corpora.ibm_2018 else read_topics
    expected = read(build(tmp_path / "clean"))
    folder = resaved(
        build(tmp_path / "other"), lambda text: f"{text}\n".replace("\n", "\r\n").encode(encoding)
    )
    corpora.write(folder, {"__MACOSX/._motions.txt": "\0", "._train.csv": "\0"})
    assert read(tmp_path / shutil.make_archive(tmp_path / "download", "zip", folder)) == expected


def test_a_table_saved_again_by_a_spreadsheet_reads_the_same(tmp_path):
    expected = read_pairs(corpora.ibm_2018(tmp_path / "clean"))[:2]
    text = 'Export\n\nLabel;Topic;Candidate\n1;Plant trees;"A study, ""big"" and new, agrees."\n;;\n'
    (tmp_path / "train.csv").write_bytes(f"{text}FALSE;Plant trees;Café owners like it.".encode("cp1252"))
    assert read_pairs(tmp_path / "train.csv") == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.zip", b"PK\x03\x04 cut short", "not a whole zip"),
        ("cut.jsonl.gz", gzip.compress(b"{}" * 99)[:20], "Can't read cut.jsonl.gz"),
        ("notes.txt", b"Just words.", "not a corpus that Evidesk knows"),
        ("empty.jsonl", b"", "has no topics"),
        ("bad.jsonl", b'\n\n{"claim": ', "line 3 is not JSON"),
        ("deep.jsonl", b"[" * 100_000, "too deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInputError, match=message):
        read_topics(tmp_path / name)


def test_a_missing_article_and_a_wrong_label_are_named(tmp_path):
    next(corpora.ibm_2015(tmp_path / "2015").rglob("clean_1.txt")).unlink()
    with pytest.raises(BadInputError, match=r"articles\.txt, line 3 names clean_1\.txt"):
        read_topics(tmp_path / "2015")
    corpora.write(tmp_path, {"train.csv": "topic,candidate,label\nTrees,Yes.,maybe\n"})
    with pytest.raises(BadInputError, match="line 2: label is 'maybe'"):
        read_pairs(tmp_path / "train.csv")


@pytest.mark.parametrize(
    ("evidence", "message"),
    [("", "line 2: this topic has no evidence"), ("Ban dogs\tc\tp\n", "motions.txt has no topic 'Ban dogs'")],
)
def test_evidence_is_never_lost_silently(tmp_path, evidence, message):
    next(corpora.ibm_2015(tmp_path).rglob("evidence.txt")).write_text(evidence)
    with pytest.raises(BadInputError, match=message):
        read_topics(tmp_path)


def test_a_spreadsheets_tab_separated_file_is_unquoted(tmp_path):
    header = "topic\tretrievedUrl\tsentence\tannotation\tset\n"
    rows = 'parks\tu\t"He said ""no""\ntwice."\t"NoArgument"\ttest\nParks\tu\tYes.\tArgument_for\tval\n'
    [topic] = read_topics(corpora.write(tmp_path, {"parks.tsv": header + rows}))
    assert topic.documents[0].sentences == ('He said "no"\ntwice.', "Yes.")


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 1000)
    (tmp_path / "big.jsonl.gz").write_bytes(gzip.compress(b" " * 1001))
    with pytest.raises(TooLargeError):
        read_topics(tmp_path / "big.jsonl.gz")


def test_own_data_takes_sentences_or_text_with_quotes(tmp_path):
    documents = [
        {"title": "Z", "sentences": ["Rain fell.", "Arrivals fell 12%."], "evidence": [1]},
        {
            "text": "Fog came. “Arrivals\nrose,” he said. Yes. It was a long year.",
            "evidence": ['"arrivals rose," he said. Yes. It'],
        },
        {"sentences": ["Nothing here."], "evidence": []},
    ]
    [topic] = read_topics(
        corpora.json_lines(tmp_path / "gold.jsonl", {"claim": "Arrivals fell", "documents": documents})
    )
    assert topic.id == "1"
    assert [(document.title, marked(document)) for document in topic.documents] == [
        ("Z", ["Arrivals fell 12%."]),
        ("Document 2", ["“Arrivals rose,” he said.", "Yes."]),
        ("Document 3", []),
    ]


@pytest.mark.parametrize(
    ("document", "message"),
    [
        ({"sentences": ["A."], "evidence": [1]}, "line 1, document 1: there is no sentence 1"),
        ({"sentences": ["A."], "evidence": [-1]}, "no sentence -1"),
        ({"sentences": ["A.", "B."], "evidence": [False, True]}, "documents.0.evidence.0"),
        ({"sentences": ["A."], "evidance": [0]}, "evidence: Field required"),
        ({"text": "Fog came.", "evidence": [0]}, "as quotes"),
        ({"text": "Fog came.", "evidence": ["Rain came."]}, "doesn't hold the quote 'Rain came.'"),
        ({"text": "Fog in 2019. Rain.", "evidence": ["1"]}, "as a number"),
        ({"text": " ", "evidence": []}, "is empty"),
        ({"evidence": []}, "either `text` or `sentences`"),
    ],
)
def test_a_fault_in_own_data_is_located(tmp_path, document, message):
    with pytest.raises(BadInputError, match=message):
        read_topics(corpora.json_lines(tmp_path / "gold.jsonl", {"claim": "C", "documents": [document]}))


def test_two_topics_cannot_share_an_id(tmp_path):
    with pytest.raises(BadInputError, match="more than one topic with the id 4"):
        read_topics(corpora.json_lines(tmp_path / "gold.jsonl", corpora.own_topic(4), corpora.own_topic("4")))


def test_the_sample_is_marked_fictional_and_its_texts_give_its_sentences():
    for (title, text), document in zip(topic_texts()[1], sample_topic().documents, strict=True):
        assert title == document.title
        assert "fictional" in title
        assert tuple(text[found.start : found.end] for found in segment(text)) == document.sentences
        assert 0 < len(document.evidence) < len(document.sentences) / 2
