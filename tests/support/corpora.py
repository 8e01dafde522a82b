"""Tiny corpora of our own words, laid out as the real ones are."""

import json

from tests.support.tiny_models import EVIDENCE, OTHER

TREES = "This house would plant more trees"
ARTICLES = {
    "Shade": 'Shade\n\nTrees cut the heat by two degrees [REF]. One mayor said "it works."[REF] It is so.\n',
    "Mérida parks": 'Parks lower noise by half. José found the same in winter. He said "odd."[REF] Go.\n',
}
PASSAGES = [
    'Trees cut the heat by two degrees [REF]. One mayor said "it works."[REF',
    "parks lower noise by half",
]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def tabs(*rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def ibm_2015(folder):
    motions = {7: (TREES, "train and test"), 8: ("Ban cars", "held-out"), 221: ("Ban bets", "train and test")}
    claims = [claim for claim, _ in motions.values()]
    listed = [(claim, title, number) for claim in claims for number, title in enumerate(ARTICLES)]
    files = {
        "motions.txt": tabs(
            ("Topic id", "Topic", "Data-set"), *((key, *row) for key, row in motions.items())
        ),
        "articles.txt": tabs(("Topic", "Title", "article Id"), *listed),
        "evidence.txt": tabs(*((claim, "a claim", text, "[STUDY]") for claim in claims for text in PASSAGES)),
    }
    files |= {f"articles/clean_{number}.txt": text for number, text in enumerate(ARTICLES.values())}
    return write(folder, {f"IBM (R) v3/{name}": text for name, text in files.items()})


def ibm_2014(folder):
    """With the published tables' fault: é was read as a Hebrew letter."""
    evidence = [
        ("trees ", "Shade", "a claim", PASSAGES[0]),
        ("trees ", "Mיrida parks", "", "Josי found the same"),
    ]
    return write(
        folder,
        {
            "ibm_CDEdata.csv": tabs(("Topic", "Article", "Claim", "CDE"), *evidence),
            "ibm_CDCdata.csv": tabs(("Topic", "Article"), ("trees ", "Q & A?"), ("no evidence ", "Shade")),
            "wiki/Shade": ARTICLES["Shade"],
            "wiki/Me'rida_parks": ARTICLES["Mérida parks"],
            "wiki/Q_and_A": "Trees cut the heat by two degrees [REF]. Ask us.",
        },
    )


def ibm_2018(folder):
    header = "topic,the concept of the topic,candidate,label\n"
    train = (
        'Plant trees,trees,"A study, ""big"" and new, agrees.",1\nPlant trees,trees,Café owners like it.,0\n'
    )
    test = (
        f"Plant trees,trees,{EVIDENCE[0]},1\nPlant trees,trees,{OTHER[0]},0\nBan cars,cars,{EVIDENCE[1]},1\n"
    )
    return write(folder, {"train.csv": header + train, "test.csv": header + test})


def ukp(folder):
    header = ("topic", "retrievedUrl", "archivedUrl", "sentenceHash", "sentence", "annotation", "set")
    for start, topic in enumerate(["city trees", "parks"]):
        judged = [(text, "Argument_for") for text in EVIDENCE[start:8:2]]
        judged += [(text, "Argument_against") for text in EVIDENCE[8 + start : 12 : 2]]
        judged += [(f'"{text}', "NoArgument") for text in OTHER[start:12:2]]
        rows = [
            (topic, f"https://example.org/{number % 2}", "", "", *row, ("train", "val", "test")[number % 3])
            for number, row in enumerate(judged)
        ]
        write(folder, {f"data/{topic.replace(' ', '_')}.tsv": tabs(header, *rows)})
    return folder


def json_lines(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def own_topic(topic_id, documents=3, claim="Cities should plant more trees"):
    """Each document has two evidence sentences and then four others."""
    return {
        "id": topic_id,
        "claim": claim,
        "documents": [
            {"sentences": [*EVIDENCE[number::18], *OTHER[number::16]], "evidence": [0, 1]}
            for number in range(documents)
        ],
    }
