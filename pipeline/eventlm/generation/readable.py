"""Decoding for people to read: an event at a time, each a new step that suits the ones before.

Verbs are shortlisted by `damped_pmi`, beam search completes each, and the same measure then
chooses among the whole events.
"""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from eventlm.events import NULL, UNKNOWN, VERB, Event
from eventlm.generation.search import ROWS, Beam, Sampler, Searcher, TooFewWords, best
from eventlm.lexicon.inflections import can_head_a_clause, lemmas
from eventlm.scoring import NEUTRAL_WEIGHT, damped_pmi

# These are round figures.
SHORTLIST = 16  # verbs; also the subjects that are tried, if a model writes its subject first
SYNONYM_COSINE = 0.5
FAULT_COST = 4.0  # in nats. It is no ban, so a model with few words still has one to use.
STEM_LETTERS = 5


class ReadableSearcher:
    @torch.inference_mode()
    def __init__(self, searcher: Searcher) -> None:
        self._searcher, self._model = searcher, searcher.model
        self._verbs, vocabulary = searcher.grammar.training_verbs, self._model.vocabulary
        uses = torch.tensor(
            [float(vocabulary.counts[vocabulary.ids[v], VERB]) for v in self._verbs]
        )
        # Verbs that open with the same subword divide its probability by their uses.
        self._first_tokens = torch.tensor([self._model.spell(verb)[0] for verb in self._verbs])
        self._log_shares = (uses / self._first_tokens.bincount(uses)[self._first_tokens]).log()
        self._neutral = self._verb_log_probs([self._model.neutral_seed])
        self._is_minor = torch.tensor([not can_head_a_clause(verb) for verb in self._verbs])
        vectors = self._vectors(self._verbs)
        self._centre = uses @ vectors / uses.sum()  # without which all cosines are high
        self._meanings = functional.normalize(vectors - self._centre)

    @torch.inference_mode()
    def continued(
        self, seed: Sequence[Event], events: int, width: int, draw: Sampler | None = None
    ) -> list[Event]:
        """With the best event each time, or with the one that `draw` picks by the scores."""
        story = list(seed)
        for _ in range(events):
            faults = self._shortlist(story)
            if not (found := list(self._completed(story, list(faults), width))):
                raise TooFewWords(events)
            costs = FAULT_COST * torch.tensor([faults[e.verb] + repeats(e, story) for e in found])
            scores = torch.tensor(damped_pmi(self._model, story, found), dtype=torch.double)
            story.append(found[int((draw or torch.argmax)(scores - costs))])
        return story[len(seed) :]

    def _shortlist(self, story: Sequence[Event]) -> dict[str, int]:
        """Verbs whose lemmas the story has not used, each with its number of faults."""
        earlier = [event.verb for event in story]
        cosines = self._meanings @ functional.normalize(self._vectors(earlier) - self._centre).T
        faults = self._is_minor.int() + (cosines.amax(dim=1) > SYNONYM_COSINE)
        scores = self._verb_log_probs(story) - NEUTRAL_WEIGHT * self._neutral - FAULT_COST * faults
        taken, chosen = {lemma for verb in earlier for lemma in lemmas(verb)}, dict[str, int]()
        for place in scores.argsort(descending=True).tolist():
            if len(chosen) < SHORTLIST and taken.isdisjoint(own := lemmas(self._verbs[place])):
                taken |= own
                chosen[self._verbs[place]] = int(faults[place])
        return chosen

    def _completed(self, story: list[Event], verbs: list[str], width: int) -> Iterator[Event]:
        grammar, at_once = self._searcher.grammar_for(story), max(1, ROWS // width)
        for start in range(0, len(verbs), at_once):
            beams = [Beam(grammar.with_verb(v), 1, best(width)) for v in verbs[start:][:at_once]]
            self._searcher.run(self._model.start_decoding(story), beams)
            yield from (event for beam in beams for (event,), _ in beam.finished)

    def _verb_log_probs(self, story: Sequence[Event]) -> Tensor:
        decoding = self._model.start_decoding(story)
        log_probs = decoding.log_probs[0]
        if self._model.writing.order[0] != VERB:  # summed over the likeliest subjects
            weights, subjects = log_probs.topk(SHORTLIST)
            decoding.advance(torch.zeros_like(subjects), subjects)
            log_probs = (weights[:, None] + decoding.log_probs).logsumexp(dim=0)
        return log_probs.cpu()[self._first_tokens] + self._log_shares

    def _vectors(self, words: Sequence[str]) -> Tensor:
        table = self._model.token_vectors().detach()
        sums = [table[list(self._model.spell(word))].sum(dim=0) for word in words]
        return functional.normalize(torch.stack(sums).float().cpu())


def repeats(event: Event, story: Sequence[Event]) -> int:
    """In how many ways it says again what it, or the story, has said."""

    def stems(*words: str) -> list[str]:
        own = (min(lemmas(word, "noun"), key=len) for word in words if word not in (NULL, UNKNOWN))
        return sorted(word[:STEM_LETTERS] for word in own)

    echoes = len(set(own := stems(*event[:3]))) < len(own)  # "investigators investigated"
    same_object = [each for each in story if stems(each.object) == stems(event.object) != []]
    return echoes + bool(same_object) + any(stems(*e[1:3]) == stems(*event[1:3]) for e in story)
