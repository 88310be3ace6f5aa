"""Cheap tricks that need no training. No model's figure means much without them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, starmap
from typing import Any, Literal, NamedTuple

import numpy as np

from eventlm import encoder
from eventlm.evaluation.accuracy import Rows
from eventlm.evaluation.matching import Matcher
from eventlm.evaluation.questions import Choice, Events, words_of
from eventlm.events import NULL, UNKNOWN, Event
from eventlm.tables import SLOTS

_ONE_REPEAT = 1000  # nats: more than any event's words can cost, so that repeats decide first


class Baseline(NamedTuple):
    about: str
    needs: Literal["nothing", "counts", "vectors"]  # the last two come in a Matcher
    score: Callable[[Any, Sequence[Choice]], Rows]


def _overlap(_: None, choices: Sequence[Choice]) -> Iterator[list[float]]:
    def participants(events: Iterable[Event]) -> set[str]:
        return {word for event in events for word in event[1:3]} - {NULL, UNKNOWN}

    for prefix, candidates in choices:
        yield [len(participants(prefix) & participants(events)) for events in candidates]


def _adjacent(_: None, choices: Sequence[Choice]) -> Iterator[list[float]]:
    def mean_shared(events: Events) -> float:
        shared = [len(words_of([one]) & words_of([other])) for one, other in pairwise(events)]
        return sum(shared) / max(len(shared), 1)

    for prefix, candidates in choices:
        yield [mean_shared(prefix[-1:] + events) for events in candidates]


def _blind(matcher: Matcher, choices: Sequence[Choice]) -> Iterator[list[float]]:
    repeats = Counter(events for _, candidates in choices for events in candidates)
    ids, log_counts = matcher.vocabulary.ids, np.log1p(matcher.vocabulary.counts).tolist()
    unseen = [0.0] * len(SLOTS)

    def commonness(events: Events) -> float:
        slots = (pair for event in events for pair in enumerate(event.tokens()))
        return sum((log_counts[ids[w]] if w in ids else unseen)[n] for n, w in slots) / len(events)

    scores = {events: commonness(events) - _ONE_REPEAT * n for events, n in repeats.items()}
    for _, candidates in choices:
        yield [scores[events] for events in candidates]


def _encoder(_: None, choices: Sequence[Choice]) -> Iterator[np.ndarray]:
    """With no context, all candidates tie."""
    for prefix, candidates in choices:
        vectors = np.stack(list(map(_embedded, candidates)))
        yield vectors @ _embedded(prefix) if prefix else np.zeros(len(candidates))


@cache  # tasks share most of their candidates
def _embedded(events: Events) -> np.ndarray:
    """Events are written as "police arrested man. man denied charges."."""
    return encoder.embed([" ".join(f"{event}." for event in events)])[0]


BASELINES = {
    "overlap": Baseline(
        "Counts the context's subjects and objects that are among a candidate's.",
        "nothing",
        _overlap,
    ),
    "vectors": Baseline(
        "The cosine between the summed word vectors of the context and of a candidate.",
        "vectors",
        lambda matcher, choices: starmap(matcher.cosines, choices),
    ),
    "lexical": Baseline(
        "The cosine of word vectors, plus a bonus for each shared word, larger for a rare one.",
        "vectors",
        lambda matcher, choices: starmap(matcher.lexical, choices),
    ),
    "blind": Baseline(
        "Ignores the context. It picks the candidate that the set repeats least and, among those, "
        "the one whose words are commonest in their slots in the training split.",
        "counts",
        _blind,
    ),
    "adjacent": Baseline(
        "Counts the words that each event shares with the one before it.", "nothing", _adjacent
    ),
    "encoder": Baseline(
        "The cosine between the context and a candidate under the sentence encoder "
        "all-MiniLM-L6-v2. It matches topics as well as words.",
        "nothing",
        _encoder,
    ),
}
