"""Warnings about what is read, and long documents."""

import json
import textwrap

import pytest
from corpus.reading import census, documents

from eventlm.errors import UserError
from eventlm.extraction.ingest import summary

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

HEADLINES = "Union rejects pay offer\nBank cuts dividend\nU.S. envoy flies to Cairo\n"
GERMAN = "Die Polizei hat am Montag einen Mann festgenommen."
PARAGRAPH = "The guard locked the gate, and then he walked to the town with his dog. " * 7


@pytest.mark.parametrize("lines", [HEADLINES, HEADLINES.lower() * 50, "Bank cuts\nRain falls"])
def test_a_headline_a_line_names_the_format_for_it(tmp_path, lines):
    with pytest.warns(match=r"a\.txt is made of lines.*--format sentences"):
        documents(tmp_path / "a.txt", lines)
    [document] = documents(tmp_path / "a.txt", format="sentences")
    assert [sentence.text for sentence in document.sentences] == lines.splitlines()


@pytest.mark.parametrize("width", [30, 72])
def test_wrapped_prose_gives_no_warning(tmp_path, width):
    assert documents(tmp_path / "a.txt", "Chapter 1\n\n" + textwrap.fill(PARAGRAPH, width))


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (GERMAN, "de"),
        ("Hun gik ned til havnen for at købe fisk.", "da"),
        ("Manden sagde at han var syg.", "da"),
        ("Kumain at natulog ang bata.", "tl"),
        ("La police a arrêté un homme lundi dans le centre de la ville.", "fr"),
        ("De politie heeft maandag een man aangehouden in het centrum.", "nl"),
        (
            "警察は月曜日に市の中心部で男を逮捕した。裁判官は翌日、その男を釈放した。",
            "ja",
        ),
    ],
)
@pytest.mark.parametrize("format", ["text", "sentences"])
def test_another_language_is_named_and_left_out(tmp_path, text, language, format):
    (tmp_path / "a.txt").write_text(text)
    (tmp_path / "b.txt").write_text(PARAGRAPH)
    with pytest.warns(match=f'is not English \\(it looks like "{language}"'):
        found = documents(tmp_path, format=format)
    assert [each.drop_reason for each in found] == ["not_english", None]


@pytest.mark.parametrize("text", ["Angela Merkel visits Buenos Aires", "Juan Perez sold a villa."])
def test_english_that_is_full_of_names_is_kept(tmp_path, text):
    assert documents(tmp_path / "a.txt", text)[0].drop_reason is None


def test_a_fault_is_told_once_and_then_counted(tmp_path):
    texts = [PARAGRAPH, *[GERMAN] * 3]
    with pytest.warns() as caught:
        documents(tmp_path / "a.json", json.dumps([{"text": text} for text in texts]))
    first, last = (str(warning.message) for warning in caught)
    assert first.startswith("The document a.json:2 is not English")
    assert last == "3 of 4 documents are not English."


def test_a_corpus_that_is_mostly_not_english_is_refused(tmp_path):
    with pytest.warns(), pytest.raises(UserError, match="Most of the corpus is not English"):
        documents(tmp_path / "a.txt", GERMAN)


def test_a_long_document_is_one_in_parts_that_are_cut_between_paragraphs(tmp_path):
    text = "\n\n".join([PARAGRAPH] * 300)
    kept, counts = census(documents(tmp_path / "novel.txt", text), 20_000)
    parts = [each.document for each in kept]
    assert [part.id for part in parts] == [f"novel.txt#{n}" for n in range(1, 9)]
    assert all(len(p.text) <= 20_000 and p.text.startswith(PARAGRAPH) for p in parts)
    assert "".join(part.text for part in parts) == text
    assert {(each.first_part, each.copy_of) for each in kept} == {(0, None)}
    assert summary(counts, "") == "Kept 1 of 1 document, in 8 parts."


def test_a_long_run_of_sentences_is_cut_between_them(tmp_path):
    kept, _ = census(documents(tmp_path / "a.txt", f"{PARAGRAPH}\n" * 5, format="sentences"), 1100)
    assert [[s.number for s in each.document.sentences] for each in kept] == [[0, 1], [2, 3], [4]]


def test_real_novels_give_no_warning(third_party):
    assert [each.drop_reason for each in documents(third_party / "novels")] == [None] * 3
