"""The pointer model, one token at a time."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from eventlm.events import PERIOD, PREPOSITION, SEPARATOR_SLOT
from eventlm.models.base.event_model import Batch
from eventlm.models.pointer.generator import Generator
from eventlm.models.pointer.lexicon import spelling_log_probs
from eventlm.models.pointer.reader import Choices, Reading
from eventlm.vocabulary import PREPOSITION_VALUES, SEPARATOR_ID, UNKNOWN_ID


class PointerDecoding:
    """Its tokens are the vocabulary, then the prefix's own rare words. `<unk>` takes the rest."""

    log_probs: Tensor

    def __init__(
        self,
        generator: Generator,
        read: Callable[[Tensor, Sequence[str]], Reading],
        choices: Callable[[Reading, int], Choices],
        prefix: Batch,
    ) -> None:
        self._generator, self._read, self._choices = generator, read, choices
        self._events, self._rare_words = prefix.source, prefix.rare_words
        self._slot = SEPARATOR_SLOT
        known, device = generator.lexicon.known, prefix.source.device
        self._rare_ids = torch.arange(known, known + len(prefix.rare_words), device=device)
        first = torch.tensor([0], device=device)
        self.advance(first, first + SEPARATOR_ID)

    def advance(self, parents: Tensor, tokens: Tensor) -> None:
        self._events = self._events[parents]
        if self._slot == SEPARATOR_SLOT:
            self._events = functional.pad(self._events, (0, 0, 0, 1), value=UNKNOWN_ID)
        else:
            self._events[:, -1, self._slot] = tokens
        self._slot = (self._slot + 1) % PERIOD

        size = self._generator.lexicon.known + len(self._rare_words)
        self.log_probs = torch.full((len(parents), size), -torch.inf, device=parents.device)
        if self._slot == SEPARATOR_SLOT:
            self.log_probs[:, SEPARATOR_ID] = 0
            return
        read = self._read(self._events, self._rare_words)
        if self._slot == PREPOSITION:
            self.log_probs[:, :PREPOSITION_VALUES] = read.preposition_log_probs[:, -1]
        else:
            self.log_probs = self._word_probs(read).log()

    def _word_probs(self, read: Reading) -> Tensor:
        generator, lexicon, slot = self._generator, self._generator.lexicon, self._slot
        choices = self._choices(read, self._events.shape[1] - 1)
        queries, generate, copy = (part[:, 0] for part in choices)
        generated = generator.vocabulary_log_probs(queries, slot)
        if self._rare_words:
            entries = lexicon.entries(self._rare_ids, self._rare_words)
            rare = generator.class_log_probs(queries)[:, slot, lexicon.classes[entries]]
            each = queries[:, None].expand(-1, len(entries), -1, -1)
            within = generator.member_log_probs(each, entries[:, None].expand(each.shape[:3]))
            generated = torch.cat(
                [generated, rare + within[..., slot] + spelling_log_probs(entries)], dim=1
            )
        probs = generated.exp()
        probs[:, UNKNOWN_ID] += (1 - probs.sum(dim=1)).clamp(min=0)
        probs *= generate[:, [slot]].exp()
        return probs.scatter_add_(1, read.words.flatten(1), copy[:, slot].exp())
