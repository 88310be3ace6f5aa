"""Events as nouns, allegations, informal spelling, and marks that are no part of a sentence."""

import pytest

import eventlm
from eventlm.corpus.marks import spoken_paragraphs


@pytest.mark.parametrize(
    ("text", "event", "passive", "status"),
    [
        ("The arrest of the treasurer angered us.", "treasurer arrested", True, "asserted"),
        ("The pilot made a forced landing.", "pilot landed", False, "asserted"),
        ("The engine experienced a loss of power.", "engine lost power", False, "asserted"),
        ("The army's destruction of the bridge hurt.", "army destroyed bridge", False, "asserted"),
        ("The minister's resignation surprised us.", "minister resigned", False, "asserted"),
        ("The engine's inspection took a day.", "engine inspected", True, "asserted"),
        ("We called for the release of the men.", "men released", True, "unrealised"),
        ("They prevented the collapse of the bank.", "bank collapsed", False, "unrealised"),
        ("The pilot did not make a landing.", "pilot landed", False, "negated"),
    ],
)
def test_a_noun_gives_its_verbs_event(mentions, text, event, passive, status):
    [found] = [each for each in mentions(text) if each.source == "noun"]
    assert (str(found.event), found.passive, found.status) == (event, passive, status)


@pytest.mark.parametrize(
    "text", ["The arrest angered us.", "The government of Peru fell.", "She made a cake."]
)
def test_a_noun_needs_to_be_an_event_and_to_have_a_participant(mentions, text):
    assert [each.source for each in mentions(text)] == ["text"]


@pytest.mark.parametrize(
    ("text", "alleged"),
    [
        ("He was accused of stealing a car.", True),
        ("They accused the mayor of forging papers and stealing a car.", True),
        ("He allegedly stole a car.", True),
        ("He is suspected of stealing a car.", True),
        ("He was charged with stealing a car.", True),
        ("He was held on suspicion of stealing a car.", True),
        ("He is alleged to have stolen a car.", True),
        ("Prosecutors allege that he stole a car.", True),
        ("He was convicted of stealing a car.", False),
        ("He was in charge of washing a car.", None),
        ("He stole a car.", False),
    ],
)
def test_an_allegation_is_marked(mentions, text, alleged):
    marks = [each.alleged for each in mentions(text) if each.object.word == "car"]
    assert any(marks) == bool(alleged)
    assert marks or alleged is None


@pytest.mark.parametrize(
    "text",
    [
        "She was fined for missing a test.",
        "She was accused of missing a test.",
        "The league suspended the runner for missing a test.",
        "She apologized for missing a test.",
    ],
)
def test_what_one_is_blamed_for_comes_first(mentions, text):
    blame, *_, missing = mentions(text)
    assert (missing.verb, missing.precedes) == ("missing", blame.verb_start)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("The kids wanna sell the car.", "unrealised"),
        ("They're gonna sell the car.", "unrealised"),
        ("I gotta sell the car.", "unrealised"),
        ("He has got to sell the car.", "unrealised"),
        ("He shoulda sold the car.", "unrealised"),
        ("My sister cant sell the car.", "negated"),
        ("She stopped selling cars.", "negated"),
        ("She wont sell the car.", "negated"),
        ("I aint selling the car.", "negated"),
    ],
)
def test_status_survives_its_wording(mentions, text, status):
    assert [each.status for each in mentions(text) if each.lemma == "sell"] == [status]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("It bought the railway.[12] It grew[3][4].", "It bought the railway. It grew."),
        ("It grew.[citation needed] It fell.\u00b9\u00b2", "It grew. It fell."),
        ("It grew (Lee et al., 2010; Wu, 2012).", "It grew."),
        ("RT @desk: Police arrested #men https://t.co/ab12CD #news", "Police arrested men"),
        ("@a @b Police shut the road #news #city", "Police shut the road"),
        ("LEE: He fired. (CROSSTALK) She ran [laughs] home.", "He fired. She ran home."),
        ("[00:01:12] Q: He fired. [inaudible]", "He fired."),
        ("He called [the mayor] (a friend).", "He called [the mayor] (a friend)."),
    ],
)
def test_marks_are_left_out(text, plain):
    assert [each.text for each in spoken_paragraphs(text)] == [plain]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("If Kim wins the election, she will cut taxes.", "unrealised"),
        ("Kim did not win the election.", "negated"),
        ("Kim allegedly rigged the election.", "alleged"),
    ],
)
def test_the_api_gives_only_facts_unless_asked(text, kind):
    assert eventlm.extract(text) == []
    assert eventlm.extract(text, include=[kind])[0].object == "election"
