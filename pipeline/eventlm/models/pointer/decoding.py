"""The pointer model, one token at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING

import torch
from torch import Tensor
from torch.nn import functional

from eventlm.models.base.event_model import Batch
from eventlm.models.pointer.lexicon import spelling_log_probs
from eventlm.models.pointer.reader import Reading
from eventlm.nn.output import PERIOD, PREPOSITION_SLOT, SEPARATOR_SLOT
from eventlm.vocabulary import PREPOSITION_VALUES, SEPARATOR_ID, UNKNOWN_ID

if TYPE_CHECKING:
    from eventlm.models.pointer.model import Pointer


class PointerDecoding:
    """Its tokens are the vocabulary, then the prefix's own rare words. `<unk>` takes the rest."""

    log_probs: Tensor

    def __init__(self, model: Pointer, prefix: Batch) -> None:
        self._model, self._rare_words, self._slot = model, prefix.rare_words, SEPARATOR_SLOT
        self._events = prefix.source
        known = len(model.vocabulary)
        self._rare_ids = torch.arange(known, known + len(prefix.rare_words), device=model.device)
        first = torch.tensor([0], device=model.device)
        self.advance(first, first + SEPARATOR_ID)

    def advance(self, parents: Tensor, tokens: Tensor) -> None:
        self._events = self._events[parents]
        if self._slot == SEPARATOR_SLOT:
            self._events = functional.pad(self._events, (0, 0, 0, 1), value=UNKNOWN_ID)
        else:
            self._events[:, -1, self._slot] = tokens
        self._slot = (self._slot + 1) % PERIOD

        size = len(self._model.vocabulary) + len(self._rare_words)
        self.log_probs = torch.full((len(parents), size), -torch.inf, device=parents.device)
        if self._slot == SEPARATOR_SLOT:
            self.log_probs[:, SEPARATOR_ID] = 0
            return
        read = self._model.read(self._events, self._rare_words)
        if self._slot == PREPOSITION_SLOT:
            self.log_probs[:, :PREPOSITION_VALUES] = read.preposition_log_probs[:, -1]
        else:
            self.log_probs = self._word_probs(read).log()

    def _word_probs(self, read: Reading) -> Tensor:
        model, slot = self._model, self._slot
        choices = model.choices(read, self._events.shape[1] - 1)
        queries, generate, copy = (part[:, 0] for part in choices)
        generated = model.generator.vocabulary_log_probs(queries, slot)
        if self._rare_words:
            entries = model.lexicon.entries(self._rare_ids, self._rare_words)
            rare = model.generator.class_log_probs(queries)[:, slot, model.lexicon.classes[entries]]
            each = queries[:, None].expand(-1, len(entries), -1, -1)
            within = model.generator.member_log_probs(each, entries[:, None].expand(each.shape[:3]))
            generated = torch.cat(
                [generated, rare + within[..., slot] + spelling_log_probs(entries)], dim=1
            )
        probs = generated.exp()
        probs[:, UNKNOWN_ID] += (1 - probs.sum(dim=1)).clamp(min=0)
        probs *= generate[:, [slot]].exp()
        return probs.scatter_add_(1, read.words.flatten(1), copy[:, slot].exp())
