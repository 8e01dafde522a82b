import json

import pytest

from evidesk.errors import BadInputError
from evidesk.sources import NewSource
from evidesk_ingest.extract import extract
from tests.support.documents import docx, lines, pdf, read, texts

CUES = [(1, 2, "We built"), (2, 4, "40"), (4, 5, 'new "clinics".'), (65, 66, "It is a fact.")]


def clock(seconds, point="."):
    return f"00:{seconds // 60:02}:{seconds % 60:02}{point}000"


def each(write):
    return "".join(write(*cue) for cue in CUES)


def srt(*cues):
    return "".join(
        f"{n + 1}\n{clock(n, ',')} --> {clock(n + 1, ',')}\n{line}\n\n" for n, line in enumerate(cues)
    )


def spoken(content):
    extracted = read(content)
    return [(s.speaker, text) for s, text in zip(extracted.sentences, texts(extracted), strict=True)]


FORMATS = {
    "srt": each(
        lambda a, b, text: f"{a}\r\n{clock(a, ',')} --> {clock(b, ',')}\r\n{{\\an8}}<i>{text}</i>\r\n\r\n"
    ),
    "vtt": "WEBVTT\n\n"
    + each(lambda a, b, text: f"NOTE no\n\nname\n{clock(a)} --> {clock(b)} line:0\n{text}\n\n"),
    "sbv": each(lambda a, b, text: f"{clock(a)[1:]},{clock(b)[1:]}\n{text}\n\n"),
    "tsv": "start\tend\ttext\n" + each(lambda a, b, text: f"{a}000\t{b}000\t{text}\n"),
    "csv": "start,end,text\n" + each(lambda a, b, text: f"{a}000,{b}000,{json.dumps(text)}\n"),
    "printed": each(lambda a, b, text: f"[{clock(a)} --> {clock(b)}]  {text}\n"),
    "json": json.dumps({"text": "", "segments": [{"start": a, "end": b, "text": t} for a, b, t in CUES]}),
    "chunks": json.dumps({"text": "", "chunks": [{"timestamp": [a, b], "text": t} for a, b, t in CUES]}),
    "cpp": json.dumps(
        {"transcription": [{"timestamps": {"from": clock(a), "to": clock(b)}, "text": t} for a, b, t in CUES]}
    ),
}


@pytest.mark.parametrize("name", FORMATS)
def test_cues_join_into_sentences_that_keep_their_time(name):
    extracted = read(FORMATS[name])
    assert texts(extracted) == ['We built 40 new "clinics".', "It is a fact."]
    assert [sentence.seconds for sentence in extracted.sentences] == [1, 65]


def test_voices_stay_out_of_the_quote():
    vtt = """WEBVTT\n\n00:01.000 --> 00:02.000\n<v Quill, Mara>Is R&amp;D</v>\n
00:02.000 --> 00:03.000\n<v.loud Quill, Mara>growing?</v> <v ana (guest)>Look: it is."""
    assert spoken(vtt) == [("Quill, Mara", "Is R&D growing?"), ("ana (guest)", "Look: it is.")]


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Ana de Luz:", "Ana de Luz"),
        ("Quill, Mara:", "Quill, Mara"),
        (">> HOST:", "HOST"),
        ("[SPEAKER_00]:", "SPEAKER_00"),
        ("(speaker 0)", "speaker 0"),
    ],
)
def test_labels_stay_out_of_the_quote(label, name):
    found = spoken(srt(f"{label} We did not", f"{label} sign it.", "- You did."))
    assert found == [(name, "We did not sign it."), (None, "You did.")]


def test_a_colon_in_speech_names_nobody():
    assert spoken(srt("It rose.", "Remember: it fell", "in May.")) == [
        (None, "It rose."),
        (None, "Remember: it fell in May."),
    ]


def test_a_segments_speaker_is_kept():
    segments = [{"start": n, "end": n + 1, "text": " We did", "speaker": f"S{n}"} for n in range(2)]
    assert spoken(json.dumps({"segments": segments})) == [("S0", "We did"), ("S1", "We did")]


def test_rolling_captions_say_each_line_once():
    vtt = """WEBVTT\n\n00:01.000 --> 00:02.000\n \nwe<00:01.500><c> built</c>\n
00:02.000 --> 00:02.010\nwe built\n \n\n00:02.010 --> 00:03.000\nwe built\nforty hospitals\n"""
    assert texts(read(vtt)) == ["we built forty hospitals"]


