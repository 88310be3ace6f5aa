"""The `eventlm` command."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from eventlm.commands import (
    compare,
    evaluate,
    extract,
    latents,
    query,
    ratings,
    report,
    scripts,
    study,
)
from eventlm.errors import reporting_errors, warn
from eventlm.jobs import share_cores, start_quickly
from eventlm.project import paths
from eventlm.project.create import create_project
from eventlm.project.template import mismatch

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


@app.command()
def refresh() -> None:
    """Bring this project up to the installed eventlm, and add new keys to its params."""
    from eventlm.project.refresh import refresh_project

    paths.enter_project()
    ending = "Nothing was due."
    for change in refresh_project():
        print(change)
        ending = "Review and commit these changes, then run `dvc repro`."
    print(ending)


@app.command()
def preset(
    name: Annotated[str | None, typer.Argument(help="With none, the presets are listed.")] = None,
) -> None:
    """Apply a preset to params.yaml in place of the last one, keeping your corpus and runtime."""
    from eventlm.project.presets import apply_preset, presets

    paths.enter_project()
    lines = list(apply_preset(name)) if name else [f"{n}\n  {t}" for n, t in presets().items()]
    print(*lines or ["Nothing changed."], sep="\n")


@app.callback()
def _warn_of_other_code(context: typer.Context) -> None:
    is_exempt = context.invoked_subcommand in ("init", "refresh")
    if not is_exempt and (problem := mismatch(paths.project_root())):
        warn(problem)


for command in (
    extract.extract,
    scripts.scripts,
    evaluate.inc,
    evaluate.evaluate,
    compare.compare,
    query.generate,
    query.predict,
    query.score,
    latents.latents,
    study.study,
    report.report,
):
    app.command()(command)
app.add_typer(ratings.app, name="ratings")


def main() -> None:
    start_quickly()
    share_cores()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a word may be beyond the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    with reporting_errors():
        app()
