"""Which verbs could take a story a step further."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from eventlm.events import VERB, Event
from eventlm.lexicon.inflections import can_head_a_clause, lemmas
from eventlm.lexicon.similarity import unit
from eventlm.models.base.event_model import EventModel

# The sizes and weights here are round figures.
SHORTLIST = 16  # verbs that beam search completes into events
OPENINGS = 16  # subjects to marginalise over, for a model that writes its subject first
# The weight of a verb's log-probability after the neutral seed, which is subtracted. At 1, which is
# PMI, rare and implausible verbs win.
CONTRAST = 0.5
NEAR = 0.35  # the cosine from which a verb starts to count as a synonym

# Costs are in nats. None is a ban, so a model with few verbs still has one to use.
SYNONYM_COST = 8.0  # for each unit of cosine above NEAR
NO_CLAUSE_COST = 4.0  # for a word that cannot be a main verb, such as "driving"
BARE_FORM_COST = 1.5  # "army retake city"; every verb of a model of lemmas pays it alike
OTHER_SLOT_COST = 2.0  # times -log p(verb slot | word), against words that are mostly nouns


class NextVerb(NamedTuple):
    word: str
    bonus: float  # to add to the log-probability of an event that has it
    neutral_log_prob: float


class VerbMeanings:
    """A verb's meaning is the mean of its forms' vectors, which cancels out their tenses."""

    def __init__(self, verbs: Sequence[str], vectors: np.ndarray, uses: np.ndarray) -> None:
        self._forms: dict[str, list[int]] = defaultdict(list)
        for index, verb in enumerate(verbs):
            for lemma in lemmas(verb):
                self._forms[lemma].append(index)
        vectors, weights = unit(vectors), np.sqrt(uses)
        self._vectors = (vectors - weights @ vectors / weights.sum()) * weights[:, None]

    def forms(self, verb: str) -> list[int]:
        """The indices of this verb's inflections in `verbs`."""
        return sorted({index for lemma in lemmas(verb) for index in self._forms.get(lemma, ())})

    def cosines(self, verbs: Sequence[str], others: Sequence[str]) -> np.ndarray:
        """(verbs, others). Zero for a verb that is known in no form."""
        return self._meanings(verbs) @ self._meanings(others).T

    def _meanings(self, verbs: Sequence[str]) -> np.ndarray:
        return unit(np.stack([self._vectors[self.forms(verb)].sum(axis=0) for verb in verbs]))


class NextVerbs:
    def __init__(self, model: EventModel, verbs: Sequence[str]) -> None:
        self._model, self._verbs, vocabulary = model, verbs, model.vocabulary
        counts = torch.tensor(vocabulary.counts[[vocabulary.ids[verb] for verb in verbs]]).float()
        uses = counts[:, VERB]
        self._meanings = VerbMeanings(verbs, _vectors(model, verbs).numpy(), uses.numpy())
        # Verbs that open with the same subword divide its probability by their uses.
        self._first_tokens = torch.tensor([model.spell(verb)[0] for verb in verbs])
        self._log_shares = (uses / self._first_tokens.bincount(uses)[self._first_tokens]).log()
        self._neutral = self._log_probs([model.neutral_seed])
        self._bonuses = (
            OTHER_SLOT_COST * (uses / counts.sum(dim=1)).log()
            - NO_CLAUSE_COST * torch.tensor([not can_head_a_clause(verb) for verb in verbs])
            - BARE_FORM_COST * torch.tensor([verb in lemmas(verb) for verb in verbs])
            - CONTRAST * self._neutral
        )

    def shortlist(self, story: Sequence[Event]) -> list[NextVerb]:
        """The best-scoring verbs whose lemmas the story has not used."""
        scores, earlier = self._log_probs(story) + self._bonuses, [e.verb for e in story]
        if not (places := self._best_forms(scores, earlier, 2 * SHORTLIST)):
            return []
        cosines = self._meanings.cosines([self._verbs[place] for place in places], earlier)
        costs = SYNONYM_COST * (torch.from_numpy(cosines).amax(dim=1) - NEAR).clamp(min=0)
        bonuses, neutral = self._bonuses[places] - costs, self._neutral[places]
        return [
            NextVerb(self._verbs[places[row]], float(bonuses[row]), float(neutral[row]))
            for row in (scores[places] - costs).argsort(descending=True)[:SHORTLIST].tolist()
        ]

    def _best_forms(self, scores: Tensor, earlier: Sequence[str], most: int) -> list[int]:
        places: list[int] = []
        taken = {lemma for verb in earlier for lemma in lemmas(verb)}
        for place in scores.argsort(descending=True).tolist():
            if taken.isdisjoint(own := lemmas(self._verbs[place])):
                taken |= own
                places.append(place)
            if len(places) == most:
                break
        return places

    def _log_probs(self, story: Sequence[Event]) -> Tensor:
        decoding = self._model.start_decoding(story)
        log_probs = decoding.log_probs[0]
        if self._model.writing.order[0] != VERB:  # summed over the likeliest subjects
            weights, subjects = log_probs.topk(OPENINGS)
            decoding.advance(torch.zeros_like(subjects), subjects)
            log_probs = (weights[:, None] + decoding.log_probs).logsumexp(dim=0)
        return log_probs.cpu()[self._first_tokens] + self._log_shares


def _vectors(model: EventModel, words: Sequence[str]) -> Tensor:
    table = model.token_vectors()
    spellings = [model.spell(word) for word in words]
    owners = torch.tensor([row for row, tokens in enumerate(spellings) for _ in tokens])
    parts = table.detach()[[token for tokens in spellings for token in tokens]].float().cpu()
    return torch.zeros(len(words), table.shape[1]).index_add_(0, owners, parts)
