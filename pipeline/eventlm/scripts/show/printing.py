"""Scripts in the terminal."""

from collections.abc import Iterator
from typing import Any

from eventlm.scripts.show.display import Script, documents, placed_steps, printable

QUOTE_CHARACTERS = 200
PARAPHRASES = 5
CUE_NAMES = {
    "word": "a word",
    "date": "a date",
    "tense": "tense",
    "telling": "the order of telling",
}


def listed(found: list[Script], size: int, quotes: int | None) -> Iterator[str]:
    """`size` is how many documents were sorted."""
    for number, script in enumerate(found, start=1):
        if quotes != 0 or "by" in script or "variants" in script:
            yield from (*described(script, quotes), "")
        else:
            yield printable(f"{number:2}. {script['title']} ({script['situation_documents']:,})")
    yield f"Of no kind: {documents(size - sum(each['situation_documents'] for each in found))}."


def longest_chain(order: list[dict[str, Any]]) -> list[int]:
    """Steps that arrows join one after another. A step's index is above those of earlier ones."""
    ending_at: dict[int, list[int]] = {}
    for edge in sorted(order, key=lambda edge: edge["before"]):
        chain = [*ending_at.get(edge["before"], [edge["before"]]), edge["after"]]
        ending_at[edge["after"]] = max(ending_at.get(edge["after"], []), chain, key=len)
    return max(ending_at.values(), key=len, default=[])


def described(script: Script, quotes: int | None) -> Iterator[str]:
    yield _heading(script)
    yield from map(printable, filter(None, [script["note"]]))
    for role in script["roles"]:
        yield "  " + printable(f"role {role['name']}: {', '.join(role['fillers'])}")
    placed = placed_steps(script)
    for n, step in enumerate(script["steps"]):
        remarks = [documents(step["documents"])]
        if befores := [str(e["before"] + 1) for e in script["order"] if e["after"] == n]:
            remarks.append(f"after {', '.join(befores)}")
        elif n not in placed and len(script["steps"]) > 1:
            remarks.append("order not settled")
        for group in script["branches"]:
            remarks += [f"or {other + 1}" for other in group if n in group and other != n]
        if step["paraphrases"]:
            remarks.append(f"also written as {', '.join(step['paraphrases'][:PARAPHRASES])}")
        yield "\n" + printable(f"{n + 1}. {step['phrase']} ({'; '.join(remarks)})")
        for quote in step["evidence"][:quotes]:
            yield "   " + printable(f"{_excerpt(quote)}[{quote['document']}]")
    for edge in script["order"]:
        counts = f"{documents(edge['documents'])} for, {edge['against']:,} against"
        yield f"\n{edge['before'] + 1} before {edge['after'] + 1}: {counts}"
        for side, key in (("for", "evidence"), ("against", "evidence_against")):
            for quote in edge[key][:quotes]:
                texts = _excerpt(quote)
                if quote["then"]["sentence"] != quote["sentence"]:
                    texts += f"before {_excerpt(quote['then'])}"
                yield "   " + printable(
                    f"{side}, by {CUE_NAMES[quote['cue']]}: {texts}[{quote['document']}]"
                )
    if "by" in script and script["steps"]:
        yield from _compared(script)


def _compared(script: Script) -> Iterator[str]:
    from tabulate import tabulate

    groups, column = script["by"]["groups"], printable(script["by"]["column"])
    large = [n for n, group in enumerate(groups) if not group["is_small"]]
    yield f"\nEach step's share of the situation's documents by {column}, in %, with 95% intervals:"
    marks = {"higher": " +", "lower": " -", None: ""}
    header = [
        "step",
        *(f"{printable(groups[n]['value'])}\n{groups[n]['documents']:,}" for n in large),
    ]
    rows = [
        [printable(f"{number}. {step['phrase']}")]
        + [
            "{:.0f} ({:.0f}-{:.0f})".format(
                *(100 * cells[n][key] for key in ("share", "low", "high"))
            )
            + marks[cells[n]["differs"]]
            for n in large
        ]
        for number, (step, cells) in enumerate(
            zip(script["steps"], script["by"]["steps"], strict=True), 1
        )
    ]
    if large:
        yield tabulate(rows, header, disable_numparse=True)
    cells = [cell for own in script["by"]["steps"] for cell in own]
    if any(cell["differs"] for cell in cells):
        yield "+ and - mark a share above or below the other groups' beyond noise."
    elif any(cell["p"] is not None for cell in cells):
        yield "No difference is beyond noise."
    else:
        yield "There are not two groups large enough to compare."
    if small := [f"{g['value']} ({g['documents']})" for g in groups if g["is_small"]]:
        yield printable(f"Too small to compare: {', '.join(small)}.")


def _heading(script: Script) -> str:
    size, wider = documents(script["documents"]), script["situation_documents"]
    size += f", {wider:,} with those like them" * (wider > script["documents"])
    return printable(f"{script['title']} ({size}; id {script['id']})")


def _excerpt(quote: dict[str, Any]) -> str:
    if not (text := quote["text"]):
        return ""
    verb = next((mark["start"] for mark in quote["marks"] if mark["role"] is None), 0)
    start = max(0, min(verb - QUOTE_CHARACTERS // 2, len(text) - QUOTE_CHARACTERS))
    end = start + QUOTE_CHARACTERS
    words = text[start:end].split(" ")
    if len(words) > 2:  # an end that was cut may be part of a word
        words = words[start > 0 : len(words) - (end < len(text))]
    return f'"{"..." * (start > 0)}{" ".join(words)}{"..." * (end < len(text))}" '
