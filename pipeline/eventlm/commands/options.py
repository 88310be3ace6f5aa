"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from eventlm.api import DecodingName

ModelFolder = Annotated[Path, typer.Argument(metavar="MODEL", help="A model folder.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda or cuda:N.")]
Beam = Annotated[int, typer.Option(help="Beam width.")]
Decoding = Annotated[
    DecodingName | None,
    typer.Option(
        help="attested: among the corpus's own events, the default for a project's model. "
        "readable: any new steps that fit the seed. papers: by probability alone."
    ),
]
EventCount = Annotated[int, typer.Option("--events", help="How many events to generate.")]
