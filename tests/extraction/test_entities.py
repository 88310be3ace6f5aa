import pytest


@pytest.mark.parametrize(
    ("text", "referent"),
    [
        ("Police arrested a man. He confessed.", "man"),
        ("The woman thanked the boy. He smiled.", "boy"),
        ("The king thanked Ann Lee. She smiled.", "lee"),
        ("The lawyer called the witnesses. They refused.", "witnesses"),
        ("The farmer bought a barn. It collapsed.", "barn"),
        ("The company praised the pilot. He resigned.", "pilot"),
        ("The mayor smiled. The senator said that he resigned.", "senator"),
        ("Ann Lee and Tom Kim fed the ducks. They married.", None),
        ("The roof collapsed. She screamed.", None),
        ("The farmer bought a barn. It rained.", None),
    ],
)
def test_the_last_subjects_referent(mentions, text, referent):
    assert mentions(text)[-1].subject.referent == referent


def test_an_object_pronoun_is_not_its_own_clauses_subject(mentions):
    last = mentions("A boy entered the shop. The man greeted him.")[-1]
    assert (last.subject.referent, last.object.referent) == (None, "boy")


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("Senator Ann Lee", "Lee", True),
        ("Senator Ann Lee", "The senator", True),
        ("Ann Lee, a pilot,", "The pilot", True),
        ("The pilot, Ann Lee,", "Ms. Lee", True),
        ("Orbit Systems Inc.", "Orbit", True),
        ("The World Health Organization", "The WHO", True),
        ("A tall man", "The man", True),
        ("The man", "A man", False),
        ("The first man", "The second man", False),
        ("Mr. Lee", "Mrs. Lee", False),
        ("Ann Lee", "Tom Lee", False),
        ("North Korea", "South Korea", False),
    ],
)
def test_two_phrases_for_one_entity(mentions, first, second, is_same):
    one, other = mentions(f"{first} signed the deal. {second} left the room.")
    assert None not in (one.subject.entity, other.subject.entity)
    assert (one.subject.entity == other.subject.entity) == is_same


def test_an_entity_has_one_head_and_noun_wherever_its_name_comes(mentions):
    found = mentions("A pilot landed the plane. The pilot, Ann Lee, left the cabin. She wept.")
    assert [(m.subject.head, m.subject.noun) for m in found] == [("lee", "pilot")] * 3
