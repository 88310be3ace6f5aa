"""A script as a standalone SVG figure.

Graphviz places empty boxes and routes the arrows. It sees no corpus text.
"""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from math import ceil, hypot
from typing import Any

from pygraphviz import AGraph

from eventlm.scripts.show.display import Script, documents, placed_steps
from eventlm.scripts.show.typesetting import (
    GREY,
    INK,
    RULE,
    WASH,
    Drawing,
    Point,
    Run,
    paragraph,
    rectangle,
    side_by_side,
    small_print,
    stacked,
    xml_text,
)

UNPLACED = "Place in time not settled by the evidence"

# Lengths are CSS pixels, which Graphviz takes for points.
MARGIN, PADDING, FRAME, OR_GAP = 12, 8, 5, 24
NARROWEST, WIDEST = 330, 600  # about one column of a paper, and two
# Whether time runs down or across, and the width of a step's text. The first that fits is drawn.
ARRANGEMENTS = [(True, 230), (True, 150), (False, 230), (False, 150), (True, 110), (False, 110)]


def svg_of(script: Script) -> str:
    """Each step is a group with the class `step` and its index in `data-step`."""
    ordered = placed_steps(script)
    groups = _groups(script, ordered)
    placed = [group for group in groups if group[0] in ordered]
    unplaced = [group for group in groups if group[0] not in ordered]
    graph = _compact_graph(script, placed) if placed else Drawing("", 0, 0)
    apart = [_group(script, group, down=len(group) < 3, room=190) for group in unplaced]
    widths = sorted(group.width for group in apart)
    two_abreast = sum(widths[-2:]) + 3 * PADDING
    width = max(NARROWEST, graph.width, *widths, min(two_abreast, 1.4 * NARROWEST))
    # A lone step has no others to be ordered against.
    if apart and len(script["steps"]) > 1:
        apart = [_tray(apart, width)]
    note = script["note"] or ("" if script["steps"] else "This script has no steps.")
    figure = stacked([graph, *apart, _legend(script, width, note)], gap=14, centred=True)
    width, height = ceil(figure.width) + 2 * MARGIN, ceil(figure.height) + 2 * MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" '
        "font-family=\"Helvetica, Arial, 'Liberation Sans', sans-serif\">\n"
        f"<title>{xml_text(script['title'])}</title>\n"
        f"{rectangle(width, height, '#fff', radius=0)}{figure.at(MARGIN, MARGIN)}</svg>\n"
    )


def _groups(script: Script, ordered: set[int]) -> list[list[int]]:
    """Every step once: alone, or with the alternatives that can stand beside it."""
    groups = [[index] for index in range(len(script["steps"]))]
    for branch in script["branches"]:
        members = sorted(set(branch))
        joined = sorted([members, *(group for group in groups if group[0] not in members)])
        if (
            all([index] in groups for index in members)
            and len({index in ordered for index in members}) == 1
            and _runs_one_way(script, joined)
        ):
            groups = joined
    return groups


def _runs_one_way(script: Script, groups: list[list[int]]) -> bool:
    """Whether no arrow would point back in time, with each group drawn at one moment."""
    node_of = {index: group[0] for group in groups for index in group}
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for edge in script["order"]:
        sorter.add(node_of[edge["after"]], node_of[edge["before"]])
    try:
        sorter.prepare()
    except CycleError:
        return False
    return True


def _label(script: Script, index: int, group: list[int], room: float) -> Drawing:
    step = script["steps"][index]
    parts = step["parts"] or [{"text": step["phrase"], "role": None}]
    phrase = [Run(part["text"], bold=part["role"] is None, role=part["role"]) for part in parts]
    caption = [Run("SEED", 11, bold=True)] if step["is_seed"] else []
    caption.append(Run(documents(step["documents"]), 11, GREY))
    # Alternatives that are drawn elsewhere are named instead.
    others = {other for branch in script["branches"] if index in branch for other in branch}
    lines = [
        paragraph(phrase, room, 4, centred=True),
        paragraph(caption, max(room, 140), 2, centred=True),
        *(
            small_print(f"or: {script['steps'][other]['phrase']}", room, 2, centred=True)
            for other in sorted(others - set(group))
        ),
    ]
    return stacked(lines, gap=1, centred=True)


