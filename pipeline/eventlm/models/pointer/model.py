"""Each word is copied from an earlier event, or generated under the earlier events' topic."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from eventlm.events import PREPOSITION, Event
from eventlm.models.base.event_model import Batch, Decoding, EventModel, Loss, ModelSettings
from eventlm.models.pointer.decoding import PointerDecoding
from eventlm.models.pointer.generator import Generator
from eventlm.models.pointer.lexicon import Lexicon, spelling_log_probs
from eventlm.models.pointer.reader import NEVER, Choices, Reader, Reading
from eventlm.models.registry import model
from eventlm.nn.pretrained import Pretrained
from eventlm.vocabulary import PREPOSITION_VALUES, UNKNOWN_ID, Vocabulary


class PointerSettings(ModelSettings):
    epochs: PositiveFloat = 2.0
    learning_rate: PositiveFloat = 0.005
    hidden_size: PositiveInt = 128
    """The width of the layer that reads an event."""
    copying: bool = True
    """A word may be copied from an earlier event."""
    rare_words: bool = True
    """Up to 500,000 words outside the vocabulary keep their pretrained vectors."""
    contrast: NonNegativeFloat = 0.6
    """The weight of the loss that matches each first event to its own continuation. Use 0 if
    perplexity is your measure."""
    contrast_group: PositiveInt | None = None
    """How many rows that loss compares; null for the whole batch. Lower it to save memory or to
    use several GPUs."""


@model("pointer", PointerSettings)
class Pointer(EventModel):
    settings: PointerSettings

    def __init__(self, settings: PointerSettings, vocabulary: Vocabulary, lexicon: Lexicon) -> None:
        super().__init__(settings, vocabulary)
        self.lexicon = lexicon
        self.reader = Reader(lexicon, settings.hidden_size)
        self.generator = Generator(lexicon)
        self.topic_decay = nn.Parameter(torch.tensor(0.5))
        self.topic_doubt = nn.Parameter(torch.tensor(0.5))
        self.copy_decay = nn.Parameter(torch.tensor(1.5))

    @classmethod
    def create(cls, settings: Any, vocabulary: Vocabulary, pretrained: Pretrained) -> Self:
        return cls(
            settings, vocabulary, Lexicon.create(vocabulary, pretrained, settings.rare_words)
        )

    @classmethod
    def skeleton(cls, settings: Any, vocabulary: Vocabulary, folder: Path) -> Self:
        return cls(settings, vocabulary, Lexicon.load(vocabulary, folder))

    def token_vectors(self) -> Tensor:
        return self.lexicon.vectors

    def save_extras(self, folder: Path) -> None:
        self.lexicon.save(folder)

    @property
    def rows_together(self) -> int | None:
        settings = self.settings
        return (settings.contrast_group or settings.batch_size) if settings.contrast else None

    def forward(self, batch: Batch, step: int = 0) -> Loss:
        """The NLL, and an in-batch contrastive loss: each first event picks its sequel by PMI."""
        read = self.read(batch.target, batch.rare_words)
        nll = -self._log_probs(batch.target, read).sum()
        if not self.settings.contrast:
            return Loss(nll)
        pairs = self.pair_log_probs(batch, read)
        pmi = (pairs[:, :-1] - pairs[:, -1:]).T
        return Loss(nll, penalty=-self.settings.contrast * pmi.log_softmax(dim=1).trace())

    def pair_log_probs(self, batch: Batch, read: Reading) -> Tensor:
        """(batch, batch + 1): each row with each row's first event, then with the neutral seed."""
        firsts = functional.pad(batch.target[:, :1], (0, 0, 0, 0, 0, 1), value=UNKNOWN_ID)
        seeds = self.read(firsts, batch.rare_words)
        topic_weights, copy_biases = self._recency(0, batch.target.shape[1])
        queries = read.queries + _topic(topic_weights[:, 1:], read.topics[:, 1:])
        generated = self.generator.sampled_log_probs(
            queries, read.entries, seeds.topics[:, 0], topic_weights[:, 0]
        )
        generated = generated + spelling_log_probs(read.entries)[..., None]

        words = read.words[..., None]
        own = _copy_logits(read.copy_queries, read, copy_biases)[:, :, :, 1:].flatten(3)
        offered = Reading(*(part.transpose(0, 1) for part in seeds))  # one row that has them all
        seeded = _copy_logits(read.copy_queries, offered, copy_biases[:, :1])
        own_same = own.where(words == read.words[:, None, None, 1:].flatten(3), -torch.inf)
        seeded_same = seeded.where(words[..., None] == offered.words, -torch.inf)
        copied = _log_sum(own_same)[..., None].logaddexp(_log_sum(seeded_same))
        generate = read.generate_logits[..., None]
        total = generate.logaddexp(_log_sum(own)[..., None]).logaddexp(_log_sum(seeded))
        log_probs = (generate + generated).logaddexp(copied) - total
        return log_probs.sum(dim=(1, 2)) + _prepositions(read, batch.target).sum(1, keepdim=True)

    def sequence_costs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        nll = -self._log_probs(batch.target, self.read(batch.target, batch.rare_words))
        return nll, torch.zeros_like(nll)

    def perplexity_costs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Unknown words are scored as `<unk>`, so they are hidden in the context too."""
        events = batch.target.masked_fill(batch.target >= len(self.vocabulary), UNKNOWN_ID)
        nll = -self._log_probs(events, self.read(events, ()), spells_rare_words=False)
        return nll, torch.zeros_like(nll)

    def continuation_log_probs(self, batch: Batch) -> Tensor:
        rows, candidates = batch.target.shape[:2]
        prefixes = batch.source.repeat_interleave(candidates, dim=0)
        events = torch.cat([prefixes, batch.target.flatten(0, 1)], dim=1)
        read = self.read(events, batch.rare_words)
        return self._log_probs(events, read, prefixes.shape[1]).view(rows, candidates)

    def start_decoding(self, prefix: Sequence[Event]) -> Decoding:
        return PointerDecoding(self.generator, self.read, self.choices, self.batch_of([prefix]))

    def unknown_words(self, events: Sequence[Event]) -> list[str]:
        return [word for word in super().unknown_words(events) if word not in self.lexicon.rare]

    def borrowed_words(self, prefix: Sequence[Event]) -> dict[str, tuple[int, ...]]:
        rare: dict[str, int] = {}
        self.vocabulary.encode(prefix, rare)
        participants = (word for event in prefix for word in (event.subject, event.object))
        return {word: (rare[word],) for word in participants if word in rare}

    def read(self, events: Tensor, rare_words: Sequence[str]) -> Reading:
        words = events[..., :PREPOSITION]
        read = self.reader(words, self.lexicon.entries(words, rare_words))
        return read if self.settings.copying else read._replace(salience=read.salience + NEVER)

    def choices(self, read: Reading, first: int) -> Choices:
        """For the events from `first` on."""
        topic_weights, copy_biases = self._recency(first, read.words.shape[1])
        copy = _copy_logits(read.copy_queries[:, first:], read, copy_biases)
        logits = torch.cat([read.generate_logits[:, first:, :, None], copy.flatten(3)], dim=3)
        shares = logits.log_softmax(dim=3)
        queries = read.queries[:, first:] + _topic(topic_weights, read.topics)
        return Choices(queries, shares[..., 0], shares[..., 1:])

    def _recency(self, first: int, events: int) -> tuple[Tensor, Tensor]:
        """(events - first, events): each event's weight in a later one's topic, and copy bias."""
        positions = torch.arange(events, device=self.device)
        distances = positions[first:, None] - positions
        logs = distances.clamp(min=1).log()
        nearness = (-self.topic_decay * logs).exp() * (distances > 0)
        weights = nearness / (nearness.sum(dim=1, keepdim=True) + self.topic_doubt.exp())
        return weights, (-self.copy_decay * logs).masked_fill(distances <= 0, -torch.inf)

    def _log_probs(
        self, events: Tensor, read: Reading, first: int = 0, spells_rare_words: bool = True
    ) -> Tensor:
        """(batch,): the exact log-probability of the events from `first` on."""
        queries, generate, copy = self.choices(read, first)
        words, entries, known = read.words, read.entries[:, first:], len(self.vocabulary)
        classes = self.generator.class_log_probs(queries)
        generated = classes.gather(3, self.lexicon.classes[entries][..., None])[..., 0]
        generated += self.generator.member_log_probs(queries, entries)
        if spells_rare_words:
            generated += spelling_log_probs(entries)
        else:
            any_rare = classes[..., int(self.lexicon.classes[:known].max()) + 1 :].logsumexp(dim=3)
            generated = generated.where(entries != UNKNOWN_ID, generated.logaddexp(any_rare))
        is_same = words[:, first:, :, None] == words.flatten(1)[:, None, None]
        log_probs = (generate + generated).logaddexp(_log_sum(copy.where(is_same, -torch.inf)))
        return log_probs.sum(dim=(1, 2)) + _prepositions(read, events)[:, first:].sum(dim=1)


def _topic(weights: Tensor, topics: Tensor) -> Tensor:
    return torch.einsum("ij,bjkd->bikd", weights, topics)


def _copy_logits(queries: Tensor, sources: Reading, biases: Tensor) -> Tensor:
    """(batch, event i, its slot k, source event j, its slot m)"""
    salience = sources.salience.permute(0, 3, 1, 2)[:, None]
    return (
        torch.einsum("bikd,bjmd->bikjm", queries, sources.keys)
        + salience
        + biases[:, None, :, None]
    )


def _prepositions(read: Reading, events: Tensor) -> Tensor:
    """(batch, events): log-probabilities."""
    chosen = events[..., PREPOSITION:]
    chosen = chosen.masked_fill(chosen >= PREPOSITION_VALUES, UNKNOWN_ID)
    return read.preposition_log_probs.gather(2, chosen)[..., 0]


def _log_sum(logits: Tensor) -> Tensor:
    """Over the last dimension, with a gradient even where all are -inf."""
    return logits.clamp(min=-1e9).logsumexp(dim=-1)
