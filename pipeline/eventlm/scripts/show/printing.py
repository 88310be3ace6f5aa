"""Scripts in the terminal. `quotes` is how many the user asked for, if they did."""

from collections.abc import Iterator
from shutil import get_terminal_size
from typing import Any

from tabulate import tabulate

from eventlm.scripts.show import display
from eventlm.scripts.show.display import Script, documents, outline, percent, printable

QUOTE_CHARACTERS = 200
LISTED, QUOTED_ARROWS = 20, 5  # without --quotes, which lifts both limits


def listed(found: list[Script], size: int, quotes: int | None) -> Iterator[str]:
    """`size` is how many documents were sorted."""
    shown, width = found[: LISTED if quotes is None else None], get_terminal_size((100, 24)).columns
    is_long = bool(quotes) or any("by" in script or "variants" in script for script in found)
    if found and not is_long:
        yield "    documents  kind: its main steps, where > means then"
    for number, script in enumerate(shown, start=1):
        count = script["situation_documents"]
        head = f"{number:2}. {count:5,} {percent(count, size):>3}  {printable(script['title'])}"
        lines = [f"{head}: {outline(script, most)}" for most in range(display.OUTLINED, 1, -1)]
        fitting = (line for line in lines if len(line) <= width and script["steps"])
        yield from (*described(script, quotes), "") if is_long else [next(fitting, head)]
    if rest := [script["situation_documents"] for script in found[len(shown) :]]:
        yield f"Smaller kinds: {len(rest)}, with {documents(sum(rest))}. `--quotes 0` lists them."
    none = size - sum(script["situation_documents"] for script in found)
    advice = "`eventlm scripts 1` opens the first kind." if found else "Try a seed."
    yield f"Of no kind: {none:,} of {size:,} ({percent(none, size)}). {advice}"


def described(script: Script, quotes: int | None) -> Iterator[str]:
    total, numbers = script["situation_documents"], display.step_numbers(script)
    each = int("by" not in script and "variants" not in script) if quotes is None else quotes
    yield printable(f"{script['title']} ({documents(total)}; id {script['id']})")
    yield from map(printable, filter(None, [script["note"]]))
    for role in script["roles"]:
        yield "  " + printable(f"role {role['name']}: {', '.join(role['fillers'])}")
    for n, (number, step) in enumerate(zip(numbers, script["steps"], strict=True)):
        if not number and len(numbers) > 1 and all(numbers[:n]):
            yield "\nOrder not settled:"
        remarks = [f"{percent(step['documents'], total)}, {documents(step['documents'])}"]
        if befores := [numbers[e["before"]] for e in script["order"] if e["after"] == n]:
            remarks.append(f"after {', '.join(befores)}")
        for pair in (pair for pair in script["branches"] if n in pair):
            remarks += [f"seldom with {script['steps'][o]['name']}" for o in pair if o != n]
        if verbs := step["paraphrases"][: display.PARAPHRASES]:
            remarks.append(f"also written as {', '.join(verbs)}")
        # A script file's steps have the user's own names.
        name = f"{step['name']}: " * script["id"].lower().endswith(display.FILE_SUFFIXES)
        line = f"{number}{'.' if number else '-'} {name}{step['phrase']} ({'; '.join(remarks)})"
        yield "\n" * (each > 0 or n == 0) + printable(line)
        for quote in step["evidence"][:each]:
            yield "   " + printable(f"{_excerpt(quote)}[{quote['document']}]")
    if quotes is not None or (each and len(script["order"]) <= QUOTED_ARROWS):
        yield from _arrows(script, each)
    elif each:
        yield "\n`--quotes 1` adds the counts and the sentences behind each “after”."
    if "variants" in script:
        yield from _variants(script)
    if "by" in script and script["steps"]:
        yield from _compared(script)


def _arrows(script: Script, quotes: int) -> Iterator[str]:
    for edge in script["order"]:
        counts = f"{documents(edge['documents'])} for, {edge['against']:,} against"
        yield "\n" * (quotes > 0) + f"{edge['before'] + 1} before {edge['after'] + 1}: {counts}"
        for side, key in (("for", "evidence"), ("against", "evidence_against")):
            for quote in edge[key][:quotes]:
                texts, cue = _excerpt(quote), display.CUES[quote["cue"]]
                if quote["then"]["sentence"] != quote["sentence"]:
                    texts += f"before {_excerpt(quote['then'])}"
                yield "   " + printable(f"{side}, by {cue}: {texts}[{quote['document']}]")


def _variants(script: Script) -> Iterator[str]:
    variants, names = script["variants"], [step["name"] for step in script["steps"]]
    yield f"\nThe commonest of {variants['distinct']:,} paths, with their documents:"
    for path in variants["paths"]:
        steps = " > ".join(names[n] for n in path["steps"]) or "(none of the steps)"
        share = percent(path["documents"], script["situation_documents"])
        yield f"{path['documents']:6,} {share:>4}  " + printable(f"{steps} [{path['examples'][0]}]")
    yield from ["\nThe documents that depart most:"] * bool(variants["departures"])
    for each in variants["departures"]:
        faults = [f"no “{names[n]}”" for n in each["missing"]]
        faults += [f"“{names[a]}” before “{names[b]}”" for a, b in each["reversed"]]
        yield "  " + printable(f"[{each['document']}] {', '.join(faults)}")


def _compared(script: Script) -> Iterator[str]:
    groups, column = script["by"]["groups"], printable(script["by"]["column"])
    large = [n for n, group in enumerate(groups) if not group["is_small"]]
    yield f"\nThe share of each group's documents that tell a step, by {column} (%, 95% interval):"
    marks = {"higher": " +", "lower": " -", None: ""}
    header = [
        f"{printable(groups[n]['value'])}\n{documents(groups[n]['documents'])}" for n in large
    ]
    rows = [
        [printable(step["phrase"])]
        + [
            "{} ({}-{})".format(*(int(100 * cells[n][k] + 0.5) for k in ("share", "low", "high")))
            + marks[cells[n]["differs"]]
            for n in large
        ]
        for step, cells in zip(script["steps"], script["by"]["steps"], strict=True)
        if groups[0]["value"] != f"with {step['name']}"  # which is all of one group
    ]
    if large:
        yield tabulate(rows, ["step", *header], disable_numparse=True)
    cells = [cell for own in script["by"]["steps"] for cell in own]
    if any(cell["differs"] for cell in cells):
        yield "+ and - mark a share above or below the other groups' beyond noise."
    elif any(cell["p"] is not None for cell in cells):
        yield "No difference is beyond noise."
    else:
        yield "There are not two groups large enough to compare."
    if small := [f"{g['value']} ({g['documents']})" for g in groups if g["is_small"]]:
        more = f" and {len(small) - LISTED:,} more" * (len(small) > LISTED)
        yield printable(f"Too small to compare: {', '.join(small[:LISTED])}{more}.")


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