def _box(step: dict[str, Any], index: int, label: Drawing, width: int, height: int) -> Drawing:
    stroke = f'stroke="{INK}" stroke-width="2"' if step["is_seed"] else f'stroke="{RULE}"'
    markup = (
        f'<g class="step" data-step="{index}"><title>{xml_text(step["phrase"])}</title>'
        + rectangle(width, height, "#fff", f'class="box" {stroke}')
        + label.at((width - label.width) / 2, (height - label.height) / 2 + 1)
        + "</g>"
    )
    return Drawing(markup, width, height)


def _group(script: Script, group: list[int], down: bool, room: float) -> Drawing:
    """One step's box, or a frame of alternatives that lies across the direction of time."""
    labels = {index: _label(script, index, group, room) for index in group}
    sizes = {
        index: (
            ceil(max(other.width for other in ([label] if down else labels.values()))) + 20,
            ceil(max(other.height for other in (labels.values() if down else [label]))) + 12,
        )
        for index, label in labels.items()
    }
    boxes = [_box(script["steps"][index], index, labels[index], *sizes[index]) for index in group]
    if len(boxes) == 1:
        return boxes[0]
    width, height = (OR_GAP, boxes[0].height) if down else (boxes[0].width, OR_GAP)
    word = Run("or", 12, bold=True).drawn()
    between = Drawing(word.at((width - word.width) / 2, (height - word.height) / 2), width, height)
    cells = [cell for box in boxes for cell in (between, box)][1:]
    inside = side_by_side(cells, 0) if down else stacked(cells, 0)
    width, height = inside.width + 2 * FRAME, inside.height + 2 * FRAME
    frame = rectangle(width, height, "#e6eaee", 'class="branch"', radius=10)
    return Drawing(frame + inside.at(FRAME, FRAME), width, height, dict(sizes))


def _compact_graph(script: Script, groups: list[list[int]]) -> Drawing:
    tried = []
    for down, room in ARRANGEMENTS:
        tried.append(_graph(script, groups, down, room))
        if tried[-1].width <= WIDEST:
            break
    return min(tried, key=lambda graph: graph.width)


def _graph(script: Script, groups: list[list[int]], down: bool, room: float) -> Drawing:
    drawings = {group[0]: _group(script, group, down, room) for group in groups}
    node_of = {index: group[0] for group in groups for index in group}
    rankdir, ranksep = ("TB", 0.4) if down else ("LR", 0.55)
    graph = AGraph(directed=True, strict=False, rankdir=rankdir, ranksep=ranksep, nodesep=0.18)
    for node, drawing in drawings.items():
        size = {"width": drawing.width / 72, "height": drawing.height / 72, "fixedsize": True}
        graph.add_node(node, shape="box", label=_ports(drawing, down), margin=0, **size)
    for number, edge in enumerate(script["order"]):
        tail, head = node_of[edge["before"]], node_of[edge["after"]]
        ports = {}
        if drawings[tail].steps:
            ports["tailport"] = f"step{edge['before']}:{'s' if down else 'e'}"
        if drawings[head].steps:
            ports["headport"] = f"step{edge['after']}:{'n' if down else 'w'}"
        graph.add_edge(tail, head, key=str(number), id=number, arrowsize=0.7, **ports)
    graph.layout("dot")

    left, bottom, right, top = map(float, graph.graph_attr["bb"].split(","))

    def point(position: str) -> Point:
        x, y = map(float, position.split(",")[-2:])
        return x - left, top - y

    markup = ""
    for node, drawing in drawings.items():
        x, y = point(graph.get_node(node).attr["pos"])
        markup += drawing.at(x - drawing.width / 2, y - drawing.height / 2)
    for routed in graph.edges():
        # "e,x,y" is the arrow's tip, and a cubic spline follows.
        tip, *spline = map(point, routed.attr["pos"].split())
        markup += _arrow(script["order"][int(routed.attr["id"])], spline, tip)
    graph.close()
    return Drawing(markup, right - left, top - bottom)


