"""A report's folder: the page, with its tables and plots beside it as files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from eventlm.errors import UserError
from eventlm.files import write_text
from eventlm.report import accuracy_tables, model_tables
from eventlm.report.definitions import terms_of
from eventlm.report.latex import PREAMBLE, latex
from eventlm.report.markdown import markdown, markdown_terms
from eventlm.report.page import page_of
from eventlm.report.plots import PLOT_NAMES, plots_of
from eventlm.report.results import Results
from eventlm.report.runs import Reference, Run
from eventlm.report.verdicts import headline_of, noise_note, verdicts_of, verdicts_text
from eventlm.spreadsheets import guarded_csv


def write_report(
    folder: Path,
    title: str,
    about: str,
    runs: Sequence[Run],
    reference: Reference,
    unfinished: Mapping[str, str],
    has_scripts: bool = False,
) -> str:
    """Return a summary to print. `unfinished` holds each missing cell's log."""
    if not any(reference.items.values()):
        raise UserError(
            "No evaluation set has any task items, so there is nothing to report but perplexity, "
            "which `dvc metrics show` prints. The stage `tasks` says what the corpus lacks."
        )
    results = Results(runs, reference)
    verdicts, note = verdicts_of(results), noise_note(results)
    overview = accuracy_tables.overview(results)
    changes = list(model_tables.perturbation_changes(results))
    sections = {
        "overview": [overview, *changes],
        "tasks": list(accuracy_tables.task_tables(results)),
        "training": [model_tables.perplexities(results)],
        "schemas": list(model_tables.schema_measures(results)),
    }
    tables = [table for section in sections.values() for table in section]
    terms = terms_of(results)
    plots = {plot.name: plot for plot in plots_of(results)}
    files = {
        "accuracy.csv": guarded_csv(results.accuracy),
        "perplexity.csv": guarded_csv(results.perplexity),
        "comparisons.csv": guarded_csv(results.comparisons),
        "against_baselines.csv": guarded_csv(results.tests),
        **{f"{name}.svg": plot.svg for name, plot in plots.items()},
        "overview.md": markdown(overview),
        **{f"{table.name}.tex": PREAMBLE + latex(table) for table in sections["overview"]},
        "tables.md": "\n".join([*map(markdown, tables), markdown_terms(terms)]),
        "tables.tex": PREAMBLE + "\n".join(map(latex, tables)),
        "report.html": page_of(
            results,
            terms,
            title=title,
            about=about,
            has_scripts=has_scripts,
            unfinished=unfinished,
            headline=headline_of(verdicts),
            verdicts=verdicts,
            noise_note=note,
            tables=sections,
            plots=plots,
        ),
    }
    # An earlier report's, which this one may not have. Any other file here is the user's.
    for name in ("comparisons.tex", *(f"{plot}.svg" for plot in PLOT_NAMES)):
        (folder / name).unlink(missing_ok=True)
    for name, text in files.items():
        write_text(folder / name, text)
    return "\n\n".join([verdicts_text(verdicts, note), *map(markdown, changes)])
