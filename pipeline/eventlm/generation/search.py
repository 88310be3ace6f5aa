"""Beam search and sampling under the event grammar, for any model."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor

from eventlm.errors import NAN_SCORE, UserError
from eventlm.events import Event
from eventlm.generation.grammar import Draft, Grammar
from eventlm.models.base.event_model import Decoding, EventModel
from eventlm.models.base.word_model import WordDecoding, WordModel

# From each hypothesis's score and its allowed tokens' log-probabilities, to flat indices.
Chooser = Callable[[Tensor, Tensor], Tensor]
Sampler = Callable[[Tensor], Tensor]
ROWS = 100  # hypotheses decoded at once, each with a score for every word


class TooFewWords(UserError):
    def __init__(self, events: int) -> None:
        super().__init__(f"The model knows too few words for {events} events. Ask for fewer.")


class Schema(NamedTuple):
    events: list[Event]
    log_probability: float  # the model's own, not renormalised over what the grammar allows


class Beam:
    """The hypotheses of one search."""

    def __init__(
        self, grammar: Grammar, events: int, choose: Chooser, seed: Sequence[Event] = ()
    ) -> None:
        self.grammar, self.events, self.choose = grammar, events, choose
        self.used_verbs = {event.verb for event in seed}
        self.drafts, self.scores = [Draft()], torch.zeros(1, dtype=torch.double)
        self.finished: list[Schema] = []

    def step(self, log_probs: Tensor) -> list[tuple[int, int]]:
        """Add a token. Returns the parent and the token of each hypothesis that goes on."""
        drafts, self.drafts = self.drafts, []
        allowed = torch.zeros(log_probs.shape, dtype=torch.bool)
        for mask, draft in zip(allowed, drafts, strict=True):
            self.grammar.allow(mask, draft, self.used_verbs)
        if not allowed.numpy().any():
            return []
        if log_probs.sum().isnan():  # one NaN makes the sum NaN, and -inf does not
            raise UserError(NAN_SCORE)
        log_probs = log_probs.double().masked_fill(~allowed, -torch.inf)
        moves = []
        for index in self.choose(self.scores, log_probs).tolist():
            parent, token = divmod(index, log_probs.shape[1])
            draft = self.grammar.extend(drafts[parent], token)
            if len(draft.words) < 5 * self.events:
                moves.append((parent, token))
                self.drafts.append(draft)
            else:  # the last separator closes the last word, whether the model scores it or not
                last = log_probs[parent, token] if self.grammar.writing.has_last_separator else 0
                score = float(self.scores[parent] + last)
                self.finished.append(Schema(self.grammar.events(draft), score))
        if moves:
            parents, tokens = torch.tensor(moves).T
            self.scores = self.scores[parents] + log_probs[parents, tokens]
        return moves

    def schemas(self) -> list[Schema]:
        """The finished ones, the likeliest first."""
        if not self.finished:
            raise TooFewWords(self.events)
        return sorted(self.finished, key=lambda schema: -schema.log_probability)


class Searcher:
    """The papers' decoding: by the model's probabilities alone."""

    def __init__(self, model: EventModel) -> None:
        self.model = model
        self.grammar = Grammar(model)

    @torch.inference_mode()
    def beam_search(self, seed: Sequence[Event], events: int, width: int) -> list[Schema]:
        """Up to `width` continuations, the likeliest first."""
        return self.search(self.model.start_decoding(seed), events, best(width), seed)[:width]

    @torch.inference_mode()
    def sample(
        self, seed: Sequence[Event], events: int, temperature: float, random_seed: int | None
    ) -> Schema:
        draw, decoding = sampler(temperature, random_seed), self.model.start_decoding(seed)
        return self.search(decoding, events, lambda _, log_probs: draw(log_probs[0]), seed)[0]

    @torch.inference_mode()
    def best_of_each(
        self, seeds: Sequence[Sequence[Event]], events: int, width: int
    ) -> list[list[Event]]:
        """Each seed's likeliest continuation. A word-level model takes many seeds in one batch."""
        if not isinstance(model := self.model, WordModel):
            return [self.beam_search(seed, events, width)[0].events for seed in seeds]
        beams, size = [], max(1, ROWS // width)
        for start in range(0, len(seeds), size):
            for _, same_length in groupby(seeds[start : start + size], len):
                batch = list(same_length)
                beams += [Beam(self.grammar, events, best(width), seed) for seed in batch]
                state = model.after_prefix(model.batch_of(batch).source)
                self.run(WordDecoding(model, state, len(batch)), beams[-len(batch) :])
        return [beam.schemas()[0].events for beam in beams]

    def search(
        self, decoding: Decoding, events: int, choose: Chooser, seed: Sequence[Event] = ()
    ) -> list[Schema]:
        beam = Beam(self.grammar_for(seed), events, choose, seed)
        self.run(decoding, [beam])
        return beam.schemas()

    def grammar_for(self, seed: Sequence[Event]) -> Grammar:
        return self.grammar.with_participants(self.model.borrowed_words(seed))

    def run(self, decoding: Decoding, beams: Sequence[Beam]) -> None:
        """Run the beams to the end. `decoding` starts with a row for each, or one for all."""
        starts = [place % len(decoding.log_probs) for place in range(len(beams))]
        while True:
            log_probs, moves = decoding.log_probs.cpu(), list[tuple[int, int]]()
            for place, (beam, start) in enumerate(zip(beams, starts, strict=True)):
                starts[place] = len(moves)
                own = beam.step(log_probs[start : start + len(beam.drafts)])
                moves += [(start + parent, token) for parent, token in own]
            if not moves:
                return
            decoding.advance(*torch.tensor(moves, device=self.model.device).T)


def best(width: int) -> Chooser:
    def choose(scores: Tensor, log_probs: Tensor) -> Tensor:
        totals = (scores[:, None] + log_probs).flatten()
        top = totals.topk(min(width, len(totals)))
        return top.indices[top.values.isfinite()]

    return choose


def sampler(temperature: float, random_seed: int | None) -> Sampler:
    """A function that draws an index from the softmax of some scores."""
    generator = torch.Generator()
    generator.seed() if random_seed is None else generator.manual_seed(random_seed)
    return lambda scores: torch.multinomial(
        ((scores - scores.max()) / temperature).exp(), 1, generator=generator
    )
