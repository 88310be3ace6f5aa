"""`eventlm latents`."""

import json
import os
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import typer

from eventlm.api import load
from eventlm.commands.options import AsJson, Device, EventCount, ModelFolder
from eventlm.commands.query import Given, given_sequences, phrases
from eventlm.errors import UserError
from eventlm.project import paths


def latents(
    model: ModelFolder,
    sequence: Given = None,
    change: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="LATENT=CODE", help="Decode again with this one changed."),
    ] = None,
    sharing: Annotated[
        int | None, typer.Option(metavar="LATENT", help="List sequences with the same code there.")
    ] = None,
    table: Annotated[
        Path | None, typer.Option(help="Where --sharing looks, if not in the training split.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="How many --sharing lists.")] = 10,
    events: EventCount = 3,
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """Show a sequence's codes in HAQAE or NOHIER, and what they stand for."""
    from eventlm.generation.latents import check_code, quantised, sharing_code

    if not sequence:
        raise UserError('Give a sequence, such as "police arrested man" "man denied charges".')
    loaded = load(model, device=device)
    (given,) = given_sequences(loaded, sequence, None)
    network, codes = quantised(loaded._network), loaded.codes(given)
    variants = [codes]
    for setting in change or []:
        latent, _, code = setting.removeprefix("z").partition("=")
        if not (latent.isdecimal() and code.isdecimal()):
            raise UserError(f'--set takes LATENT=CODE, such as 0=17, not "{setting}".')
        check_code(network, int(latent), int(code))
        variants.append([*codes[: int(latent)], int(code), *codes[int(latent) + 1 :]])
    decoded = [(variant, loaded.decode(variant, events)) for variant in variants]
    neighbours = []
    if sharing is not None:
        table = table or Path(os.path.relpath(paths.project_root() / paths.split("train")))
        check_code(network, sharing)
        neighbours = list(islice(sharing_code(network, table, sharing, codes[sharing]), top))

    if as_json:
        result: dict[str, Any] = {
            "codes": codes,
            "decoded": [
                {"codes": c, "events": [e._asdict() for e in found]} for c, found in decoded
            ],
            "sharing": [
                {"document": each.document, "events": [e._asdict() for e in each.events]}
                for each in neighbours
            ],
        }
        print(json.dumps(result))
        return
    for variant, found in decoded:
        print(*(f"z{latent}={code:<3}" for latent, code in enumerate(variant)), "", phrases(found))
    if sharing is not None:
        print(f"\n{len(neighbours)} sequences of {table} with z{sharing}={codes[sharing]}:")
        for each in neighbours:
            print(f"  {each.document}: {phrases(each.events)}")
