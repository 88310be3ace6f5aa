"""Measured pieces of SVG: text that wraps, and rows and columns of pieces."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from html import escape
from pathlib import Path

import matplotlib
from fontTools.afmLib import AFM
from fontTools.agl import toUnicode

from eventlm.scripts.show.display import printable

Point = tuple[float, float]

# Ink and tint. Each role also has a subscript, so nothing rests on colour alone.
ROLE_COLOURS = [
    ("#00548a", "#d9ebfa"),
    ("#963c00", "#fde4cf"),
    ("#005f46", "#d3f1e4"),
    ("#862f66", "#f7dfee"),
    ("#665400", "#f8f0bc"),
    ("#463f9e", "#e5e2fb"),
]
INK, GREY, RULE, WASH = "#1c2128", "#57606a", "#afb8c1", "#f3f5f7"
CHIP_PADDING = 4


@dataclass(frozen=True)
class Drawing:
    markup: str
    width: float
    height: float
    steps: dict[int, Point] = field(default_factory=dict)  # a group's boxes, with their sizes

    def at(self, x: float, y: float) -> str:
        return f'<g transform="translate({x:.1f} {y:.1f})">{self.markup}</g>\n'


def side_by_side(drawings: Sequence[Drawing], gap: float, centred: bool = False) -> Drawing:
    markup, x, height = "", 0.0, max(drawing.height for drawing in drawings)
    for drawing in drawings:
        markup += drawing.at(x, (height - drawing.height) / 2 if centred else 0)
        x += drawing.width + gap
    return Drawing(markup, x - gap, height)


def stacked(drawings: Iterable[Drawing], gap: float, centred: bool = False) -> Drawing:
    shown = [drawing for drawing in drawings if drawing.height]
    markup, y, width = "", 0.0, max((drawing.width for drawing in shown), default=0)
    for drawing in shown:
        markup += drawing.at((width - drawing.width) / 2 if centred else 0, y)
        y += drawing.height + gap
    return Drawing(markup, width, max(0, y - gap))


def rectangle(width: float, height: float, fill: str, more: str = "", radius: int = 6) -> str:
    return f'<rect width="{width:.1f}" height="{height:.1f}" rx="{radius}" fill="{fill}" {more}/>'


def xml_text(text: str) -> str:
    return escape(printable(text))


@cache
def _helvetica(bold: bool) -> dict[str, float]:
    """Widths in ems. Arial and Liberation Sans share them."""
    name = "Helvetica-Bold.afm" if bold else "Helvetica.afm"
    metrics = AFM(str(Path(matplotlib.get_data_path(), "fonts", "pdfcorefonts", name)))
    return {toUnicode(glyph): metrics[glyph][1] / 1000 for glyph in metrics.chars()}


def _ems(character: str, bold: bool) -> float:
    if unicodedata.combining(character):
        return 0
    guess = 1.1 if unicodedata.east_asian_width(character) in "WF" else 0.65
    return _helvetica(bold).get(character, guess)


@dataclass(frozen=True)
class Run:
    """Text in one style. With a role, it is a chip in the role's colour."""

    text: str
    size: float = 13
    colour: str = INK
    bold: bool = False
    role: int | None = None

    @property
    def text_width(self) -> float:
        return self.size * sum(_ems(character, self.bold) for character in self.text)

    @property
    def width(self) -> float:
        if self.role is None:
            return self.text_width
        return self.text_width + 2 * CHIP_PADDING + 6 * len(str(self.role + 1))

    def words(self) -> list["Run"]:
        return [replace(self, text=word) for word in printable(self.text).split()]

    def within(self, room: float) -> "Run":
        text = printable(self.text)[:200]
        run = replace(self, text=text)
        while run.width > room and text:
            text = text[:-1].rstrip()
            run = replace(self, text=f"{text}…")
        return run

    def drawn(self) -> Drawing:
        height, baseline = self.size + 5, self.size + 0.5
        chip, x, colour = "", 0, self.colour
        subscript = ""
        if self.role is not None:
            colour, tint = ROLE_COLOURS[self.role % len(ROLE_COLOURS)]
            chip, x = rectangle(self.width, height, tint, radius=4), CHIP_PADDING
            subscript = (
                f'<text x="{x + self.text_width + 1:.1f}" y="{baseline + 2.5}" font-size="9" '
                f'font-weight="bold" fill="{colour}">{self.role + 1}</text>'
            )
        # textLength holds the text to its measured room in whichever font the reader has.
        text = (
            f'<text x="{x}" y="{baseline}" font-size="{self.size}" fill="{colour}" '
            f'font-weight="{"bold" if self.bold else "normal"}" textLength="{self.text_width:.1f}" '
            f'lengthAdjust="spacingAndGlyphs">{xml_text(self.text)}</text>'
        )
        return Drawing(chip + text + subscript, self.width, height)


def paragraph(runs: Iterable[Run], room: float, most_lines: int, centred: bool = False) -> Drawing:
    """Wrapped at spaces, and cut with an ellipsis. A chip is never split."""
    space = 4
    lines: list[list[Run]] = [[]]
    for word in (word for run in runs for word in (run.words() if run.role is None else [run])):
        word, line = word.within(room), lines[-1]
        if sum(run.width + space for run in line) + word.width > room:
            if len(lines) == most_lines:
                line[-1] = replace(line[-1], text=f"{line[-1].text}…").within(line[-1].width)
                break
            lines.append([word])
        elif line and word.role is None and replace(line[-1], text=word.text) == word:
            line[-1] = replace(word, text=f"{line[-1].text} {word.text}")
        else:
            line.append(word)
    rows = [side_by_side([run.drawn() for run in line], space) for line in lines if line]
    return stacked(rows, gap=2, centred=centred)


def small_print(text: str, room: float, most_lines: int = 3, centred: bool = False) -> Drawing:
    return paragraph([Run(text, 11, GREY)], room, most_lines, centred)
