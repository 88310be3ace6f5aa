"""Decoding for people to read: an event at a time, each a new step that fits the ones before."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import torch
from torch import Tensor

from eventlm.events import NULL, OBJECT, SUBJECT, UNKNOWN, VERB, Event
from eventlm.generation.grammar import Grammar
from eventlm.generation.next_verbs import NextVerb, NextVerbs
from eventlm.generation.search import ROWS, Beam, Sampler, Searcher, TooFewWords, best
from eventlm.lexicon.inflections import lemmas

# The weights and costs here are round figures. These two reward arguments that are likely for their
# verb even after the neutral seed, and penalise those that are merely frequent.
ALONE_WEIGHT, COMMONNESS_WEIGHT = 0.5, 0.4
EXTRA_USES = 5  # add-k smoothing, which keeps the rarest words from winning for their rarity

# In nats.
SAME_OBJECT_COST = 1.5
SAME_PARTICIPANTS_COST = 3.0  # such an event mostly rewords or contradicts an earlier one
ECHO_COST = 5.0  # "investigators investigated"
ROOT_LETTERS = 5  # a crude stem: words that open with the same letters count as an echo


class Candidate(NamedTuple):
    event: Event
    verb: NextVerb
    log_probability: float


class ReadableSearcher:
    """Completes each of a shortlist of verbs by beam search, then weighs the whole events."""

    @torch.inference_mode()
    def __init__(self, searcher: Searcher) -> None:
        self._searcher, self._model = searcher, searcher.model
        self._verbs = NextVerbs(self._model, searcher.grammar.training_verbs)
        self._training_events = int(self._model.vocabulary.counts[:, VERB].sum())

    @torch.inference_mode()
    def continued(
        self, seed: Sequence[Event], events: int, width: int, draw: Sampler | None = None
    ) -> list[Event]:
        """With the best event each time, or with the one that `draw` picks by the scores."""
        pick = draw or torch.argmax
        story, grammar = list(seed), self._searcher.grammar_for(seed)
        for _ in range(events):
            if not (candidates := list(self._candidates(story, grammar, width))):
                raise TooFewWords(events)
            story.append(candidates[int(pick(self._scores(story, candidates)))].event)
        return story[len(seed) :]

    def _candidates(self, story: list[Event], grammar: Grammar, width: int) -> Iterator[Candidate]:
        shortlist, at_once = self._verbs.shortlist(story), max(1, ROWS // width)
        for start in range(0, len(shortlist), at_once):
            verbs = shortlist[start : start + at_once]
            beams = [Beam(grammar.with_verb(verb.word), 1, best(width)) for verb in verbs]
            self._searcher.run(self._model.start_decoding(story), beams)
            for verb, beam in zip(verbs, beams, strict=True):
                yield from (Candidate(event, verb, score) for (event,), score in beam.finished)

    def _scores(self, story: list[Event], candidates: list[Candidate]) -> Tensor:
        alone = self._neutral_log_probs([candidate.event for candidate in candidates])
        scores = [
            log_probability
            + verb.bonus
            + ALONE_WEIGHT * (neutral - verb.neutral_log_prob)
            - COMMONNESS_WEIGHT * self._commonness(event)
            - repetition_cost(event, story)
            for (event, verb, log_probability), neutral in zip(candidates, alone, strict=True)
        ]
        return torch.tensor(scores, dtype=torch.double)

    def _neutral_log_probs(self, events: list[Event]) -> Iterator[float]:
        model = self._model
        for start in range(0, len(events), ROWS):
            chunk = [[event] for event in events[start : start + ROWS]]
            batch = model.continuations_of([[model.neutral_seed]], [chunk])
            yield from model.continuation_log_probs(batch)[0].tolist()

    def _commonness(self, event: Event) -> float:
        """The log-frequencies of its subject and its object in training."""
        ids, counts = self._model.vocabulary.ids, self._model.vocabulary.counts
        words = {SUBJECT: event.subject, OBJECT: event.object}
        uses = [counts[ids[word], slot] if word in ids else 0 for slot, word in words.items()]
        return sum(math.log((each + EXTRA_USES) / self._training_events) for each in uses)


def repetition_cost(event: Event, story: Sequence[Event]) -> float:
    """For saying again what the story, or the event itself, has said."""
    roots = (word[:ROOT_LETTERS] for word in (event.verb, event.subject, event.object))
    echoes = any(a == b for a, b in combinations(roots, 2)) or _same(event.subject, event.object)
    same_object = any(_same(event.object, earlier.object) for earlier in story)
    same_participants = any(
        _same(event.subject, one) and _same(event.object, other)
        for earlier in story
        for one, other in [(earlier.subject, earlier.object), (earlier.object, earlier.subject)]
    )
    return (
        ECHO_COST * echoes
        + SAME_OBJECT_COST * same_object
        + SAME_PARTICIPANTS_COST * same_participants
    )


def _same(noun: str, other: str) -> bool:
    return noun not in (NULL, UNKNOWN) and bool(lemmas(noun, "noun") & lemmas(other, "noun"))
