"""`eventlm generate`, `predict` and `score`."""

import json
import math
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from eventlm.api import load
from eventlm.commands.options import AsJson, Beam, Device, EventCount, ModelFolder
from eventlm.errors import UserError
from eventlm.events import Event, token_count

Given = Annotated[
    list[str] | None,
    typer.Argument(metavar="EVENT...", help='Such as "fire spread to the forest".'),
]
GivenFile = Annotated[
    Path | None, typer.Option(help="A sequence a line, with commas between its events.")
]


def generate(
    model: ModelFolder,
    seed: Given = None,
    file: GivenFile = None,
    events: EventCount = 3,
    beam: Beam = 5,
    sample: Annotated[bool, typer.Option(help="Sample instead of searching.")] = False,
    temperature: float = 1.0,
    random_seed: Annotated[
        int | None, typer.Option(min=0, max=2**32, help="Makes sampling repeat.")
    ] = None,
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """Continue a seed of one or more events into a schema."""
    seeds, loaded = given_sequences(seed, file), load(model, device=device)
    for number, each in enumerate(seeds):
        schema = loaded.generate(
            each,
            events,
            beam=beam,
            sample=sample,
            temperature=temperature,
            random_seed=None if random_seed is None else random_seed + number,
        )
        _show(each if file else None, map(str, schema), [e._asdict() for e in schema], as_json)


def predict(
    model: ModelFolder,
    context: Given = None,
    file: GivenFile = None,
    top: Annotated[int, typer.Option(help="How many events to list.")] = 10,
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """List the likeliest next events, with their probabilities."""
    contexts, loaded = given_sequences(context, file), load(model, device=device)
    for each in contexts:
        found = loaded.predict(each, top)
        lines = (f"{probability:.2e}  {event}" for event, probability in found)
        rows = [{**event._asdict(), "probability": probability} for event, probability in found]
        _show(each if file else None, lines, rows, as_json)


def score(
    model: ModelFolder,
    sequence: Given = None,
    file: GivenFile = None,
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """Print the log-probability of sequences, in nats."""
    sequences, loaded = given_sequences(sequence, file), load(model, device=device)
    for each in sequences:
        log_probability, tokens = loaded.score(each), token_count(len(each))
        figures = {
            "log_probability": round(log_probability, 4),
            "tokens": tokens,
            "perplexity": round(math.exp(-log_probability / tokens), 2),
        }
        print(json.dumps(figures) if as_json else f"{log_probability:.2f}  {phrases(each)}")


def given_sequences(arguments: list[str] | None, file: Path | None) -> list[list[Event]]:
    from eventlm.generation.seeds import parse_events, read_seed_file

    if file and not arguments:
        return read_seed_file(file)
    if arguments and not file:
        return [[event for text in arguments for event in parse_events(text)]]
    raise UserError('Give either events, such as "people reported fire", or --file.')


def phrases(events: Iterable[Event]) -> str:
    return ", ".join(map(str, events))


def _show(
    heading: list[Event] | None, lines: Iterable[str], rows: list[dict], as_json: bool
) -> None:
    if as_json:
        print(json.dumps(rows))
    elif heading:
        print(phrases(heading), *lines, sep="\n  ")
    else:
        print(*lines, sep="\n")
