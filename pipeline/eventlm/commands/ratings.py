"""`eventlm ratings export` and `eventlm ratings total`."""

from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from eventlm.api import load
from eventlm.commands.options import Beam, Decoding, Device
from eventlm.commands.query import attesting_scripts
from eventlm.errors import UserError
from eventlm.project.outputs import guard_output

app = typer.Typer(help="Run the human study of generated schemas.", no_args_is_help=True)


@app.command()
def export(
    models: Annotated[list[Path], typer.Argument(metavar="MODEL...", help="Model folders.")],
    out: Annotated[Path, typer.Option(help="The folder for sheet.csv and key.json.")],
    pairs: Annotated[
        Path | None, typer.Option(help="Your own seeds: a topic and two branches a line.")
    ] = None,
    beam: Beam = 5,
    decoding: Decoding = None,
    random_seed: Annotated[int, typer.Option(help="Decides the sheet's order.")] = 0,
    device: Device = "auto",
) -> None:
    """Write a blind, shuffled rating sheet, and the key to it."""
    from eventlm.evaluation.ratings import export_study
    from eventlm.evaluation.schemas import SCHEMA_EVENTS, seed_pairs

    guard_output("--out", out, quotes_text=False, reading=models)
    if any((out / name).exists() for name in ("sheet.csv", "key.json")):
        raise UserError(f"{out} already holds a study, whose ratings need that key. Name another.")
    seeds, schemas = seed_pairs(pairs), {}
    for folder in models:
        model, scripts = load(folder, device=device), attesting_scripts(folder, decoding)
        generate = partial(model.generate, beam=beam, decoding=decoding, scripts=scripts)
        schemas[str(folder)] = [
            [generate([topic, branch], SCHEMA_EVENTS) for branch in branches]
            for topic, branches in seeds
        ]
    export_study(seeds, schemas, out, random_seed)
    print(f"Give each rater a copy of {out / 'sheet.csv'}. Keep {out / 'key.json'} from them.")


@app.command()
def total(
    key: Annotated[Path, typer.Argument(help="The study's key.json.")],
    first: Annotated[Path, typer.Argument(help="One rater's filled sheet.")],
    second: Annotated[Path, typer.Argument(help="The other's.")],
    settled: Annotated[
        list[Path] | None, typer.Option(help="A third rater's sheet; may repeat.")
    ] = None,
) -> None:
    """Total two raters' sheets, and list their disagreements for a third."""
    from eventlm.evaluation.ratings import total_ratings
    from eventlm.evaluation.sheets import read_key, read_sheet, write_sheet

    questions = read_key(key)
    sheets = [read_sheet(path, questions, needed=questions) for path in (first, second)]
    third = {k: v for path in settled or [] for k, v in read_sheet(path, questions, ()).items()}
    totals = total_ratings(questions, sheets[0], sheets[1], third)
    print(totals.scores.to_string(), totals.agreement.to_string(), sep="\n\n")
    if totals.unsettled:
        # Never over an existing sheet, which the third rater may have begun to fill.
        names = (key.with_name(f"disagreements{f'-{n}' if n > 1 else ''}.csv") for n in count(1))
        path = next(name for name in names if not name.exists())
        guard_output("ratings total", path, ".csv", quotes_text=False)
        write_sheet(path, totals.unsettled)
        print(
            f"\n{len(totals.unsettled)} disagreements count as the mean of the two ratings. "
            f"Have a third rater fill {path}, then add --settled."
        )
