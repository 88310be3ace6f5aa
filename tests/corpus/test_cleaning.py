"""What the parser is given of logs, transcripts, forms and mail."""

import pytest
from corpus.reading import documents

from eventlm.corpus.marks import spoken_paragraphs
from eventlm.extraction.documents import passages_of

GATE, KEY = "The guard shut the gate.", "They found a key."


def plain(text):
    return [each.text for each in spoken_paragraphs(text)]


LINES = [
    ("Officers searched it in 2019.They found a key.", f"Officers searched it in 2019. {KEY}"),
    (
        "Who left?Ann did!Then (at 3).We ran;it fell.",
        "Who left? Ann did! Then (at 3). We ran; it fell.",
    ),
    (
        'He said "go".They left. It cost $4.50.Ann paid.',
        'He said "go". They left. It cost $4.50. Ann paid.',
    ),
    ("DRAINED TANK.REPLACED FILTER.THE END", "DRAINED TANK. REPLACED FILTER. THE END"),
    ("it broke.they came", "it broke. they came"),
    ("The monks opened the doors.[note 4]", "The monks opened the doors."),
    ("It shut.[4]They found a key.", f"It shut. {KEY}"),
    ("[00:02:40] Speaker 1: Uh, the guard shut the gate.", "the guard shut the gate."),
    ("The, um, guard shut uh the gate.", "The guard shut the gate."),
    *(
        (f"{opening} {GATE}", GATE)
        for opening in (
            "00:02:40",
            "(2:40)",
            "10:32 AM -",
            "2021-05-03 10:22:01",
            "2021-05-03T10:22:01Z |",
            "05/03/21:",
            "[5/3/21, 10:15:32 PM] Ann:",
            "5/3/21, 10:15 - Ann Lee:",
            "speaker 2:",
            "SPEAKER_00:",
            "Speaker 1 (00:02):",
            "Ann Lee [00:02:40]:",
            "Speaker 2  0:41",
            "Agent:",
            "OKAFOR:",
            "> >",
        )
    ),
]


@pytest.mark.parametrize(("text", "meant"), LINES)
def test_every_format_gets_the_same_cleaning(tmp_path, text, meant):
    triple = f"d|0|a|b|c|{text}"
    for format, content in {"text": text, "sentences": text, "stonybrook_tuples": triple}.items():
        [document] = documents(tmp_path / "a", content, format=format)
        assert [own.pieces[0][0] for own in passages_of(document)] == [meant], format


@pytest.mark.parametrize(
    "text",
    [
        "Ann.Lee@example.com read example.com, Amazon.Com and java.lang.Error.",
        "A Ph.D from the U.S.Army paid 3.5 million, i.e.nothing.",
        "Um Kulthum sang uh-huh at UM.",
        "A beam struck Employee #1.",
        "PATIENT TRANSFERRED: NO",
        "INJURY: NONE.",
        "THE NURSE WROTE: THE PUMP FAILED.",
        "[REDACTED] told <NAME> that XXXX and (b)(6) left.",
        "10:30 was too late.",
        ">5 mg harmed him.",
        "On May 3, Lee wrote:",
        "On Monday at 10:30 p.m., Lee wrote:",
    ],
)
def test_what_only_looks_like_a_mark_is_kept(text):
    assert plain(text) == [text]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("10:30 Drained tank\n10:45 Replaced filter", ["Drained tank", "Replaced filter"]),
        ("He left at\n10:30 Monday night.", ["He left at 10:30 Monday night."]),
        (f"00:00:01,000 --> 00:00:04,000\n{GATE}", [GATE]),
        (f"[0:01] Speaker 1: {GATE} [0:05] Speaker 2: {KEY}", [GATE, KEY]),
        (f"Police called: Yes\n{GATE}", ["Police called: Yes", GATE]),
        ("Work done: cut pipe\nPart used: a\nvalve", ["Work done: cut pipe", "Part used: a valve"]),
    ],
)
def test_each_entry_is_a_paragraph(text, meant):
    assert plain(text) == meant


@pytest.mark.parametrize(
    "header",
    [
        "On Mon, 3 May, A. wrote:",
        "On 3 May 2021, at 10:15, Ann Lee <ann@example.com>\nwrote:",
        "On May 3, Ann wrote:",
        "Ann Lee writes:",
        "-----Original Message-----\nFrom: Ann\nSent: Monday\nTo: Kim\nSubject: Lost key",
    ],
)
def test_a_quoted_reply_loses_its_header_and_marks_and_is_not_told_twice(header):
    reply = f"{GATE}\n\n{header}\n> They found\n> a key.\n>\n>> It rained.\nWe left."
    assert plain(reply) == [GATE, KEY, "It rained.", "We left."]
    assert plain(f"{KEY}\n\n{reply}") == [KEY, GATE, "It rained.", "We left."]


def test_a_transcript_in_sentences_has_its_speakers(tmp_path):
    [document] = documents(
        tmp_path / "a", "Ann: I ran.\nKim: I hid.\n[laughter]", format="sentences"
    )
    found = [(own.speaker, own.pieces[0][0]) for own in passages_of(document)]
    assert found == [("ann", "I ran."), ("kim", "I hid.")]
