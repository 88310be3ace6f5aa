"""Logs, forms, tickets and recipes."""

import random

import pytest

from eventlm.extraction.parsing import parse
from eventlm.extraction.sentence import mentions_in


@pytest.fixture
def told(mentions):
    """Each verb's first mention, with its voice and status where those are not the usual."""

    def read(text):
        firsts = {}
        for m in mentions(text):
            marks = ["(passive)"] * bool(m.passive) + [f"({m.status})"] * (m.status != "asserted")
            firsts.setdefault((m.verb, m.verb_start), " ".join([str(m.event), *marks]))
        return ", ".join(firsts.values())

    return read


KINDS = {
    "no subject": [
        (
            "Drained the tank. Removed & replaced fuel filter. TIGHTENED CLAMP.",
            "someone drained tank, someone removed filter, someone replaced filter, "
            "someone tightened clamp",
        ),
        (
            "INSTALLED NEW SEAL, RAN ENGINE, FOUND NO LEAKS.",
            "someone installed seal, someone ran engine, someone found leaks (negated)",
        ),
        ("called customer, left voicemail", "someone called customer, someone left voicemail"),
        ("Reset password and emailed user", "someone reset password, someone emailed user"),
        ("10:32 - Restarted server.", "someone restarted server"),
        ("Resecured loose screw", "someone resecured screw"),
        ("Could not duplicate fault.", "someone duplicate fault (negated)"),
        ("Never received the letter.", "someone received letter (negated)"),
        ("Denies chest pain.", "someone denies pain"),
        ("On 3/4/19, re-torqued bolts.", "someone re-torqued bolts"),
        ("Removed/replaced filter.", "someone removed filter, someone replaced filter"),
        (
            "Checked tire pressure\nReplaced blades",
            "someone checked pressure, someone replaced blades",
        ),
        (
            "Unit would not start, replaced starter.",
            "unit start (negated), someone replaced starter",
        ),
        ("CHECKED OIL\nREPLACED BELT", "someone checked oil, someone replaced belt"),
        ("Armed men stormed the bank.", "men stormed bank"),
        ("Retired teacher Ann Lee, 64, won the prize.", "lee won prize"),
    ],
    "no article": [
        ("Preheat oven to 350 degrees.", "you preheat oven"),
        ("Heat oil in large pan. Add the flour.", "you heat oil, you add flour"),
        ("In a bowl, whisk eggs.", "you whisk eggs"),
        ("Technician replaced pump.", "technician replaced pump"),
        ("Oil leak at gasket.", ""),
        ("Fuel pump failure.", ""),
    ],
    "no auxiliary": [
        ("Filter replaced, tank drained.", "filter replaced (passive), tank drained (passive)"),
        ("Meter not returned.", "meter returned (passive) (negated)"),
        ("Patient transferred to hospital.", "patient transferred to hospital (passive)"),
        ("Engine failed. Customer called.", "engine failed, customer called"),
        ("Mr Lane admitted in court that it fell.", "lane admitted in court, it fell"),
    ],
    "a second order": [
        ("Lift the lid with a cloth, then stir the soup.", "you lift lid, you stir soup"),
        ("Unplug the router then press the button.", "you unplug router, you press button"),
        (
            "Open valve, drain water and close tap.",
            "you open valve, you drain water, you close tap",
        ),
        ("Remove cover; inspect belt.", "you remove cover, you inspect belt"),
    ],
    "redactions": [
        (
            "On XX/XX/XXXX I phoned XXXX XXXX. [REDACTED] closed my account.",
            "i phoned someone, someone closed account",
        ),
        ("\u2588\u2588\u2588 refused the offer on (b)(6).", "someone refused offer"),
        ("I bought a xxxx. <PERSON> took it.", "i bought something, someone took it"),
        ("I paid {$XXXX} to the bank.", "i paid to bank"),
    ],
    "a form": [
        ("Patient transferred: No.", "patient transferred (passive) (negated)"),
        ("Patient transferred: Yes.", "patient transferred (passive)"),
        ("Driver wore seatbelt - n", "driver wore seatbelt (negated)"),
        (
            "Family notified: N\nDevice returned: Unknown",
            "family notified (passive) (negated), device returned (passive) (unrealised)",
        ),
        (
            "Was the patient transferred? No. Was the device returned? Yes.",
            "patient transferred (passive) (negated), device returned (passive)",
        ),
        ("The mayor replied: no.", "mayor replied"),
    ],
    "numbers": [
        ("Employee #1 fell 20 ft from the roof.", "employee fell from roof"),
        ("The worker fell 12 ft.", "worker fell"),
        ("Driver 1 hit Vehicle No. 2.", "driver hit vehicle"),
    ],
    "a participle before an event": [
        ("Forced landing in a field.", "someone landed"),
        ("Armed robbery", "someone robbed"),
        ("The forced landing damaged the wing.", "someone landed, landing damaged wing"),
    ],
}


@pytest.mark.parametrize(("text", "expected"), [case for kind in KINDS.values() for case in kind])
def test_what_a_record_tells(told, text, expected):
    assert told(text) == expected


