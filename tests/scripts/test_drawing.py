import re
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eventlm.scripts.show.drawing import ROLE_COLOURS, UNPLACED, svg_of

SVG = "{http://www.w3.org/2000/svg}"


def script_of(verbs, order=(), branches=(), name="man", note=None):
    steps = [
        {
            "name": verb,
            "phrase": f"{name} {verb}",
            "parts": [{"text": name, "role": 0}, {"text": verb, "role": None}],
            "documents": 1200 if index == 0 else index,
        }
        for index, verb in enumerate(verbs)
    ]
    return {
        "title": f"{name} was chased",
        "note": note,
        "situation_documents": 2400,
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
    return " ".join(span.text for span in element.iter(f"{SVG}tspan"))


def holds(box, x, y, slack=0.2):
    return box[0] - slack <= x <= box[2] + slack and box[1] - slack <= y <= box[3] + slack


def test_a_figure_gives_its_title_shares_roles_and_note():
    figure = Figure(script_of(["fled", "hid"], [(0, 1)], note="Only 19 documents hold this."))
    assert words(figure.root).startswith("man was chased 2,400 documents")
    assert words(figure.steps[0]) == "1. man fled 50% (1,200 of 2,400)"
    assert words(figure.steps[1]) == "2. man hid <1% (1 of 2,400)"
    assert "man: man, suspect, woman" in words(figure.root)
    assert "Only 19 documents hold this." in words(figure.root)


def test_time_runs_down_and_alternatives_name_each_other():
    figure = Figure(script_of(["ran", "won", "lost"], [(0, 1), (0, 2)], [[1, 2]]))
    ran, won, lost = (figure.boxes[index] for index in range(3))
    assert ran[3] < won[1] == lost[1]
    assert words(figure.steps[1]).endswith("seldom with: lost")
    assert words(figure.steps[2]).endswith("seldom with: won")


def test_a_step_with_no_arrow_is_set_apart_and_has_no_number():
    figure = Figure(script_of(["fled", "hid", "spoke"], [(0, 1)]))
    assert f"{UNPLACED} man spoke" in words(figure.root)


def test_a_script_of_one_step_or_none_is_drawn():
    lone, empty = Figure(script_of(["fled"])), Figure(script_of([], note="Nothing holds it."))
    assert list(lone.steps) == [0] and UNPLACED not in words(lone.root)
    assert not empty.steps and "Nothing holds it." in words(empty.root)


def test_every_role_is_named_and_no_two_share_a_colour():
    roles = [{"name": f"role{n}", "fillers": ["it"]} for n in range(20)]
    figure = Figure(script_of(["fled"]) | {"roles": roles})
    spans = {span.text.strip(":,"): span.get("fill") for span in figure.root.iter(f"{SVG}tspan")}
    colours = [spans[role["name"]] for role in roles]
    assert all(colours.count(ink) == 1 for ink, _ in ROLE_COLOURS)


@pytest.mark.parametrize(
    "order", [[(0, n) for n in range(1, 12)], [(n, n + 1) for n in range(0, 12, 2)]]
)
def test_many_unordered_steps_still_fit_a_page(order):
    assert Figure(script_of([f"appealed ruling {n}" for n in range(12)], order)).width <= 850


def test_long_text_is_cut_and_the_figure_stays_small():
    long = "W" * 5000 + " word" * 5000
    figure = Figure(script_of([long, "語" * 900], [(0, 1)], name=long, note=long))
    assert figure.width < 400 and figure.height < 600
    assert "…" in words(figure.steps[1])


def test_markup_stays_text():
    figure = Figure(script_of(["<script>&amp;"], name='"/><a>', note="]]><image href='x'/>"))
    tags = {element.tag.removeprefix(SVG) for element in figure.root.iter()}
    assert tags == {"svg", "title", "g", "rect", "text", "tspan"}
    assert words(figure.steps[0]).startswith('"/><a> <script>&amp;')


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
    branch = st.lists(st.integers(0, len(verbs) - 1), unique=True, min_size=2, max_size=2)
    return script_of(verbs, order, draw(st.lists(branch, max_size=3)))


@settings(max_examples=25)
@given(scripts())
def test_boxes_never_overlap_and_each_arrow_joins_its_own_steps(script):
    figure = Figure(script)
    assert len(figure.all("step")) == len(figure.steps) == len(script["steps"])
    for box in figure.boxes.values():
        assert box[0] > 0 and box[1] > 0 and box[2] < figure.width and box[3] < figure.height
    for a, b in combinations(figure.boxes.values(), 2):
        assert a[2] < b[0] or b[2] < a[0] or a[3] < b[1] or b[3] < a[1]
    for arrow, edge in zip(figure.all("order"), script["order"], strict=True):
        for end, point in zip(("before", "after"), figure.ends(arrow), strict=True):
            assert holds(figure.boxes[edge[end]], *point, slack=3)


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
