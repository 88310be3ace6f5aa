import pytest

from eventlm.errors import UserError
from eventlm.events import format_sequence
from eventlm.typed.short_forms import parse_events, read_seed_file


@pytest.mark.parametrize(
    ("typed", "tokens"),
    [
        ("people reported fire", "reported people fire _NULL_"),
        ("The fire spread to the forest.", "spread fire forest to"),
        ("the plane went down", "went plane _NULL_ down"),
        ("bomb detonated", "detonated bomb _NULL_ _NULL_"),
        ("spread fire forest to", "spread fire forest to"),
        ("reported people fire null", "reported people fire _NULL_"),
        ("\u201cLee\u00a0visited  U.S.\u201d", "visited lee u.s. _NULL_"),
        (
            "bomb killed 1,000, police came",
            "killed bomb 1,000 _NULL_ <TUP> came police _NULL_ _NULL_",
        ),
    ],
)
def test_seeds(typed, tokens):
    assert format_sequence(parse_events(typed)) == tokens


@pytest.mark.parametrize("typed", ["", "fire", "the big fire burned houses", "fire in forest"])
def test_anything_else_is_refused_with_the_pattern(typed):
    with pytest.raises(UserError, match=r"SUBJECT VERB \[PREPOSITION\] \[OBJECT\]"):
        parse_events(typed)


def test_a_bad_line_of_a_seed_file_is_named(tmp_path):
    (tmp_path / "seeds.txt").write_text("bomb detonated\n\nfire\n")
    with pytest.raises(UserError, match=r"seeds\.txt, line 3"):
        read_seed_file(tmp_path / "seeds.txt")
