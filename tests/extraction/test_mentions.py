import pytest

KINDS = {
    "no object": [
        ("The volcano erupted and hundreds fled.", "volcano erupted, hundreds fled"),
        ("The bridge collapsed and two drivers died.", "bridge collapsed, drivers died"),
        ("The driver was arrested.", "driver arrested"),
        ("The striker was suspended and fined.", "striker suspended, striker fined"),
    ],
    "dates and amounts": [
        ("The envoy flew on Monday to Cairo.", "envoy flew to cairo"),
        ("The family moved in 1998 to Leeds.", "family moved to leeds"),
        ("The founder was arrested a year ago.", "founder arrested"),
        ("The mine closed last week.", "mine closed"),
        ("The studio spent $20 million on the film.", "studio spent on film"),
        ("The council paid 300 euros for the bench.", "council paid for bench"),
        ("The queen spoke to Theresa May.", "queen spoke to may"),
    ],
    "names": [
        ("Orbit Systems Inc. bought Delta Foods Ltd.", "systems bought foods"),
        ("Acme Corp. hired Carl Weber Jr. on Friday.", "acme hired weber"),
        ("North Korea threatened South Korea.", "korea threatened korea"),
        ("West Virginia sued Virginia.", "virginia sued virginia"),
    ],
    "the right subject": [
        ("Officers charged the man with stealing a car.", "officers charged man, man stealing car"),
        (
            "The court convicted the driver of killing a cyclist.",
            "court convicted driver, driver killing cyclist",
        ),
        ("Fans credited the coach with saving the club.", "fans credited coach, coach saving club"),
        (
            "The mayor called on residents to leave the town.",
            "mayor called on residents, residents leave town",
        ),
        (
            "The minister appealed to doctors to end the strike.",
            "minister appealed to doctors, doctors end strike",
        ),
        ("The mayor met with unions to end the strike.", "mayor met with unions, mayor end strike"),
    ],
    "headlines": [
        ("Union Rejects Pay Offer", "union rejects offer"),
        ("Court Blocks Merger Plan", "court blocks plan"),
        ("BANK CUTS DIVIDEND", "bank cuts dividend"),
        ("POLICE ARREST BANK ROBBER", "police arrest robber"),
        ("Council shuts library", "council shuts library"),
        ("Campaign Finance Reform", ""),
    ],
}


@pytest.mark.parametrize(("text", "expected"), [case for kind in KINDS.values() for case in kind])
def test_the_events_of_a_sentence(events, text, expected):
    assert events(text, keep_objectless=True) == expected


@pytest.mark.parametrize(
    ("text", "passives"),
    [
        ("The driver was arrested.", [True]),
        ("The driver resigned.", [False]),
        ("The striker was suspended and fined.", [True, True]),
        ("The river has risen and overflowed.", [False, False]),
        ("Driver Arrested", [True]),
    ],
)
def test_who_undergoes_an_event_with_no_object(mentions, text, passives):
    assert [(m.passive, m.object.word) for m in mentions(text)] == [(p, None) for p in passives]


@pytest.mark.parametrize(
    ("text", "subject", "obj"),
    [
        ("Orbit Systems Inc. bought Delta Foods Ltd.", "Orbit Systems Inc.", "Delta Foods Ltd."),
        (
            "The Bank of England, which acted alone, raised its main rate.",
            "The Bank of England",
            "its main rate",
        ),
    ],
)
def test_phrases_are_whole_and_as_written(mentions, text, subject, obj):
    last = mentions(text)[-1]
    assert (last.subject.phrase, last.object.phrase) == (subject, obj)


@pytest.mark.parametrize(
    ("text", "particle", "preposition"),
    [
        ("The club pulled out of the deal.", "out", "of"),
        ("The union walked away from the talks.", "away", "from"),
        ("Students protested against the law.", None, "against"),
        ("The match ended because of the rain.", None, "because"),
    ],
)
def test_prepositions_and_particles(mentions, text, particle, preposition):
    assert [(m.particle, m.preposition) for m in mentions(text)] == [(particle, preposition)]


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("The women stole the knives.", "woman steal knife"),
        ("Williams is hoping for better data.", "williams hope data"),
        ("The children were singing hymns.", "child sing hymn"),
        ("Two parties co-founded them.", "party co-found they"),
        ("The monks want to found a school.", "monk found school"),
    ],
)
def test_lemmas(mentions, text, lemmas):
    found = mentions(text)[-1]
    assert f"{found.subject.lemma} {found.lemma} {found.object.lemma}" == lemmas


@pytest.mark.parametrize(
    ("wording", "tense"),
    [
        ("had signed", "past_perfect"),
        ("had been signing", "past_perfect"),
        ("signed", "past"),
        ("did not sign", "past"),
        ("has signed", "present_perfect"),
        ("is signing", "present"),
        ("will sign", "future"),
        ("is going to sign", "future"),
        ("might sign", None),
    ],
)
def test_tense(mentions, wording, tense):
    assert mentions(f"The mayor {wording} the contract.")[-1].tense == tense


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("The thief sold the bike after he painted the frame.", [("paint", "sell")]),
        ("Before she left the town, she sold the bike.", [("sell", "leave")]),
        ("The coach resigned after losing the final.", [("lose", "resign")]),
        ("The guard locked the gate before leaving the site.", [("lock", "leave")]),
        ("Having won the race, she sold the bike.", [("win", "sell")]),
        ("She won the race and then sold the bike.", [("win", "sell")]),
        ("She sold the bike while he painted the fence.", []),
    ],
)
def test_which_of_two_predicates_came_first(mentions, text, order):
    found = mentions(text)
    at = {m.verb_start: m.lemma for m in found}
    pairs = [(m.lemma, at[m.precedes]) for m in found if m.precedes is not None]
    assert pairs + [(at[m.follows], m.lemma) for m in found if m.follows is not None] == order