@pytest.mark.parametrize("recase", [str.upper, str.lower])
def test_letter_case_changes_no_event_and_no_offset(mentions, recase):
    text = (
        "The nurse reported that the alarm was silenced before the tubing was replaced on the "
        "second day of the treatment at home. Mr. Baker didn't call the FBI. He flew to London."
    )

    def places(found):
        return [(m.event, m.status, m.passive, m.verb_start, m.subject.start) for m in found]

    found = mentions(recase(text))
    assert places(found) == places(mentions(text))
    assert (found[1].subject.phrase, found[1].verb) == (recase("the alarm"), "silenced")
    assert found[-1].subject.referent == "baker"


def test_a_sentence_keeps_its_own_text_and_reads_the_same_from_stored_parses(loaded):
    text, entries = "STRAßE CLOSED. PHONED XXXX ON XX/XX/XXXX. Device returned: No.", {}

    def read():
        [sentences] = parse(loaded, [(text, False)], entries)
        return [(s.text, [(w.start, w.end, w.tag, w.dep) for w in s.words]) for s in sentences]

    first, stored = read(), dict(entries)
    assert " ".join(text for text, _ in first) == text
    assert read() == first
    assert all(entries[key] is entry for key, entry in stored.items())


def test_a_log_entry_is_a_fact_of_one_unnamed_doer(mentions):
    drained, tightened = mentions("Drained the tank. TIGHTENED CLAMP.")
    assert (drained.subject.word, drained.status, drained.tense) == (None, "asserted", "past")
    assert drained.subject.entity == tightened.subject.entity is not None
    assert (tightened.verb_start, tightened.verb_end, tightened.object.phrase) == (0, 9, "CLAMP")


def test_redactions_are_one_entity_only_if_they_are_numbered_alike(mentions):
    phoned, closed = mentions("I phoned XXXX XXXX. XXXX XXXX closed my account.")
    assert phoned.object.entity != closed.subject.entity
    assert phoned.object.phrase == "XXXX XXXX"
    hired, sued = mentions("[PERSON_1] hired [PERSON_2]. [PERSON_2] sued [PERSON_1].")
    assert hired.subject.entity == sued.object.entity != sued.subject.entity == hired.object.entity


def test_numbered_people_are_told_apart(mentions):
    fell, helped, died = mentions("Employee #1 fell. Employee #2 helped him. Employee #1 died.")
    assert fell.subject.entity == died.subject.entity == helped.object.entity
    assert helped.subject.entity != fell.subject.entity
    assert (helped.subject.phrase, helped.subject.noun) == ("Employee #2", "employee")


@pytest.mark.parametrize(
    ("text", "verb", "status"),
    [
        ("There is no record of a payment made to the landlord.", "made", "negated"),
        ("There is no record of the payment being made.", "made", "negated"),
        ("We found no evidence of any damage caused by the storm.", "caused", "negated"),
        ("The bank could not find any trace of a check sent by me.", "sent", "negated"),
        ("There was no report of an injury linked to the pump.", "linked", "negated"),
        ("There is a record of a payment made to the landlord.", "made", "asserted"),
        ("There is no sign of the man who robbed the bank.", "robbed", "asserted"),
        ("They found no fuel in the tank.", "found", "negated"),
        ("He pleaded not guilty to murder.", "pleaded", "negated"),
    ],
)
def test_an_event_that_a_noun_denies(mentions, text, verb, status):
    assert {m.status for m in mentions(text) if m.verb == verb} == {status}


def test_add_is_speech_only_with_something_said(mentions):
    assert mentions('"It is late," he added.')[-1].object.kind == "clause"
    assert mentions("He added the flour.")[-1].object.kind == "noun"


def test_half_of_a_hyphenated_verb_is_not_its_subject(mentions):
    assert all(m.subject.word != m.verb for m in mentions("Farage-said a win would be big."))


def test_what_an_inspection_confirms_is_a_fact(mentions):
    assert mentions("The meter was confirmed to show an error.")[-1].status == "asserted"


def test_a_unit_with_a_slash_is_one_word(mentions):
    assert mentions("The meter switched to mg/dl.")[0].object.word == "mg/dl"


def test_any_mix_of_these_keeps_its_offsets(loaded):
    parts = """Replaced|REMOVED|drain|filter|the pump|XXXX|[NAME]|(b)(6)|XX/XX/2019|Employee #2|&
        |/|,|;|.|: No|? Yes|re-tested|then|"|was|\u0130\u00df|meter returned|In a bowl,""".split(
        "|"
    )
    rng = random.Random(0)
    for _ in range(60):
        chosen = rng.choices([part.strip() for part in parts], k=rng.randint(1, 9))
        text = "".join(part + rng.choice(["", " ", " ", " "]) for part in chosen).strip()
        [sentences] = parse(loaded, [(text, False)], {})
        read = [s.text[word.start : word.end] for s in sentences for word in s.words]
        assert "".join(read).replace(" ", "") == text.replace(" ", "")
        for sentence in sentences:
            for mention in mentions_in(sentence):
                assert 0 <= mention.verb_start < mention.verb_end <= len(sentence.text)


def test_nor_is_it_the_object(mentions):
    assert mentions("It ground-looped on the runway.")[0].event[1:] == ("it", "runway", "on")


def test_a_request_is_not_a_fact(mentions):
    assert mentions("Please send the statement.")[0].status == "unrealised"


def test_a_redacted_date_is_no_object(mentions):
    assert [m.object.word for m in mentions("On XX/XX/2019, I received a notice.")] == ["notice"]
