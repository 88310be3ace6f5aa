"""`eventlm generate`, `predict` and `score`."""

import json
import math
import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eventlm.api import Model, load
from eventlm.commands.options import AsJson, Beam, Decoding, Device, EventCount, ModelFolder
from eventlm.errors import UserError
from eventlm.events import Event, token_count
from eventlm.project import paths
from eventlm.project.scripts import open_scripts

if TYPE_CHECKING:
    from eventlm.scripts.corpus import Scripts

Given = Annotated[
    list[str] | None,
    typer.Argument(metavar="EVENT...", help='English, such as "The fire spread to the forest".'),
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
    decoding: Decoding = None,
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """Continue a seed of one or more events into a schema."""
    loaded = load(model, device=device)
    scripts = attesting_scripts(model, decoding, sample)
    seeds = given_sequences(loaded, seed, file, particles=bool(scripts))
    corpus = scripts or _corpus_behind(model)
    for number, each in enumerate(seeds):
        schema = loaded.generate(
            each,
            events,
            beam=beam,
            sample=sample,
            temperature=temperature,
            random_seed=None if random_seed is None else random_seed + number,
            decoding=decoding,
            scripts=scripts,
        )
        if len(schema) < events:
            print(
                f"The corpus attests no {'further ' * bool(schema)}event that follows this seed. "
                "With --decoding readable, the model writes its own.",
                file=sys.stderr,
            )
        plain = list(map(str, schema))
        counted = (
            [f"{event}  ({_attested(corpus.documents(event))})" for event in schema]
            if corpus
            else []
        )
        # A program that reads the output gets the events alone.
        is_inline = counted and sys.stdout.isatty() and not as_json
        _show(
            each if file else None,
            counted if is_inline else plain,
            [e._asdict() for e in schema],
            as_json,
        )
        if counted and not is_inline:
            print(*(f"step: {line}" for line in counted), sep="\n", file=sys.stderr)


def predict(
    model: ModelFolder,
    context: Given = None,
    file: GivenFile = None,
    top: Annotated[int, typer.Option(help="How many events to list.")] = 10,
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """List the likeliest next events, with their probabilities."""
    loaded = load(model, device=device)
    for each in given_sequences(loaded, context, file):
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
    loaded = load(model, device=device)
    for each in given_sequences(loaded, sequence, file):
        log_probability, tokens = loaded.score(each), token_count(len(each))
        figures = {
            "log_probability": round(log_probability, 4),
            "tokens": tokens,
            "perplexity": round(math.exp(-log_probability / tokens), 2),
            "events": [event._asdict() for event in each],
            "unknown_words": (unknown := loaded.unknown_words(each)),
            "comparable": not unknown,
        }
        mark = f"  (not comparable: unknown {', '.join(unknown)})" if unknown else ""
        print(json.dumps(figures) if as_json else f"{log_probability:.2f}  {phrases(each)}{mark}")


def given_sequences(
    model: Model, arguments: list[str] | None, file: Path | None, particles: bool = False
) -> list[list[Event]]:
    """Parse the input, and echo each event's slots to standard error so that misreadings show."""
    from eventlm.typed.short_forms import read_seed_file

    if bool(arguments) == bool(file):
        raise UserError('Give either events, such as "people reported fire", or --file.')
    read = partial(model.read, particles=particles)
    sequences = read_seed_file(file, read) if file else [read(arguments or ())]
    for event in (event for events in sequences for event in events):
        slots = {"subject": event.subject, **event._asdict()}
        print("read:", *(f"{slot}={word}" for slot, word in slots.items() if word), file=sys.stderr)
    return sequences


def phrases(events: Iterable[Event]) -> str:
    return ", ".join(map(str, events))


def attesting_scripts(model: Path, decoding: str | None, sample: bool = False) -> "Scripts | None":
    """What `Model.generate` takes as `scripts`. By default, a project's own model has them."""
    is_attested = decoding == "attested" if decoding else _is_projects(model) and not sample
    return _corpus_behind(model) if is_attested else None


def _corpus_behind(model: Path) -> "Scripts | None":
    """The project's scripts, if any. A project's own model must come from the same run as they."""
    root = paths.project_root()
    if not (root / paths.SCRIPTS).is_dir():
        return None
    from eventlm.project.lock import recorded_run

    with recorded_run() as run:
        trained = (
            {f"train@{model.resolve().name}"} & run.stages.keys() if _is_projects(model) else ()
        )
        run.params("scripts", *trained)
        run.verify_folder(paths.SCRIPTS)
    return open_scripts()


def _is_projects(model: Path) -> bool:
    return model.resolve().parent == (paths.project_root() / paths.MODELS).resolve()


def _attested(documents: int) -> str:
    return {0: "in no document", 1: "in 1 document"}.get(documents, f"in {documents:,} documents")


def _show(
    heading: list[Event] | None, lines: Iterable[str], rows: list[dict], as_json: bool
) -> None:
    if as_json:
        print(json.dumps(rows))
    elif heading:
        print(phrases(heading), *lines, sep="\n  ")
    else:
        print(*lines, sep="\n")
