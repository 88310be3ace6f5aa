import json
from datetime import date

import pytest
from corpus.reading import documents
from hypothesis import given
from hypothesis import strategies as st

from eventlm.corpus import openie
from eventlm.corpus.ldc import read_nitf
from eventlm.corpus.records import Triple
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source
from eventlm.errors import UserError
from eventlm.events import Event, format_sequence, parse_sequence

SENTENCE = "The chief of police arrested a young man and walked to the station ."
# The later event comes first, as it does when a tool sorts by confidence.
TRIPLES = [
    (0.9, "The chief of police", "walked to", "the station"),
    (0.6, "The chief of police", "arrested", "a young man"),
]


def lines(template):
    return "".join(template.format(c=c, s=s, r=r, o=o, t=SENTENCE) + "\n" for c, s, r, o in TRIPLES)


REVERB = "doc\t1\t{s}\t{r}\t{o}" + "\t0" * 6 + "\t{c}\t{t}\tDT"
FILES = [
    (
        "ollie",
        "confidence\targ1\trel\targ2\tenabler\tattribution\ttext\tpattern\tdependencies\n"
        + lines("{c}\t{s}\t{r}\t{o}\tNone\tNone\t{t}\tp\td"),
    ),
    (
        "ollie",
        f"Hello .\nNo extractions found.\n\n{SENTENCE}\n"
        + lines("{c}: ({s}; {r}; {o})[attrib=Lee said]"),
    ),
    (
        "openie",
        lines(
            "{c}\t\tSimpleArgument({s},List([0, 19)))\tRelation({r},List(null))"
            "\tSpatialArgument({o},List({{11}}))\t{t}"
        ),
    ),
    ("reverb", lines(REVERB + "\tB-NP\ta\tb\tc")),
    ("stanford", lines(REVERB + "\ta\tb\tc")),
    ("stonybrook_tuples", lines("doc|0|{s}|{r}|{o}|{t}")),
    ("stonybrook_documents", f"doc|0|{SENTENCE}" + lines("|TUP|{s}|{r}|{o}").replace("\n", "")),
]


def events(output):
    rows = map(json.loads, output.splitlines())
    return [str(Event(*(row[slot] for slot in Event._fields))) for row in rows]


@pytest.mark.parametrize(("format", "content"), FILES, ids=[name for name, _ in FILES])
@pytest.mark.slow
def test_phrases_become_head_words_in_discourse_order(cli, tmp_path, format, content):
    (tmp_path / "triples").write_text("\ufeff" + content, newline="\r\n")
    output = cli("extract", tmp_path / "triples", "--format", format)
    assert events(output) == ["chief arrested man", "chief walked to station"]


def test_a_confidence_threshold_drops_and_counts(cli, tmp_path):
    (tmp_path / "triples").write_text(FILES[0][1])
    output = cli(
        "extract", tmp_path / "triples", "--format=ollie", "--min-confidence=.7", "--stats"
    )
    assert events(output) == ["chief walked to station"]
    assert json.loads(cli.captured.err)["events"]["dropped"] == {"low_confidence": 1}


def test_ollies_table_is_not_mistaken_for_documents(cli, tmp_path):
    (tmp_path / "t.tsv").write_text(FILES[0][1])
    assert "Ollie's output" in cli("extract", tmp_path / "t.tsv", fails=True)


@pytest.mark.parametrize(
    ("relation", "wording"),
    [("did not win", "did not win"), ("failed to win", "failed to win"), ("win", "did not win")],
)
def test_an_imported_negation_is_not_an_event(cli, tmp_path, relation, wording):
    (tmp_path / "t").write_text(f"d|0|Lee|{relation}|the race|Lee {wording} the race .\n")
    assert cli("extract", tmp_path / "t", "--format", "stonybrook_tuples") == ""


def test_a_malformed_line_is_named(cli, tmp_path):
    (tmp_path / "t").write_text(FILES[2][1] + "0.5\tonly two\n")
    assert "t, line 3: expected 6" in cli("extract", tmp_path / "t", "--format=openie", fails=True)


def test_ready_made_sequences_take_both_spellings(cli, tmp_path):
    (tmp_path / "t").write_text("packed truck explosives with [TUP] arrested police man null \n\n")
    output = cli("extract", tmp_path / "t", "--format", "sequences")
    assert events(output) == ["truck packed with explosives", "police arrested man"]


@pytest.mark.parametrize("confidence", ["1", "0", "1.0", "0,5", "1E-4"])
def test_ollies_confidence_may_be_a_whole_number(tmp_path, confidence):
    content = f"1: (a) Lee won races .\n{confidence}: (Lee; won; races)[enabler=If so]\n"
    [document] = documents(tmp_path / "t", content, format="ollie")
    triple = Triple("Lee", "won", "races", float(confidence.replace(",", ".")), "If so")
    assert document.sentences == ((0, "1: (a) Lee won races .", (triple,)),)


