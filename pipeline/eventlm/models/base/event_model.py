"""The one interface that training, evaluation and generation know."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, Self

import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor, nn

from eventlm.events import NULL, OBJECT, PREPOSITION, PREPOSITIONS, SUBJECT, UNKNOWN, VERB, Event
from eventlm.nn.pretrained import Pretrained
from eventlm.prepare.conventions import Conventions
from eventlm.settings import Settings
from eventlm.vocabulary import UNKNOWN_ID, Vocabulary

Gather = Callable[[Tensor], Tensor]  # this process's rows -> the whole batch's, on every rank


class ModelSettings(Settings):
    epochs: PositiveFloat = 3.0
    """Passes over the training split."""
    batch_size: PositiveInt = 64
    """Sequences in a step, however many GPUs share them."""
    learning_rate: PositiveFloat = 0.003
    """AdamW's."""
    weight_decay: NonNegativeFloat = 0.0
    """AdamW's."""
    clip_norm: PositiveFloat = 5.0
    """The largest norm of a gradient."""

    @property
    def runs_as(self) -> str | None:
        """Another registered model that these settings stand for."""
        return None

    def pinned(self) -> Self:
        """These settings with any pretrained model resolved to an exact revision."""
        return self


class Batch(NamedTuple):
    """Word ids. All rows have one length, so nothing is ever padded."""

    source: Tensor  # (batch, events, 4): what an encoder reads, or a prefix
    target: Tensor  # (batch, events, 4), or (batch, candidates, events, 4) after a prefix
    rare_words: Sequence[str]  # the words of the ids from len(vocabulary) up


class Writing(NamedTuple):
    """How a model writes events. The defaults are the papers' token form."""

    order: tuple[int, ...] = (VERB, SUBJECT, OBJECT, PREPOSITION)
    has_last_separator: bool = False  # after the last event too, and scored
    has_any_word: bool = False  # it generates a dictionary's words, beside its vocabulary's


class Loss(NamedTuple):
    """Sums over a batch."""

    nll: Tensor
    kl: Tensor | float = 0.0  # in nats like `nll`, and averaged over tokens with it
    penalty: Tensor | float = 0.0  # averaged over sequences


class Decoding(Protocol):
    """Hypotheses being extended one token at a time."""

    log_probs: Tensor  # (hypotheses, tokens): the distribution of each one's next token

    def advance(self, parents: Tensor, tokens: Tensor) -> None:
        """Replace the hypotheses by `parents`, each extended by its token."""


class EventModel(nn.Module, ABC):
    family: ClassVar[Literal["autoregressive", "autoencoder"]] = "autoregressive"
    neutral_seed = Event(UNKNOWN, UNKNOWN, UNKNOWN)  # the context of PMI's denominator
    writing: ClassVar[Writing] = Writing()

    def __init__(self, settings: ModelSettings, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.settings = settings
        self.vocabulary = vocabulary
        self.conventions = Conventions()  # how its training events were made

    @classmethod
    @abstractmethod
    def create(cls, settings: Any, vocabulary: Vocabulary, pretrained: Pretrained) -> Self:
        """A model ready to train. It may keep only the first words of this vocabulary."""

    @classmethod
    def skeleton(cls, settings: Any, vocabulary: Vocabulary, folder: Path) -> Self:
        """A model ready to take the weights in `folder`."""
        return cls(settings, vocabulary)

    def save_extras(self, folder: Path) -> None:
        """Write whatever else `skeleton` needs."""

    @abstractmethod
    def forward(self, batch: Batch, step: int = 0) -> Loss:
        """The training loss."""

    def after_step(self, step: int, gather: Gather) -> None:
        """Changes to the weights that are not gradient steps."""

    @property
    def rows_together(self) -> int | None:
        """If the loss compares rows with each other, how many. `forward` gets one such group."""
        return None

    def compile_loops(self) -> bool:
        """Apply `torch.compile` where it pays; return whether there is such a place."""
        return False

    def curve_figures(self, dev: Iterable[Batch]) -> dict[str, float]:
        """More columns for the learning curve."""
        return {}

    @abstractmethod
    def sequence_costs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Nats for each row: the target's given its latents, and the latents' own (or zero)."""

    def perplexity_costs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The same, but a word-level model must read every unknown word as `<unk>`."""
        return self.sequence_costs(batch)

    @abstractmethod
    def continuation_log_probs(self, batch: Batch) -> Tensor:
        """(batch, candidates): log p(candidate | prefix and its separator)."""

    @abstractmethod
    def start_decoding(self, prefix: Sequence[Event]) -> Decoding:
        """One hypothesis, positioned after the prefix and its separator."""

    def spell(self, word: str) -> tuple[int, ...]:
        """The tokens that `Decoding` uses for a word."""
        return (self.vocabulary.ids.get(word, UNKNOWN_ID),)

    @abstractmethod
    def token_vectors(self) -> Tensor:
        """A row for each token of `spell`, which generation uses to detect synonyms."""

    def unknown_words(self, events: Sequence[Event]) -> list[str]:
        """The words that this model reads as `<unk>`."""
        odd = [e.tokens()[3] for e in events if e.tokens()[3] not in (NULL, *PREPOSITIONS)]
        return self.vocabulary.unknown_words(events) + odd

    def borrowed_words(self, prefix: Sequence[Event]) -> dict[str, tuple[int, ...]]:
        """Participants that decoding can repeat from the prefix, known or not, and their tokens."""
        return {}

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def batch_of(self, sequences: Sequence[Sequence[Event]]) -> Batch:
        """Sequences of one length, each its own source and target."""
        rare: dict[str, int] = {}
        ids = self._tensor([self.vocabulary.encode(events, rare) for events in sequences])
        return Batch(ids, ids, list(rare))

    def continuations_of(
        self, prefixes: Sequence[Sequence[Event]], candidates: Sequence[Sequence[Sequence[Event]]]
    ) -> Batch:
        rare: dict[str, int] = {}
        encode = self.vocabulary.encode
        source = self._tensor([encode(events, rare) for events in prefixes])
        target = self._tensor([[encode(events, rare) for events in row] for row in candidates])
        return Batch(source, target, list(rare))

    def _tensor(self, ids: list) -> Tensor:
        return torch.tensor(ids, device=self.device)
