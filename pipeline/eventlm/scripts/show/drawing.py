"""A script as a standalone SVG figure.

Graphviz places empty boxes and routes the arrows, and the viewer draws each line of text. So the
figure is the same whatever fonts this machine has.
"""

from collections.abc import Iterable, Iterator
from html import escape
from textwrap import wrap

from pygraphviz import AGraph

from eventlm.scripts.show.display import Script, documents, percent, printable, step_numbers

UNPLACED = "Order not settled"
# Ink and tint, for the first roles. Every role is also named, so nothing rests on colour alone.
ROLE_COLOURS = [
    ("#0b57b8", "#dceafc"),
    ("#a84000", "#fde6d2"),
    ("#006e47", "#d5f2e4"),
    ("#a82079", "#fbe1f1"),
    ("#6236c9", "#e9e3fc"),
    ("#6e5c00", "#f8f0bc"),
]
INK, GREY, RULE = "#1c2128", "#57606a", "#afb8c1"
# Lengths are CSS pixels, which Graphviz takes for points. LETTER is the room left for each.
BOX, GAP, LINE, LETTER, NARROWEST = 172, 14, 17, 6.7, 360
ABREAST, MAX_LINES = 3, 4
_BOLD = ' font-weight="bold"'

Line = list[tuple[str, str, bool]]  # words, each with its colour and whether it is bold
Piece = tuple[str, float]  # markup, and its height


def svg_of(script: Script) -> str:
    """A step has its index in `data-step`. `data-graph` is the view without title and legend."""
    boxes = [_box(script, n, number) for n, number in enumerate(step_numbers(script))]
    unplaced = [boxes[n] for n, number in enumerate(step_numbers(script)) if not number]
    graph, graph_width = _graph(script, boxes) if script["order"] else (("", 0.0), 0.0)
    width = max(NARROWEST, graph_width, min(len(unplaced), ABREAST) * (BOX + GAP) - GAP)
    heading = [_paragraph([(script["title"], INK, True)], width, size=17)]
    heading.append(_paragraph([(documents(script["situation_documents"]), GREY, False)], width))
    steps = [(_at((width - graph_width) / 2, 0, graph[0]), graph[1] + GAP)]
    if unplaced and len(boxes) > 1:
        steps.append(_paragraph([(UNPLACED, GREY, True)], width))
    for start in range(0, len(unplaced), ABREAST):
        row = unplaced[start : start + ABREAST]
        markup = "".join(_at(n * (BOX + GAP), 4, box) for n, (box, _) in enumerate(row))
        steps.append((markup, max(height for _, height in row) + GAP))
    (_, top), (_, middle) = _stacked(heading), _stacked(steps)
    markup, height = _stacked([*heading, ("", GAP), *steps, *_legend(script, width)])
    size = f'width="{width + 2 * GAP:.0f}" height="{height + 2 * GAP:.0f}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
        f'viewBox="0 0 {width + 2 * GAP:.0f} {height + 2 * GAP:.0f}" '
        f'data-graph="0 {top + GAP:.0f} {width + 2 * GAP:.0f} {middle + GAP:.0f}" '
        "font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\">\n"
        f"<title>{escape(printable(script['title']))}</title>\n"
        f'<rect {size} fill="#fff"/>{_at(GAP, GAP, markup)}</svg>\n'
    )


def _box(script: Script, index: int, number: str) -> Piece:
    step, total = script["steps"][index], script["situation_documents"]
    phrase = [(f"{number}.", GREY, False)] if number else []
    phrase += [(part["text"], _ink(part["role"]), part["role"] is None) for part in step["parts"]]
    others = [b if a == index else a for a, b in script["branches"] if index in (a, b)]
    instead = ", ".join(script["steps"][other]["name"] for other in others)
    count = f"({step['documents']:,} of {total:,})"
    share = [(percent(step["documents"], total), INK, True), (count, GREY, False)]
    texts = [_paragraph(phrase, BOX - 14), _paragraph(share, BOX - 14, size=11)]
    texts += [_paragraph([(f"seldom with: {instead}", GREY, False)], BOX - 14, size=11)] * bool(
        others
    )
    text, height = _stacked(texts)
    height += 18
    bar = f'x="8" y="{height - 11}" height="5" rx="2"'
    return (
        f'<g class="step" data-step="{index}"><title>{escape(printable(step["phrase"]))}</title>'
        f'<rect class="box" width="{BOX}" height="{height}" rx="6" fill="#fff" stroke="{RULE}"/>'
        f'<rect {bar} width="{BOX - 16}" fill="#e4e7eb"/>'
        f'<rect {bar} width="{(BOX - 16) * step["documents"] / max(total, 1):.1f}" fill="{GREY}"/>'
        f'<svg x="8" y="5" width="{BOX - 10}" height="{height}">{text}</svg></g>'  # which clips
    ), height