def test_a_broken_row_is_named():
    with pytest.raises(BadInputError, match="Line 6"):
        read(FORMATS["tsv"] + "oops\n")


@pytest.mark.parametrize(
    ("template", "sent"),
    [
        ("{} - ", "04/03/2024, 21:02"),
        ("{} - ", "3/4/24, 9:02\u202fPM"),
        ("[{}] ", "04.03.24, 21:02:11"),
        ("{} - ", "4/3/24, 9:02 p. m."),
    ],
)
@pytest.mark.parametrize("form", ["file", "text"])
def test_chat_messages_stay_apart_with_their_writers(template, sent, form):
    messages = [
        "Messages are end-to-end encrypted.",
        "Lia: did you hear",
        "\u202a+44 7700 900123\u202c: they say: ~300~ ~30 left\nand more will",
        "Lia: <Media omitted>",
        "Lia: IMG-1.jpg (file attached)\nthe dam",
    ]
    chat = "".join(f"{template.format(sent)}{line}\n" for line in messages)
    extracted = extract(NewSource(content=chat.encode(), form=form))
    assert texts(extracted) == ["did you hear", "they say: ~30 left", "and more will", "the dam"]
    assert [s.speaker for s in extracted.sentences] == ["Lia", "+44 7700 900123", "+44 7700 900123", "Lia"]
    assert {s.sent for s in extracted.sentences} == {sent.replace("\u202f", " ")}
    assert "Struck" in extracted.sentences[1].warning


TURNS = [
    ("Mara Quill", 4, "So you knew of the leak and you"),
    ("Tom Reed", 9, "No. I never saw the report."),
    ("Mara Quill", 15, "who saw it"),
    ("Tom Reed", 18, "The clerk, I think."),
]
SAID = [
    ("Mara Quill", 4, "So you knew of the leak and you"),
    ("Tom Reed", 9, "No."),
    ("Tom Reed", 9, "I never saw the report."),
    ("Mara Quill", 15, "who saw it"),
    ("Tom Reed", 18, "The clerk, I think."),
]
STYLES = {
    "labels": "{0}: {2}\n",
    "label above": "{0}:\n{2}\n\n",
    "bold": "**{0}:** {2}\n\n",
    "tab": "{0}:\t{2}\n",
    "otter": "{0}  0:{1:02}  \n{2}\n\n",
    "rev": "{0} (00:{1:02}):\n{2}\n\n",
    "rev inline": "{0}: (00:{1:02}) {2}\n\n",
    "zoom": "[{0}] 00:00:{1:02}\n{2}\n\n",
    "zoom lines": "00:00:{1:02} {0}: {2}\n",
    "brackets": "[00:00:{1:02}] {0}: {2}\n",
    "word": "00:00:{1:02} {0}\n{2}\n",
    "old teams": "0:0:{1}.0 --> 0:0:{1}.900\n{0}\n{2}\n",
}


def as_docx(text):
    return docx("".join(f"<w:p><w:r><w:t>{line}</w:t></w:r></w:p>" for line in text.split("\n")))


def heard(extracted):
    return [(s.speaker, s.seconds, t) for s, t in zip(extracted.sentences, texts(extracted), strict=True)]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("form", ["text", "file", "docx"])
def test_each_sentence_of_a_typed_transcript_has_its_speaker_and_time(style, form):
    text = "".join(STYLES[style].format(*turn) for turn in TURNS)
    extracted = (
        read(as_docx(text.replace("**", "")))
        if form == "docx"
        else extract(NewSource(content=text.encode(), form=form))
    )
    is_timed = "{1" in STYLES[style]
    assert heard(extracted) == [(name, time if is_timed else None, words) for name, time, words in SAID]


@pytest.mark.parametrize(
    "style",
    ["0:{:02}\n{}\n", "[00:00:{:02}] {}\n", "0:{0:02}\n{0} seconds\n{1}\n", "0:{0:02}{0} seconds{1}\n"],
)
def test_copied_cues_join_and_lose_their_times(style):
    cues = [(2, "we built the pier and we did"), (5, "not borrow"), (9, "a penny")]
    text = "".join(style.format(*cue) for cue in cues)
    assert heard(read(text)) == [(None, 2, "we built the pier and we did not borrow a penny")]


