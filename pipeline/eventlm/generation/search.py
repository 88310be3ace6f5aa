"""Beam search and sampling under the event grammar, for any model."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from eventlm.errors import NAN_SCORE, UserError
from eventlm.events import Event
from eventlm.generation.grammar import Draft, Grammar
from eventlm.models.base.event_model import Decoding, EventModel

# From each hypothesis's score and its allowed tokens' log-probabilities, to flat indices.
Chooser = Callable[[Tensor, Tensor], Tensor]


class Schema(NamedTuple):
    events: list[Event]
    log_probability: float  # the model's own, not renormalised over what the grammar allows


class Searcher:
    def __init__(self, model: EventModel) -> None:
        self.model = model
        self.grammar = Grammar(model, {})

    @torch.inference_mode()
    def beam_search(self, seed: Sequence[Event], events: int, width: int) -> list[Schema]:
        """Up to `width` continuations, the likeliest first."""
        return self.search(self.model.start_decoding(seed), events, best(width), seed)[:width]

    @torch.inference_mode()
    def sample(
        self, seed: Sequence[Event], events: int, temperature: float, random_seed: int | None
    ) -> Schema:
        generator = torch.Generator()
        generator.seed() if random_seed is None else generator.manual_seed(random_seed)

        def draw(scores: Tensor, log_probs: Tensor) -> Tensor:
            weights = ((log_probs[0] - log_probs.max()) / temperature).exp()
            return torch.multinomial(weights, 1, generator=generator)

        return self.search(self.model.start_decoding(seed), events, draw, seed)[0]

    def search(
        self, decoding: Decoding, events: int, choose: Chooser, seed: Sequence[Event] = ()
    ) -> list[Schema]:
        used_verbs, borrowed = {event.verb for event in seed}, self.model.borrowed_tokens(seed)
        grammar = Grammar(self.model, borrowed) if borrowed else self.grammar
        drafts, scores = [Draft()], torch.zeros(1, dtype=torch.double)
        finished: list[Schema] = []
        while True:
            allowed = torch.zeros(decoding.log_probs.shape, dtype=torch.bool)
            for mask, draft in zip(allowed, drafts, strict=True):
                grammar.allow(mask, draft, used_verbs)
            if not allowed.any():
                break
            if decoding.log_probs.isnan().any():
                raise UserError(NAN_SCORE)
            log_probs = decoding.log_probs.cpu().double().masked_fill(~allowed, -torch.inf)
            live = []
            for index in choose(scores, log_probs).tolist():
                parent, token = divmod(index, log_probs.shape[1])
                draft = grammar.extend(drafts[parent], token)
                if len(draft.words) < 5 * events:
                    live.append((parent, token, draft))
                else:  # the last separator only closes the last word, and is not scored
                    finished.append(Schema(_events(draft), float(scores[parent])))
            if not live:
                break
            parents, tokens = torch.tensor([choice[:2] for choice in live]).T
            drafts = [draft for *_, draft in live]
            scores = scores[parents] + log_probs[parents, tokens]
            decoding.advance(parents.to(self.model.device), tokens.to(self.model.device))
        if not finished:
            raise UserError(f"The model knows too few words for {events} events. Ask for fewer.")
        return sorted(finished, key=lambda schema: -schema.log_probability)


def best(width: int) -> Chooser:
    def choose(scores: Tensor, log_probs: Tensor) -> Tensor:
        totals = (scores[:, None] + log_probs).flatten()
        top = totals.topk(min(width, len(totals)))
        return top.indices[top.values.isfinite()]

    return choose


def _events(draft: Draft) -> list[Event]:
    return [Event.from_tokens(draft.words[i : i + 4]) for i in range(0, len(draft.words), 5)]