@pytest.mark.parametrize(
    ("name", "numbers"), [("stdin", "0000"), ("stdin", "1100"), ("no_doc_id", "0010")]
)
def test_a_stanford_sentence_ends_when_its_text_changes(tmp_path, name, numbers):
    rows = [("won", "Lee won"), ("took", "Lee won"), ("ran", "Lee ran"), ("hid", "Lee hid")]
    content = "".join(
        f"{name}\t{number}\tLee\t{verb}\tit" + "\t0" * 6 + f"\t1.000\t{text}\tNN\ta\tb\tc\n"
        for number, (verb, text) in zip(numbers, rows, strict=True)
    )
    [document] = documents(tmp_path / "t", content, format="stanford")
    found = [(s.number, s.text, [t.relation for t in s.triples]) for s in document.sentences]
    assert found == [
        (0, "Lee won", ["won", "took"]),
        (1, "Lee ran", ["ran"]),
        (2, "Lee hid", ["hid"]),
    ]


@pytest.mark.parametrize("format", ["openie", "ollie"])
@pytest.mark.parametrize("skipped", [None, []])
def test_openies_default_output_names_the_option_for_columns(tmp_path, format, skipped):
    content = "Lee won the race.\n0.93 (Lee; won; the race)\n\n"
    with pytest.raises(UserError, match="their own option --format column"):
        documents(tmp_path / "t", content, skipped, format=format)


def openie_triples(line):
    return max(1, line.split("\t")[4].count("Argument("))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "format", "count"),
    [
        ("ollie-tabbed.tsv", "ollie", lambda line: not line.startswith("confidence")),
        ("openie4.tsv", "openie", openie_triples),
        ("openie5.tsv", "openie", openie_triples),
        ("reverb.tsv", "reverb", lambda line: 1),
    ],
)
def test_every_real_triple_is_kept_or_dropped_by_reason(cli, third_party, name, format, count):
    path = third_party / "openie" / name
    kept = events(cli("extract", path, "--format", format, "--stats"))
    counts = json.loads(cli.captured.err)["events"]
    total = sum(map(count, path.read_text(encoding="utf-8").splitlines()))
    assert len(kept) == counts["kept"] > total / 4
    assert counts["kept"] + sum(counts["dropped"].values()) == counts["extracted"] == total


def test_every_real_document_is_kept_or_dropped_by_reason(cli, third_party):
    cli("extract", third_party / "ldc" / "gigaword.sgml", "--stats")
    counts = json.loads(cli.captured.err)
    assert counts["documents"] == {"read": 1, "kept": 0, "dropped": {"not_a_story": 1}}
    # The LDC's sample article is lorem ipsum.
    assert "not English" in cli("extract", third_party / "ldc" / "nitf.xml", fails=True)


def test_an_nyt_article_keeps_its_date_and_desk(third_party):
    with (third_party / "ldc" / "nitf.xml").open("rb") as file:
        source = Source("a", "a", ".xml", file, "utf-8")
        [article] = read_nitf(source, ReaderSettings(path="a"))
    assert article.text.startswith("Lorem ipsum") and article.metadata["desk"].endswith("Desk")
    assert 1987 <= date.fromisoformat(article.metadata["date"]).year <= 2007


phrases = st.text("ab (),;'", max_size=12).map("x{}y".format)
words = st.text("abé-.1", min_size=1, max_size=5)


@given(phrases, phrases, st.lists(phrases, min_size=1, max_size=3))
def test_openie_phrases_survive_any_punctuation(subject, relation, objects):
    later = "; ".join(f"SimpleArgument({each},List([0, 1)))" for each in objects)
    line = (
        f"1\t\tSimpleArgument({subject},List(null))\tRelation({relation},List({{1}}))\t{later}\ts"
    )
    assert openie.parse_openie(line)[0].triples == [Triple(subject, relation, o) for o in objects]


@given(st.lists(st.lists(st.tuples(phrases, phrases, phrases), max_size=3), min_size=1, max_size=3))
def test_a_stonybrook_document_reads_back(sentences):
    line = "|SENT|".join(
        "|TUP|".join([f"d|{number}|a | b", *map("|".join, triples)])
        for number, triples in enumerate(sentences)
    )
    rows = openie.parse_stonybrook_document(line)
    assert [[triple[:3] for triple in row.triples] for row in rows] == sentences


@given(st.lists(st.builds(Event, words, words, words, st.sampled_from([None, "to"])), min_size=1))
def test_the_token_form_reads_back(sequence):
    assert parse_sequence(format_sequence(sequence)) == sequence
