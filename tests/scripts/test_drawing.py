import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventlm.scripts.show.drawing import UNPLACED, WIDEST, svg_of
from eventlm.scripts.show.typesetting import ROLE_COLOURS

SVG = "{http://www.w3.org/2000/svg}"


def script_of(verbs, order=(), branches=(), name="man", note=None):
    steps = [
        {
            "phrase": f"{name} {verb}",
            "parts": [{"text": name, "role": 0}, {"text": verb, "role": None}],
            "documents": 1200 if index == 0 else index,
            "is_seed": index == 0,
        }
        for index, verb in enumerate(verbs)
    ]
    return {
        "title": name,
        "note": note,
        "roles": [{"name": name, "fillers": [name, "suspect", "woman"]}],
        "steps": steps,
        "order": [
            {"before": before, "after": after, "documents": 3, "against": 0}
            for before, after in order
        ],
        "branches": list(branches),
    }


class Figure:
    """The parsed SVG, with each element's position on the page."""

    def __init__(self, script):
        self.root = ElementTree.fromstring(svg_of(script).encode())
        self.width, self.height = float(self.root.get("width")), float(self.root.get("height"))
        self.origins = {self.root: (0, 0)}
        for parent in self.root.iter():
            x, y = self.origins[parent]
            for child in parent:
                dx, dy = map(float, re.findall(r"-?[\d.]+", child.get("transform", "0 0")))
                self.origins[child] = (x + dx, y + dy)
        self.steps = {int(step.get("data-step")): step for step in self.all("step")}
        self.boxes = {index: self.bounds(step) for index, step in self.steps.items()}

    def all(self, name):
        return self.root.findall(f".//*[@class='{name}']")

    def bounds(self, group):
        outline = group.find(f"{SVG}rect")
        x, y = self.origins[outline]
        return x, y, x + float(outline.get("width")), y + float(outline.get("height"))

    def ends(self, arrow):
        x, y = self.origins[arrow]
        for numbers in (
            arrow.find(f"{SVG}path").get("d"),
            arrow.find(f"{SVG}polygon").get("points"),
        ):
            dx, dy = map(float, re.findall(r"-?[\d.]+", numbers)[:2])
            yield x + dx, y + dy


def words(element):
    return " ".join(text.text or "" for text in element.iter(f"{SVG}text"))


def holds(box, x, y, slack=0.2):
    return box[0] - slack <= x <= box[2] + slack and box[1] - slack <= y <= box[3] + slack


def test_a_figure_gives_counts_the_seed_the_legend_and_the_note():
    figure = Figure(script_of(["fled", "hid"], [(0, 1)], note="Only 19 documents hold this."))
    assert words(figure.steps[0]) == "man 1 fled SEED 1,200 documents"
    assert words(figure.steps[1]) == "man 1 hid 1 document"
    assert "man 1 : man, suspect, woman" in words(figure.root)
    assert "Only 19 documents hold this." in words(figure.root)


def test_time_runs_down_and_alternatives_stand_side_by_side():
    figure = Figure(script_of(["ran", "won", "lost"], [(0, 1), (0, 2)], [[1, 2]]))
    ran, won, lost = (figure.boxes[index] for index in range(3))
    assert ran[3] < won[1] == lost[1]
    (word,) = (text for text in figure.root.iter(f"{SVG}text") if text.text == "or")
    assert won[2] < figure.origins[word][0] < lost[0]


@pytest.mark.parametrize("order", [[(0, 1)], [(1, 2)], [(1, 0), (0, 2)]])
def test_alternatives_that_cannot_stand_together_name_each_other(order):
    figure = Figure(script_of(["ran", "won", "lost"], order, [[1, 2]]))
    assert not figure.all("branch")
    assert "or: man lost" in words(figure.steps[1]) and "or: man won" in words(figure.steps[2])


