"""Applying a perturbation to the training split."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from eventlm.errors import UserError
from eventlm.events import MASK, MAX_EVENTS, NULL, Event
from eventlm.prepare.examples import EXAMPLES, MASKED, WRITTEN
from eventlm.prepare.perturbations import AutoencoderRecipe, Perturbation, Recipe
from eventlm.prepare.tokens import Tokens
from eventlm.registry import Configured
from eventlm.tables import table_writer

CHUNK_SEQUENCES = 200_000
MASKED_EVENT = Event(MASK, MASK, MASK, MASK)


def write_examples(
    tokens: Tokens, perturbation: Configured[Perturbation], recipe: Recipe, seed: int, path: Path
) -> int:
    """Write every original and its copies; return the number of copies."""
    rng, own_rng = np.random.default_rng(seed), random.Random(seed)
    denoise = isinstance(recipe, AutoencoderRecipe) and recipe.denoise
    share = perturbation.definition.share
    is_chosen = np.full(len(tokens), share is None)
    if share:
        is_chosen[rng.permutation(len(tokens))[: int(share(recipe) * len(tokens))]] = True
    words = np.array(tokens.lexicon().words, object)
    copies = 0
    with table_writer(path, EXAMPLES) as writer:
        for sequences, length in _by_length(tokens):
            original = np.broadcast_to(np.arange(length), (len(sequences), length))
            writer.write_table(_examples(sequences, original, is_original=True))
            if not len(chosen := sequences[is_chosen[sequences]]):
                continue
            events = tokens.take(chosen, np.arange(length))
            if perturbation.definition.in_bulk:
                positions = perturbation(len(chosen), length, recipe, rng)
                table = _bulk_copies(chosen, events, positions, denoise)
            else:
                table = _written_copies(chosen, words[events], perturbation, own_rng, denoise)
            if len(table):
                writer.write_table(table)
                copies += len(table)
    return copies


def _by_length(tokens: Tokens) -> Iterator[tuple[np.ndarray, int]]:
    for start in range(0, len(tokens), CHUNK_SEQUENCES):
        sequences = np.arange(start, min(start + CHUNK_SEQUENCES, len(tokens)))
        lengths = tokens.lengths(sequences)
        for length in np.unique(lengths).tolist():
            yield sequences[lengths == length], length


def _bulk_copies(
    sequences: np.ndarray, events: np.ndarray, positions: np.ndarray, denoise: bool
) -> pa.Table:
    if not positions.size:
        return EXAMPLES.empty_table()
    fits = (
        positions.ndim == 3 and len(positions) == len(events) and positions.shape[2] <= MAX_EVENTS
    )
    if not fits or positions.min() < MASKED or positions.max() >= events.shape[1]:
        raise UserError("A perturbation in bulk returns (rows, copies, events) positions below n.")
    is_new = _differ(events, positions)
    return _examples(sequences[is_new.nonzero()[0]], positions[is_new], denoise=denoise)


def _written_copies(
    sequences: np.ndarray,
    words: np.ndarray,
    perturbation: Configured[Perturbation],
    rng: random.Random,
    denoise: bool,
) -> pa.Table:
    rows = []
    for sequence, spelled in zip(sequences.tolist(), words, strict=True):
        original = [Event(v, s, o, None if p == NULL else p) for v, s, o, p in spelled.tolist()]
        places = {MASKED_EVENT: MASKED} | {event: i for i, event in enumerate(original)}
        made = _checked(perturbation(list(original), rng), places, perturbation.definition.name)
        for copy in dict.fromkeys(made):
            if list(copy) != original:
                positions = [places.get(event, WRITTEN) for event in copy]
                new = [word for event in copy if event not in places for word in event.tokens()]
                rows.append((sequence, False, positions, denoise, new or None))
    return pa.table(list(zip(*rows, strict=True)) or [()] * len(EXAMPLES), schema=EXAMPLES)


def _checked(copies: Any, known: dict[Event, int], name: str) -> Iterator[tuple[Event, ...]]:
    def refuse(found: object, expected: str) -> UserError:
        return UserError(f'The perturbation "{name}" gave {found!r}. It must give {expected}.')

    if not isinstance(copies, list | tuple | Iterator):
        raise refuse(copies, "a list of copies, which may be empty")
    for copy in copies:
        if not isinstance(copy, list | tuple) or not all(isinstance(e, Event) for e in copy):
            raise refuse(copy, "a list of copies, each of which is a list of Events")
        if not 1 <= len(copy) <= MAX_EVENTS:
            raise refuse(f"{len(copy)} events", f"copies of 1 to {MAX_EVENTS} events")
        for event in (each for each in copy if each not in known):
            if not all(isinstance(word, str) and word.split() == [word] for word in event.tokens()):
                raise refuse(event, "one word in each slot")
        yield tuple(e if e in known else Event.from_tokens(e.tokens()) for e in copy)


def _differ(events: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """(rows, copies): whether a copy's words differ from the original's and each earlier copy's."""
    whole = np.ascontiguousarray(events).view(np.int64)  # an event is two of these
    same = (whole[:, :, None, 0] == whole[:, None, :, 0]) & (
        whole[:, :, None, 1] == whole[:, None, :, 1]
    )
    labels = same.argmax(axis=2).astype(np.int8)  # equal events get one label
    rows = np.arange(len(events))[:, None, None]
    content = np.where(positions == MASKED, MASKED, labels[rows, positions])
    is_new = np.ones(content.shape[:2], bool)
    if content.shape[2] == labels.shape[1]:
        is_new = (content != labels[:, None]).any(axis=2)
    for copy in range(1, content.shape[1]):
        is_new[:, copy] &= (content[:, :copy] != content[:, copy, None]).any(axis=2).all(axis=1)
    return is_new


def _examples(
    sequences: np.ndarray, positions: np.ndarray, is_original: bool = False, denoise: bool = False
) -> pa.Table:
    offsets = np.arange(len(sequences) + 1, dtype=np.int32) * positions.shape[1]
    lists = pa.ListArray.from_arrays(offsets, positions.astype(np.int8).ravel())
    originals, denoised = (np.full(len(sequences), flag) for flag in (is_original, denoise))
    no_words = pa.nulls(len(sequences), EXAMPLES.field("words").type)
    columns = [sequences.astype(np.int32), originals, lists, denoised, no_words]
    return pa.table(columns, schema=EXAMPLES)