def _ports(group: Drawing, down: bool) -> str:
    """A frame as an empty Graphviz table, so that an arrow can end on one of its steps."""
    if not group.steps:
        return ""
    gap = f'<td {"width" if down else "height"}="{OR_GAP}"></td>'
    cells = [
        cell
        for index, (width, height) in group.steps.items()
        for cell in (gap, f'<td port="step{index}" width="{width}" height="{height}"></td>')
    ]
    rows = ("" if down else "</tr><tr>").join(cells[1:])
    return f'<<table border="0" cellspacing="0" cellpadding="0"><tr>{rows}</tr></table>>'


def _arrow(edge: dict[str, int], spline: Sequence[Point], tip: Point) -> str:
    start, *curve = (f"{x:.1f},{y:.1f}" for x, y in spline)
    x, y = spline[-1]
    scale = 3.2 / (hypot(tip[0] - x, tip[1] - y) or 1)
    dx, dy = (tip[1] - y) * scale, (x - tip[0]) * scale
    head = " ".join(f"{x:.1f},{y:.1f}" for x, y in (tip, (x + dx, y + dy), (x - dx, y - dy)))
    return (
        f'<g class="order" data-before="{edge["before"]}" data-after="{edge["after"]}">'
        f"<title>In this order in {documents(edge['documents'])}, "
        f"and in the other in {edge['against']:,}</title>"
        f'<path d="M{start} C{" ".join(curve)}" fill="none" stroke="{GREY}" stroke-width="1.2"/>'
        f'<polygon points="{head}" fill="{GREY}"/></g>\n'
    )


def _tray(groups: Sequence[Drawing], width: float) -> Drawing:
    """The steps with no place in the order."""
    rows: list[list[Drawing]] = [[]]
    for group in groups:
        used = sum(other.width + PADDING for other in rows[-1])
        if used and used + group.width > width - 2 * PADDING:
            rows.append([])
        rows[-1].append(group)
    heading = Run(UNPLACED, 11, GREY, bold=True).drawn()
    lines = [heading, *(side_by_side(row, PADDING, centred=True) for row in rows)]
    inside = stacked(lines, PADDING, centred=True)
    width, height = max(width, inside.width + 2 * PADDING), inside.height + 2 * PADDING
    outline = rectangle(width, height, WASH, f'stroke="{GREY}" stroke-dasharray="3 3"', radius=10)
    contents = inside.at((width - inside.width) / 2, PADDING - 1)
    return Drawing(f'<g class="unplaced">{outline}{contents}</g>', width, height)


def _legend(script: Script, width: float, note: str) -> Drawing:
    roles = []
    for number, role in enumerate(script["roles"]):
        name = Run(role["name"], 12, role=number).within(120).drawn()
        fillers = Run(f": {', '.join(role['fillers'])}" if role["fillers"] else "", 12)
        roles.append(side_by_side([name, paragraph([fillers], width - name.width - 1, 2)], 1))
    if len(roles) > 3 and 2 * max(role.width for role in roles) + MARGIN <= width:
        half = ceil(len(roles) / 2)
        left, right = stacked(roles[:half], gap=3), stacked(roles[half:], gap=3)
        roles = [side_by_side([left, right], gap=(width + MARGIN) / 2 - left.width)]
    key = "Arrows run from earlier to later. Steps that no path joins are unordered."
    sections = [
        stacked(roles, gap=3),
        small_print(key if script["order"] else "", width),
        paragraph([Run(note, 12)], width, 12),
    ]
    return replace(stacked(sections, gap=7), width=width)