def test_a_step_in_no_edge_is_set_apart_and_labelled():
    (tray,) = Figure(script_of(["fled", "spoke", "hid"], [(0, 2)])).all("unplaced")
    assert words(tray) == f"{UNPLACED} man 1 spoke 1 document"


def test_a_script_of_one_step_or_none_is_drawn():
    lone, empty = Figure(script_of(["fled"])), Figure(script_of([], note="Nothing holds it."))
    assert list(lone.steps) == [0] and not lone.all("unplaced")
    assert not empty.steps and "Nothing holds it." in words(empty.root)


def test_many_unordered_successors_still_fit_a_page():
    verbs = [f"appealed against ruling {number}" for number in range(12)]
    assert Figure(script_of(verbs, [(0, step) for step in range(1, 12)])).width <= WIDEST


def test_long_text_is_cut_and_the_figure_stays_small():
    long = "W" * 5000 + " word" * 5000
    figure = Figure(script_of([long, "語" * 900], [(0, 1)], name=long, note=long))
    assert figure.width < 400 and figure.height < 600
    assert "…" in words(figure.steps[1])


def test_markup_stays_text():
    figure = Figure(script_of(["<script>&amp;"], name='"/><a>', note="]]><image href='x'/>"))
    tags = {element.tag.removeprefix(SVG) for element in figure.root.iter()}
    assert tags == {"svg", "title", "g", "rect", "text"}
    assert words(figure.steps[0]).startswith('"/><a> 1 <script>&amp;')


@settings(max_examples=25)
@given(st.text(st.characters() | st.sampled_from("\0\x0b\ud800\uffff<&\u202e\u0301 ")))
def test_any_characters_give_valid_xml(text):
    assert len(Figure(script_of([text, text], [(0, 1)], name=text, note=text)).steps) == 2


@st.composite
def scripts(draw):
    verb = st.sampled_from(["fled", "pleaded guilty", "was sentenced to many years in prison"])
    verbs = draw(st.lists(verb, min_size=2, max_size=12))
    pairs = list(combinations(range(len(verbs)), 2))
    order = draw(st.lists(st.sampled_from(pairs), unique=True, max_size=16))
    branch = st.lists(st.integers(0, len(verbs) - 1), unique=True, min_size=2, max_size=3)
    return script_of(verbs, order, draw(st.lists(branch, max_size=3)))


@given(scripts())
def test_boxes_never_overlap_and_each_arrow_joins_its_own_steps(script):
    figure = Figure(script)
    assert len(figure.all("step")) == len(figure.steps) == len(script["steps"])
    for box in figure.boxes.values():
        assert box[0] > 0 and box[1] > 0 and box[2] < figure.width and box[3] < figure.height
    for a, b in combinations(figure.boxes.values(), 2):
        assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]
    drawn = []
    for arrow in figure.all("order"):
        drawn.append({end: int(arrow.get(f"data-{end}")) for end in ("before", "after")})
        for index, point in zip(drawn[-1].values(), figure.ends(arrow), strict=True):
            assert holds(figure.boxes[index], *point, slack=3)
    assert sorted(tuple(edge.values()) for edge in drawn) == sorted(
        (edge["before"], edge["after"]) for edge in script["order"]
    )


def test_the_same_script_gives_the_same_file_and_prints_nothing(capfd):
    script = script_of(["ran", "won", "lost", "left"], [(0, 1), (0, 2), (1, 3)], [[1, 2]])
    assert svg_of(script) == svg_of(script)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(("ink", "tint"), ROLE_COLOURS)
def test_a_role_has_the_contrast_that_wcag_asks_of_text(ink, tint):
    def luminance(colour):
        red, green, blue = (((v / 255 + 0.055) / 1.055) ** 2.4 for v in bytes.fromhex(colour[1:]))
        return 0.2126 * red + 0.7152 * green + 0.0722 * blue

    assert (luminance(tint) + 0.05) / (luminance(ink) + 0.05) >= 4.5
