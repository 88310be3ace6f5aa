"""The report as one offline HTML page."""

from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from eventlm.report.definitions import about_task
from eventlm.report.items import browser_data
from eventlm.report.latex import PREAMBLE, latex
from eventlm.report.results import Results
from eventlm.report.tables import GROUP_TITLES
from eventlm.report.wording import counted, listed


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
        "latex": lambda table: PREAMBLE + latex(table),
        "data_url": _data_url,
    }
    templates.globals |= {"colours": results.colours, "group_titles": GROUP_TITLES, "terms": terms}
    return templates.get_template("report.html").render(
        facts=_facts(results),
        schemas=_schemas(results),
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
    facts["Training seeds"] = listed(sorted({run.seed for run in runs}))
    facts["Items"] = ", ".join(
        f"{max(len(questions.choices) for questions in tasks.values()):,} in {name}"
        for name, tasks in results.reference.items.items()
        if tasks
    )
    return facts


def _schemas(results: Results) -> dict[str, dict[str, str]]:
    """By seed events, then by system: its first run's schema."""
    schemas: dict[str, dict[str, str]] = {}
    for system in results.systems:
        for seed, schema in system.runs[0].schemas.items():
            schemas.setdefault(seed, {})[system.name] = schema
    return schemas


def _data_url(text: str, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(text.encode()).decode()}"
