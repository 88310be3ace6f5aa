"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from eventlm.api import DecodingName
from eventlm.errors import UserError

ModelFolder = Annotated[Path, typer.Argument(metavar="MODEL", help="A model folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")]
Beam = Annotated[int, typer.Option(help="Beam width.")]
Decoding = Annotated[
    DecodingName,
    typer.Option(help="readable: new steps that fit the seed. papers: by probability alone."),
]
EventCount = Annotated[int, typer.Option("--events", help="How many events to generate.")]


def check_output(option: str, path: Path | None, *suffixes: str) -> None:
    """Check the suffix up front, so that a mistyped path cannot overwrite another kind of file."""
    if path and (path.is_dir() or path.suffix.lower() not in suffixes):
        raise UserError(
            f'{option} takes a file that ends in {" or ".join(suffixes)}, not "{path}".'
        )
