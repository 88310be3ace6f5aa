"""How generated schemas depend on their seeds (Koupaee et al. 2021, Tables 3 and 4)."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np

from eventlm.errors import UserError
from eventlm.evaluation.cloze import continuation_scores
from eventlm.events import Event, token_count
from eventlm.generation.search import Searcher
from eventlm.typed.short_forms import read_seed_file

SCHEMA_EVENTS = 3
SEED_PAIRS = Path(__file__).with_name("seed_pairs.txt")


class SeedPair(NamedTuple):
    """An event that sets a topic, and two that take it down different tracks."""

    topic: Event
    branches: tuple[Event, Event]


def seed_pairs(path: Path | None = None) -> list[SeedPair]:
    lines = read_seed_file(path or SEED_PAIRS)
    for events in lines:
        if len(events) != 3:
            raise UserError(f'{path}: the line with "{events[0]}" needs a topic and two branches.')
    return [SeedPair(topic, (one, other)) for topic, one, other in lines]


def analyse_schemas(searcher: Searcher, pairs: list[SeedPair], beam: int) -> dict[str, float]:
    """The measures, under the papers' decoding."""
    reword = searcher.model.conventions.of_written
    pairs = [SeedPair(reword(topic), (reword(one), reword(other))) for topic, (one, other) in pairs]
    forwards = [(topic, branch) for topic, branches in pairs for branch in branches]
    both_ways = [*forwards, *((branch, topic) for topic, branch in forwards)]
    found = searcher.best_of_each(both_ways, SCHEMA_EVENTS, beam)
    schemas = dict(zip(both_ways, found, strict=True))

    gaps, by_order, by_first_event, by_branch = [], [], [], []
    for topic, branches in pairs:
        topic_first = [schemas[topic, branch] for branch in branches]
        topic_last = [schemas[branch, topic] for branch in branches]
        by_branch.append(overlap(*topic_first))
        by_first_event.append(overlap(*topic_last))
        for branch, one, other in zip(branches, topic_first, topic_last, strict=True):
            by_order.append(overlap(one, other))
            seeds = [(topic, branch), (branch, topic)]
            scores = continuation_scores(searcher.model, seeds, [[one, other]] * 2)
            perplexities = np.exp(-scores / token_count(SCHEMA_EVENTS))
            gaps += np.abs(perplexities[0] - perplexities[1]).tolist()
    return {
        "order_perplexity_gap": round(fmean(gaps), 2),
        "order_overlap": round(fmean(by_order), 1),
        "first_event_overlap": round(fmean(by_first_event), 1),
        "branch_overlap": round(fmean(by_branch), 1),
    }


def schema_text(events: Sequence[Event]) -> str:
    return ", ".join(map(str, events)) or "nothing fits"


def overlap(one: list[Event], other: list[Event]) -> float:
    """The percentage of one schema's events that the other has too."""
    return 100 * len(set(one) & set(other)) / len(one)
