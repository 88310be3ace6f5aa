"""Inverse Narrative Cloze items (Weber et al. 2018, section 5.2), in the published format."""

import random
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from pydantic import NonNegativeInt, PositiveInt

from eventlm.corpus.normalise import clean
from eventlm.corpus.sources import numbered_lines
from eventlm.errors import UserError
from eventlm.events import Event, format_sequence, parse_sequence
from eventlm.files import write_text
from eventlm.prepare.sequences import StoredSequence, read_sequences
from eventlm.settings import Settings

DISTRACTOR = "<DIST>"
DISTRACTORS = 5
CONTINUATION_EVENTS = 5


class ClozeSettings(Settings):
    max_items: PositiveInt = 2000
    """Cloze items made from each held-out split."""
    seed: NonNegativeInt = 0
    """The random seed that draws wrong candidates."""
    separate_sentences: bool = True
    """The given event is the last of its sentence. Otherwise most items are easy, as the next
    event comes from the same sentence."""


class TooFewSequences(UserError):
    """There is nothing to make cloze items of."""


class ClozeItem(NamedTuple):
    seed: Event
    candidates: list[tuple[Event, ...]]  # the true continuation first


def make_items(sequences: Path, settings: ClozeSettings) -> list[ClozeItem]:
    rng = random.Random(settings.seed)
    pool = _sample_long_sequences(sequences, settings, rng)
    largest = max(Counter(sequence.document_number for sequence in pool).values(), default=0)
    if len(pool) - largest < DISTRACTORS:
        raise TooFewSequences(
            f"{sequences} has too few sequences of six events or more for cloze items: each needs "
            f"{DISTRACTORS} distractors from other documents, and there are {len(pool)} in all. "
            "Add documents, or raise segment.dev_share and segment.test_share"
            + (", or turn off cloze.separate_sentences." if settings.separate_sentences else ".")
        )
    items = []
    for gold in pool[: settings.max_items]:
        chosen = {id(gold): gold}
        while len(chosen) <= DISTRACTORS:
            if (other := rng.choice(pool)).document_number != gold.document_number:
                chosen[id(other)] = other
        candidates = [tuple(each.events[1 : 1 + CONTINUATION_EVENTS]) for each in chosen.values()]
        items.append(ClozeItem(gold.events[0], candidates))
    return items


def _sample_long_sequences(
    path: Path, settings: ClozeSettings, rng: random.Random
) -> list[StoredSequence]:
    """A uniform reservoir sample in random order, so that memory is bounded by `max_items`."""
    size = settings.max_items * (1 + DISTRACTORS)
    keyed: list[tuple[float, StoredSequence]] = []
    for chunk in read_sequences(path):
        cut = map(_from_first_sentence_end, chunk) if settings.separate_sentences else chunk
        keyed += [(rng.random(), each) for each in cut if len(each.events) > CONTINUATION_EVENTS]
        keyed = sorted(keyed, key=lambda pair: pair[0])[:size]
    return [sequence for _, sequence in keyed]


def _from_first_sentence_end(sequence: StoredSequence) -> StoredSequence:
    start = sequence.sentences.count(sequence.sentences[0]) - 1
    return sequence._replace(events=sequence.events[start:], sentences=sequence.sentences[start:])


def write_items(path: Path, items: list[ClozeItem]) -> None:
    lines = (
        f" {DISTRACTOR} ".join(map(format_sequence, [(seed, *gold), *distractors])) + "\n"
        for seed, (gold, *distractors) in items
    )
    write_text(path, "".join(lines))


def read_items(path: Path) -> list[ClozeItem]:
    items = []
    for number, line in numbered_lines(path):
        if line.isspace():
            continue
        try:
            items.append(_parse_item(line))
        except ValueError as error:
            raise UserError(f"{path}, line {number}: {error}.") from error
    if not items:
        raise UserError(f"{path} holds no cloze items.")
    return items


def _parse_item(line: str) -> ClozeItem:
    parts = re.split(DISTRACTOR, clean(line), flags=re.IGNORECASE)
    (seed, *gold), *distractors = map(parse_sequence, parts)
    candidates = [tuple(events) for events in (gold, *distractors)]
    if [len(events) for events in candidates] != [CONTINUATION_EVENTS] * (1 + DISTRACTORS):
        raise ValueError(f"expected six events, then five times {DISTRACTOR} and five events")
    return ClozeItem(seed, candidates)
