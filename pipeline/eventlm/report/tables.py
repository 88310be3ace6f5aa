"""The tables that people read, and their Markdown, CSV and LaTeX forms."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from eventlm.evaluation.accuracy import task_of
from eventlm.evaluation.sheets import as_text
from eventlm.evaluation.tasks import TASKS
from eventlm.files import write_text
from eventlm.report import published
from eventlm.report.runs import KIND, System, label
from eventlm.report.summary import POOLED

_ACCURACY_NOTE = "Percent [95% interval over items] ± standard deviation over seeds."
_PUBLISHED_NOTE = " † Published figure, trained on other data: 7.1M sequences of NYT text."
_LATEX = str.maketrans(
    {
        **{symbol: f"\\{symbol}" for symbol in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "†": r"\dag{}",
        "[": "{[}",
        "]": "{]}",
    }
)


class Table(NamedTuple):
    name: str
    title: str
    note: str
    cells: pd.DataFrame  # all text


def title_of(rule: str) -> str:
    task = TASKS[task_of(rule)]
    if not task.pmi:
        return task.title
    return f"{task.title}, {'by likelihood' if rule == task.name else 'PMI'}"


def readable_tables(
    systems: Sequence[System], accuracy: pd.DataFrame, perplexity: pd.DataFrame, gaps: pd.DataFrame
) -> list[Table]:
    kinds = {(system.model, system.settings.get(KIND, "none")) for system in systems}
    cited = {key: f"{label(key[0], {KIND: key[1]})} †" for key in published.FIGURES if key in kinds}
    accuracy = accuracy.assign(
        text=[
            f"{row.accuracy:.1f} [{row.low:.1f}, {row.high:.1f}]{_spread(row.sd)}"
            for row in accuracy.itertuples()
        ]
    )
    tables = []
    for rule in accuracy["rule"].unique():
        rows = accuracy[(accuracy["rule"] == rule) & (accuracy["items"] == "all")]
        cells, note = _wide(rows, ["system"], rows["set"]), _ACCURACY_NOTE
        if rule == "inc":
            theirs = {
                name: zip(published.SETS, published.FIGURES[k][1], strict=False)
                for k, name in cited.items()
            }
            cells = _with_published(cells, theirs)
            note += _PUBLISHED_NOTE if cells["system"].str.endswith("†").any() else ""
        chance = f" Chance is {rows['chance'].mean():.3g}."
        tables.append(Table(rule, title_of(rule), note + chance, cells))

    rows = accuracy[(accuracy["items"] != "all") & (accuracy["set"] == POOLED)]
    rows = rows.sort_values(["rule", "items"], kind="stable")
    note = "All sets together, by whether any candidate has a word of the seed. " + _ACCURACY_NOTE
    cells = _wide(rows, ["system"], rows["rule"] + ", " + rows["items"])
    tables.insert(2, Table("word_overlap", "Inverse Narrative Cloze by word overlap", note, cells))
    tables.append(_perplexities(perplexity, cited))
    return [_gaps(gaps), *tables] if len(gaps) else tables


def _perplexities(table: pd.DataFrame, cited: dict[tuple[str, str], str]) -> Table:
    rows = table.assign(text=[f"{row.mean:.1f}{_spread(row.sd)}" for row in table.itertuples()])
    measures = rows["measure"].str.removesuffix("_perplexity")
    cells = _wide(rows, ["system"], rows["set"] + " " + measures)
    theirs = {
        name: [
            *zip(("dev perplexity", "test perplexity"), published.FIGURES[key][0], strict=False),
            *zip(
                ("dev reconstruction", "test reconstruction"),
                published.RECONSTRUCTION.get(key, ()),
                strict=False,
            ),
        ]
        for key, name in cited.items()
    }
    note = (
        f"Mean ± standard deviation over seeds; lower is better.{_PUBLISHED_NOTE} Those are on "
        "other test data and another vocabulary too, so only their order compares with ours."
    )
    return Table("perplexity", "Perplexity", note, _with_published(cells, theirs))


def _gaps(table: pd.DataFrame) -> Table:
    rows = table[(table["set"] == POOLED) | (table["measure"] == "perplexity")]
    text = [
        f"{row.gap:+.1f}"
        + (f" ± {row.margin:.1f}" if pd.notna(row.p) else "")
        + (" *" if row.p_holm < 0.05 else "")
        for row in rows.itertuples()
    ]
    note = (
        "Paired gap ± its 95% margin, over items and seeds; accuracies in points on all sets "
        "together, perplexity on test. * p < 0.05 after Holm's correction within the column. A "
        "control takes as many steps as its perturbation, on the original sequences alone. With "
        "one seed, the margin leaves out the luck of training."
    )
    cells = _wide(
        rows.assign(text=text).astype({"seeds": str}),
        ["system", "against", "seeds"],
        rows["measure"],
    )
    return Table("comparisons", "What each perturbation changes", note, cells)


def _spread(sd: float) -> str:
    return "" if pd.isna(sd) else f" ± {sd:.1f}"


def _wide(rows: pd.DataFrame, index: list[str], columns: pd.Series) -> pd.DataFrame:
    cells: dict[tuple, dict[str, str]] = {}
    for key, column, text in zip(
        rows[index].itertuples(index=False), columns, rows["text"], strict=True
    ):
        cells.setdefault(key, dict(zip(index, key, strict=True)))[column] = text
    return pd.DataFrame(cells.values()).fillna("")


def _with_published(cells: pd.DataFrame, theirs: dict) -> pd.DataFrame:
    rows = [
        {"system": name, **shown}
        for name, figures in theirs.items()
        if (shown := {column: f"{value:.2f}" for column, value in figures if column in cells})
    ]
    return pd.DataFrame([*cells.to_dict("records"), *rows], columns=cells.columns).fillna("")


def markdown(table: Table) -> str:
    def line(cells: Sequence[str]) -> str:
        plain = (
            re.sub(r"([\\|<`&(]|\*(?=\S)|(?<!\w)_)", r"\\\1", " ".join(c.split())) for c in cells
        )
        return f"| {' | '.join(plain)} |\n"

    header = list(table.cells.columns)
    body = "".join(map(line, [header, ["---"] * len(header), *table.cells.to_numpy()]))
    return f"## {table.title}\n\n{table.note}\n\n{body}"


def latex(table: Table) -> str:
    """Needs the booktabs package."""
    header, *rows = (
        " & ".join("{" + cell.translate(_LATEX) + "}" for cell in cells) + r" \\"
        for cells in (table.cells.columns, *table.cells.to_numpy())
    )
    lines = [
        *(r"\begin{table}", rf"\begin{{tabular}}{{{'l' * table.cells.shape[1]}}}"),
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule", r"\end{tabular}"),
        *(rf"\caption{{{f'{table.title}. {table.note}'.translate(_LATEX)}}}", r"\end{table}"),
    ]
    return "\n".join(lines) + "\n"


def write_csv(path: Path, table: pd.DataFrame) -> None:
    guarded = table.map(lambda cell: as_text(cell) if isinstance(cell, str) else cell)
    write_text(path, guarded.to_csv(index=False, float_format="%.5g", lineterminator="\n"))
