"""The report as one offline HTML page."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from eventlm.report.definitions import about_task
from eventlm.report.exports import csv
from eventlm.report.items import browser_data
from eventlm.report.latex import PREAMBLE, latex
from eventlm.report.results import Results
from eventlm.report.runs import System
from eventlm.report.tables import GROUP_TITLES
from eventlm.report.wording import counted, listed, sentences


def page_of(results: Results, terms: Mapping[str, str], **parts: Any) -> str:
    """`parts` are the rest of what report.html names."""
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.filters |= {
        "about": about_task,
        "csv": csv,
        "latex": lambda table: PREAMBLE + latex(table),
        "data_url": _data_url,
    }
    templates.globals |= {"colours": results.colours, "group_titles": GROUP_TITLES, "terms": terms}
    return templates.get_template("report.html").render(
        facts=_facts(results),
        schemas=_schemas(results.systems),
        decodings=listed(sorted({run.decoding for run in results.runs} - {""}) or [""]),
        has_many_seeds=results.has_many_seeds,
        browser=browser_data(results),
        **parts,
    )


def _facts(results: Results) -> dict[str, str]:
    corpus, runs = results.reference.corpus, results.runs
    facts = {"Corpus": corpus.name}
    if corpus.documents:
        facts["Corpus"] += (
            f": {counted(corpus.documents, 'document')}, {counted(corpus.words, 'word')}"
        )
    if corpus.sequences:
        facts["Sequences"] = ", ".join(f"{n:,} {split}" for split, n in corpus.sequences.items())
    sizes = listed(f"{size:,}" for size in sorted({run.sequences for run in runs}))
    facts["Models"] = f"{len(results.systems):,}, trained on {sizes} sequences"
    facts["Seeds"] = _seeds(results.systems)
    facts["Items"] = ", ".join(
        f"{max(len(questions.choices) for questions in tasks.values()):,} in {name}"
        for name, tasks in results.reference.items.items()
        if tasks
    )
    if results.others:
        facts["Note"] = sentences(
            "The models were not all scored on the same items.",
            "The corpus, the baselines and the item browser follow the first.",
        )
    return facts


def _seeds(systems: Sequence[System]) -> str:
    counts = sorted({len(system.runs) for system in systems})
    seeds = sorted({run.seed for system in systems for run in system.runs})
    each = counted(counts[0], "run") if len(counts) == 1 else f"{counts[0]} to {counts[-1]} runs"
    return f"{each} of each model, with training seed{'s' * (len(seeds) > 1)} {listed(seeds)}"


def _schemas(systems: Sequence[System]) -> Mapping[str, Mapping[str, str]]:
    """By seed events, then by system: its first run's schema."""
    schemas: dict[str, dict[str, str]] = {}
    for system in systems:
        for seed, schema in system.runs[0].schemas.items():
            schemas.setdefault(seed, {})[system.name] = schema
    return schemas


def _data_url(text: str, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(text.encode()).decode()}"
