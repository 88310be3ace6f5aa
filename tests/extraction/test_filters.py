from collections import Counter

import pytest

from eventlm.events import NULL, Event
from eventlm.extraction.mentions import (
    MENTIONS,
    Mention,
    Origin,
    Participant,
    mention_rows,
    table_of,
)
from eventlm.prepare.conventions import Lemmas
from eventlm.prepare.filters import judge, passed
from eventlm.prepare.form import EventForm
from eventlm.tables import open_table, write_table
from eventlm.typed.readings import read_text, readings


def mention(tokens, **fields):
    verb, subject, obj, preposition = Event.from_tokens(tokens.split())
    return Mention(Participant(subject), Participant(obj), verb, preposition, **fields)


def reasons(*sentences):
    return [each.reason for each in readings(enumerate(sentences), EventForm(keep_negated=True))]


@pytest.mark.parametrize(
    ("tokens", "reason"),
    [
        ("said lee thing null", "said"),
        ("is lee mayor null", "auxiliary"),
        ("of lee museum null", "bare_preposition"),
        ("went lee home null", "common_verb"),
        ("went lee store to", None),
        ("says lee thing null", None),
        ("voted lee bill against", "other_preposition"),
        ("beat lee lee null", "subject_is_object"),
        ("met o'neill lee null", "apostrophe"),
        ("met lee them null", "pronoun"),
        ("met she lee null", None),
    ],
)
def test_the_papers_filters(tokens, reason):
    assert reasons([mention(tokens)]) == [reason]


def test_a_predicate_counts_once_a_sentence():
    first, second = mention("met lee kim null"), mention("met lee rome in")
    assert reasons([first, second], [second]) == [None, "repeated_predicate", None]
    assert reasons([first._replace(status="negated"), second]) == [None, None]


def test_a_conjunct_stays_and_is_one_no_longer_when_the_first_is_dropped():
    paintings = mention("stole lee paintings null", conjunct=True)
    rows = mention_rows(Origin(), 0, [mention("stole lee jewels null"), paintings])
    rows += mention_rows(Origin(), 1, [mention("stole lee it null"), paintings])
    kept = passed(judge(table_of(rows, MENTIONS), EventForm()), Counter())
    assert kept["conjunct"].to_pylist() == [False, True, False]
    assert kept["position"].to_pylist() == [0, 1, 0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The central bank collapsed", [(Event("collapsed", "bank", NULL), "no_object")]),
        ("The central bank raised interest rates", [(Event("raised", "bank", "rates"), None)]),
        ("She did not sign the contract.", [(Event("sign", "she", "contract"), "negated")]),
        ("She may sign the contract.", [(Event("sign", "she", "contract"), "unrealised")]),
        ("Hello.", []),
        ("", []),
    ],
)
def test_a_typed_text_says_why_an_event_would_be_left_out(loaded, text, expected):
    found = read_text(loaded, text, EventForm(keep_unrealised=False))
    assert [(each.event, each.reason) for each in found] == expected


def test_a_mention_takes_the_form_that_is_asked_for(mentions):
    last = mentions("The thieves ran. Police caught them.")[-1]
    assert readings([(0, [last])], EventForm(referents=False))[0].event == Event(
        "caught", "police", "them"
    )
    form = EventForm(referents=True, lemmas=True)
    assert readings([(0, [last])], form)[0].event == Event("catch", "police", "thief")


def test_the_table_of_lemmas_gives_a_bare_word_its_commonest_lemma_in_its_slot(mentions, tmp_path):
    text = (
        "Monks want to found a school. Boys found leaves. Girls found a cat. The train leaves Rome."
    )
    rows = mention_rows(Origin(), 0, mentions(text))
    write_table(tmp_path / "mentions.parquet", table_of(rows, MENTIONS))
    lemmas = Lemmas.from_mentions(open_table(tmp_path / "mentions.parquet", MENTIONS))
    assert (lemmas.of("leaves", "verb"), lemmas.of("leaves", "noun")) == ("leave", "leaf")
    assert lemmas.of_event(Event("found", "boys", "unseen", "in")) == (
        "find",
        "boy",
        "unseen",
        "in",
    )
