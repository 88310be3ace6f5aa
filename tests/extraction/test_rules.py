import pytest

from eventlm.extraction import rules
from eventlm.extraction.parsing import parse
from eventlm.extraction.sentence import mentions_in

# Each rule's own example, and the event that it must give.
EXAMPLES = [
    (rules.direct_object, "Police arrested the suspect.", "police arrested suspect"),
    (rules.complement, "She became president.", "she became president"),
    (rules.complement, "He was elected mayor.", "he elected mayor"),
    (rules.relative_gap, "The book the author wrote.", "author wrote book"),
    (rules.agent, "The suspect was arrested by police.", "suspect arrested by police"),
    (rules.recipient, "She gave the museum a painting.", "she gave to museum"),
    (rules.prepositional_object, "A woman walked to the store.", "woman walked to store"),
    (rules.raised_object, "The firm allowed employees to leave.", "firm allowed employees"),
    (
        rules.through_object,
        "Police found evidence against the mayor.",
        "police found against mayor",
    ),
    (rules.nested_setting, "He taught at a school in Boston.", "he taught in boston"),
    (rules.shared_setting, "In 1990, she left school and joined the army.", "she joined in 1990"),
    (rules.relative_setting, "The town where she lived.", "she lived in town"),
    (rules.time_or_measure, "Prices rose 5 percent.", "prices rose percent"),
    (rules.infinitive, "The bomb failed to detonate.", "bomb failed to detonate"),
    (
        rules.predicate_noun_or_adjective,
        "Lee is the director of the museum.",
        "lee director of museum",
    ),
    (
        rules.predicate_noun_or_adjective,
        "She is responsible for the budget.",
        "she responsible for budget",
    ),
    (rules.shared_objects, "She wrote and directed the film", "she wrote film"),
]


@pytest.mark.parametrize(("rule", "sentence", "event"), EXAMPLES)
def test_a_rule_finds_its_own_example(loaded, rule, sentence, event):
    [[parsed]] = parse(loaded, [(sentence, True)], {})
    assert sentence in rule.__doc__
    assert event in [str(mention.event) for mention in mentions_in(parsed)]
    assert event.split()[-1] in [link.object.text for word in parsed.words for link in rule(word)]


def test_every_rule_has_an_example():
    assert set(rules.VERB_RULES) <= {rule for rule, *_ in EXAMPLES}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Thieves stole jewels and paintings.", "thieves stole jewels, thieves stole paintings"),
        ("Lee and Kim signed the treaty.", "lee signed treaty, kim signed treaty"),
        (
            "Rebels seized the town and burned the school.",
            "rebels seized town, rebels burned school",
        ),
        ("The man who robbed the bank fled the city.", "man robbed bank, man fled city"),
        ("A truck carrying explosives hit the wall.", "truck carrying explosives, truck hit wall"),
        ("The company plans to buy a factory.", "company buy factory"),
        ("Soldiers carried out the attack.", "soldiers carried attack"),
        ("Lee not only won the race but broke the record.", "lee won race, lee broke record"),
        ("Lee visited Paris, not Rome.", "lee visited paris"),
        ("Lee won no medals but Kim won gold.", "kim won gold"),
        ("Lee left the company to start a school.", "lee left company, lee start school"),
        ("Kim urged the mayor to sign the bill.", "kim urged mayor, mayor sign bill"),
    ],
)
def test_constructions(events, text, expected):
    assert events(text) == expected


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        *(
            (f"Lee {denial} win the race.", "win")
            for denial in ("did not", "didn\u2019t", "didnt", "didn`t", "didn\u00b4t")
        ),
        *(
            (f"Lee {denial} to sign the contract.", "sign")
            for denial in ("failed", "has yet", "was unwilling", "has no plans")
        ),
        ("Lee never won the race.", "won"),
        ("Nobody won the race.", "won"),
        ("Lee won no medals.", "won"),
        ("Not one senator supported the bill.", "supported"),
        ("Police prevented Lee from entering the building.", "entering"),
        ("Lee denied stealing the money.", "stealing"),
        ("Lee was acquitted of killing the guard.", "killing"),
        ("The general did not allow the soldiers to leave the base.", "leave"),
        ("Lee did not accuse Kim of stealing the money.", "stealing"),
        ("Lee left the room instead of signing the contract.", "signing"),
        ("Lee resigned rather than sign the contract.", "sign"),
        ("Lee's refusal to sign the contract angered Kim.", "sign"),
    ],
)
def test_an_event_that_is_denied_is_found_and_marked(mentions, events, text, verb):
    assert {m.status for m in mentions(text) if m.verb == verb} == {"negated"}
    assert verb not in events(text).split()


def test_a_very_long_paragraph_is_parsed_in_pieces_and_not_lost(mentions):
    assert len(mentions("Police arrested the suspect. " * 1000)) == 1000
