"""The `eventlm` command."""

import io
import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer

from eventlm.commands import extract, inc, latents, query, ratings, study
from eventlm.errors import reporting_errors
from eventlm.project.create import create_project

app = typer.Typer(
    help="Event language models: extract events, and ask trained models about them.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Create a project, with git, DVC and a first commit."""
    create_project(folder)
    print(f"Created {folder}. Edit its params.yaml if you like, then run `dvc repro` there.")


for command in (
    extract.extract,
    inc.inc,
    query.generate,
    query.predict,
    query.score,
    latents.latents,
    study.study,
    study.report,
):
    app.command()(command)
app.add_typer(ratings.app, name="ratings")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a word may be beyond the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
    with reporting_errors():
        app()