@pytest.mark.parametrize("write", [srt, lambda *cues: "".join(f"0:0{n}\n{c}\n" for n, c in enumerate(cues))])
def test_endless_captions_are_never_cut_at_a_negation(write):
    found = texts(read(write("we talked " * 16 + "and we did", "not borrow money", "then came the flood")))
    assert found == ["we talked " * 16 + "and we did not borrow money", "then came the flood"]


def test_pasted_subtitles_are_read_as_subtitles():
    pasted = NewSource(content=srt("MARA QUILL: We did", "not sign it.").encode(), form="text")
    assert heard(extract(pasted)) == [("MARA QUILL", 0, "We did not sign it.")]


@pytest.mark.parametrize(
    "text",
    [
        "Note: We may be wrong.\nBreaking News: The dam held.\nNote: You can check.\n",
        "Myth: We pay more.\nFact: We pay less.\nMyth: You lose.\nFact: You gain.\n",
        "Colour: red\nSize: large\n\nColour: blue\nSize: small\n",
        "Levy: A tax on farms.\nGrant: Money that we give.\nLoan: Money that we lend.\n",
        "GENERAL TERMS. You must pay in May.\n\nLATE FEES: We may charge you.\n",
        "10:02 Police arrive.\n10:15 The road is shut.\n11:40 The fire is out.\n",
        "09:30\nThe hearing opened.\n\n09:45\nThe judge left.\n",
        "Mara Quill 2:04\nTom Reed 2:09\nIda Brandt 2:30\n",
    ],
)
def test_labels_and_times_that_are_no_transcripts_stay_in_the_text(text):
    extracted = read(text)
    assert extracted.text == text.strip()
    assert {(s.speaker, s.seconds) for s in extracted.sentences} == {(None, None)}


@pytest.mark.parametrize(
    "line", ["10:02:0{} From {} to Everyone:\n\t{}\n", "10:02:0{}\t From  {} : {}\n"], ids=["new", "old"]
)
def test_zooms_chat_names_its_writers(line):
    turns = [("Mara Quill", "We never signed."), ("Tom Reed", "Who did?"), ("Mara Quill", "The bank.")]
    extracted = read("".join(line.format(n, *turn) for n, turn in enumerate(turns)))
    assert [(s.speaker, extracted.text[s.start : s.end]) for s in extracted.sentences] == turns


def test_one_question_and_its_answer_have_speakers():
    extracted = read("Interviewer: Did you sign it?\nMara Quill: I did not.")
    assert [sentence.speaker for sentence in extracted.sentences] == ["Interviewer", "Mara Quill"]


def test_a_heading_in_a_cue_names_nobody():
    assert spoken(srt("BREAKING NEWS: The dam held.", "Note: It may not.")) == [
        (None, "BREAKING NEWS: The dam held."),
        (None, "Note: It may not."),
    ]


def test_a_turn_keeps_its_speaker_over_paragraphs_and_ends_within_one():
    text = "HOST: Did you pay?\n\nREED: We did.\n\n(APPLAUSE)\n\n"
    text += "Look: it was due. HOST: When?\n\nNote: Edited.\n"
    assert spoken(text) == [
        ("HOST", "Did you pay?"),
        ("REED", "We did."),
        (None, "(APPLAUSE)"),
        ("REED", "Look: it was due."),
        ("HOST", "When?"),
        (None, "Note: Edited."),
    ]


@pytest.mark.parametrize(
    ("asker", "answerer"),
    [
        ("MARA QUILL.", "CHAIR REED."),
        ("Q", "THE PRESIDENT:"),
        ("Senator Quill.", "Mr. Reed."),
        ("Chair:", "Tom Reed:"),
    ],
)
def test_a_hearings_pdf_names_its_speakers(asker, answerer):
    page = f"{asker} Did you pay?\n{answerer} We did.\n{asker} When?\n{answerer} In May."
    names = [asker.rstrip(".:"), answerer.rstrip(".:")] * 2
    assert spoken(pdf(lines(page))) == list(
        zip(names, ["Did you pay?", "We did.", "When?", "In May."], strict=True)
    )


def test_a_link_to_a_quote_in_a_web_transcript_skips_the_label():
    turns = ["Nora Quill: No. Did you pay the levy?", "Tom Reed: We paid all of it in May."] * 2
    extracted = read("<html><article>" + "".join(f"<p>{turn}</p>" for turn in turns))
    assert [s.anchor.text[s.anchor.start : s.anchor.end] for s in extracted.sentences] == texts(extracted)
    assert extracted.sentences[0].speaker == "Nora Quill"