def _graph(script: Script, boxes: list[Piece]) -> tuple[Piece, float]:
    """Steps fill rows in their order. A step that comes after one in a row starts the next."""
    arrows = [(edge["before"], edge["after"]) for edge in script["order"]]
    rows: list[list[int]] = [[]]
    for step in sorted({step for arrow in arrows for step in arrow}):
        if len(rows[-1]) == ABREAST or any((other, step) in arrows for other in rows[-1]):
            rows.append([])
        rows[-1].append(step)
    graph = AGraph(directed=True, ranksep=0.38, nodesep=GAP / 72)
    graph.graph_attr.update(ratio="compress", size="9,999")  # inches: bend arrows to keep it narrow
    graph.node_attr.update(shape="box", label="", fixedsize=True)
    for number, row in enumerate(rows):
        for step in row:
            graph.add_node(step, width=BOX / 72, height=boxes[step][1] / 72)
        graph.add_node(f"row{number}", width=0, height=0)  # a chain of these keeps the rows apart
        graph.add_subgraph([*row, f"row{number}"], rank="same")
    graph.add_path([f"row{number}" for number in range(len(rows))])
    graph.add_edges_from(arrows, arrowsize=0.7)
    graph.layout("dot")
    left, bottom, right, top = map(float, graph.graph_attr["bb"].split(","))

    def point(position: str) -> complex:
        x, y = map(float, position.split(",")[-2:])
        return complex(x - left, top - y)

    markup = ""
    for number, (edge, arrow) in enumerate(zip(script["order"], arrows, strict=True)):
        # "e,x,y" is the arrow's tip, and a cubic spline follows.
        tip, *spline = map(point, graph.get_edge(*arrow).attr["pos"].split())
        barb = 3.4j * (tip - spline[-1]) / (abs(tip - spline[-1]) or 1)
        head = _points([tip, spline[-1] + barb, spline[-1] - barb])
        markup += (
            f'<g class="order" data-arrow="{number}"><title>In this order in '
            f"{documents(edge['documents'])}, and in the other in {edge['against']:,}</title>"
            f'<path d="M{_points(spline[:1])} C{_points(spline[1:])}" fill="none" stroke="{GREY}"/>'
            f'<polygon points="{head}" fill="{GREY}"/></g>\n'
        )
    for step in (step for row in rows for step in row):
        centre = point(graph.get_node(step).attr["pos"])
        markup += _at(centre.real - BOX / 2, centre.imag - boxes[step][1] / 2, boxes[step][0])
    graph.close()
    return (markup, top - bottom), right - left


def _legend(script: Script, width: float) -> Iterator[Piece]:
    roles = script["roles"]
    for number, role in enumerate(roles[: len(ROLE_COLOURS)]):
        words = [(f"{role['name']}:", _ink(number), True), (", ".join(role["fillers"]), INK, False)]
        yield _paragraph(words, width, size=12)
    others = ", ".join(role["name"] for role in roles[len(ROLE_COLOURS) :])
    key = "Arrows run from earlier to later. Bars give the share of documents that tell a step."
    for text in (others and f"Other roles: {others}", script["steps"] and key, script["note"]):
        yield _paragraph([(text or "", GREY, False)], width, size=12)


def _paragraph(runs: Line, width: float, size: int = 13) -> Piece:
    """Wrapped by counting letters, and cut with an ellipsis."""
    room = int(width / LETTER * 13 / size)
    lines: list[Line] = []
    for text, colour, is_bold in runs:
        for word in (piece for each in printable(text).split() for piece in wrap(each, room)):
            if not lines or sum(len(other) + 1 for other, _, _ in lines[-1]) + len(word) > room:
                lines.append([])
            lines[-1].append((word, colour, is_bold))
    if len(lines) > MAX_LINES:
        lines[MAX_LINES - 1 :] = [[("…", GREY, False)]]
    markup, height = "", LINE + size - 13
    for number, line in enumerate(lines):
        spans = " ".join(
            f'<tspan fill="{colour}"{_BOLD * is_bold}>{escape(word)}</tspan>'
            for word, colour, is_bold in line
        )
        markup += f'<text y="{number * height + size}" font-size="{size}">{spans}</text>'
    return markup, len(lines) * height


def _ink(role: int | None) -> str:
    return ROLE_COLOURS[role][0] if role is not None and role < len(ROLE_COLOURS) else INK


def _stacked(pieces: Iterable[Piece]) -> Piece:
    whole, y = "", 0.0
    for markup, height in pieces:
        whole, y = whole + _at(0, y, markup), y + height
    return whole, y


def _at(x: float, y: float, markup: str) -> str:
    return markup and f'<g transform="translate({x:.1f} {y:.1f})">{markup}</g>\n'


def _points(points: list[complex]) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
