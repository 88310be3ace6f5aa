"""Narrators, speakers and instructions."""

import pytest


@pytest.mark.parametrize("who", ["I", "We", "You"])
def test_a_narrator_is_one_participant(mentions, events, who):
    text = f"{who} missed the bus.\n\nA man waved. {who} called a taxi."
    missed, waved, called = mentions(text)
    assert missed.subject.entity == called.subject.entity != waved.subject.entity
    assert events(text) == f"{who} missed bus, {who} called taxi".lower()
    assert events(text, keep_narrators=False) == ""


def test_me_is_the_narrator_and_he_is_not(mentions):
    met, helped = mentions("I met a doctor. He helped me.")
    assert helped.object.entity == met.subject.entity
    assert helped.subject.entity == met.object.entity


@pytest.mark.parametrize(
    ("text", "event"),
    [
        ('Nora Quill opened the shop. "I sold the piano," she said.', "quill sold piano"),
        ('"We lost," said Tom Reed. "I missed the goal."', "reed missed goal"),
        ('The mayor told reporters: "I signed the order."', "mayor signed order"),
        ("'I burned the letter,' whispered Mary.", "mary burned letter"),
        ('"It rained," Ann Lee said. "The roof leaked.\n\n"I sold the house."', "lee sold house"),
        ("OKAFOR: My brother left. I called a lawyer.", "okafor called lawyer"),
        ("Host: Why?\nAna Ruiz: It rained.\n\nI sold the farm.\nHost: I see.", "ruiz sold farm"),
        ("UPDATE: I sold the farm.", "i sold farm"),
    ],
)
def test_a_quoted_i_is_its_speaker(events, text, event):
    assert event in events(text, referents=True).split(", ")


def test_an_unnamed_speaker_is_not_the_narrator(mentions):
    opened, sold = mentions('I opened the door.\n\n"I sold the piano."')
    assert opened.subject.entity != sold.subject.entity
    assert sold.subject.referent is None


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (
            '"It is late," muttered the old sailor, and he closed the hatch.',
            [("sailor", "muttered", None), ("sailor", "closed", "hatch")],
        ),
        ('"Where is it?" asked the boy\'s mother.', [("mother", "asked", None)]),
        ('"No," growled the cook, lighting his pipe.', [("cook", "lighting", "pipe")]),
    ],
)
def test_a_dialogue_tags_noun_is_its_subject(mentions, text, told):
    found = [(m.subject.head, m.verb, m.object.word) for m in mentions(text)]
    assert found[-len(told) :] == told


@pytest.mark.parametrize(
    ("text", "objects"),
    [
        ("Preheat the oven. Chop the onions and fry them.", ["oven", "onions", "them"]),
        ("Season the chicken. Then press the red button.", ["chicken", "button"]),
        ("When it cools, slice the cake.", ["cake"]),
    ],
)
def test_an_imperative_has_no_subject(mentions, text, objects):
    found = [m for m in mentions(text) if m.subject.word is None]
    assert [m.object.word for m in found] == objects
    assert {(m.status, m.subject.entity) for m in found} == {("asserted", found[0].subject.entity)}


def test_an_imperatives_event_is_its_readers(events):
    assert events("Chop the onions. Do not burn the garlic.") == "you chop onions"


def test_a_quoted_order_is_not_a_fact(mentions):
    assert mentions('"Close the border," she said.')[0].status == "unrealised"
