"""What every word-level model shares: embeddings, the output layer, scoring and decoding."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, Self

import numpy as np
import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from eventlm.errors import UserError
from eventlm.events import PERIOD, PREPOSITION, Event
from eventlm.lexicon.similarity import centring
from eventlm.models.base.event_model import Batch, Decoding, EventModel, Loss, ModelSettings
from eventlm.nn.layers import Dropout, State
from eventlm.nn.output import AdaptiveOutput, FullOutput
from eventlm.nn.pretrained import Pretrained
from eventlm.settings import Rate
from eventlm.vocabulary import PREPOSITION_VALUES, SEPARATOR_ID, UNKNOWN_ID, Vocabulary


class WordModelSettings(ModelSettings):
    embedding_size: PositiveInt = 300
    """It must equal the size of the word vectors."""
    hidden_size: PositiveInt = 256
    """The width of a GRU."""
    dropout: Rate = 0.2
    """The dropout rate."""
    output: Literal["adaptive", "full"] = "adaptive"
    """The papers' `full` softmax, or a faster `adaptive` one."""
    tie_embeddings: bool = True
    """The encoder, the decoder and the output share one matrix."""
    frequency_bias: bool = True
    """Output biases start at log frequencies."""
    embedding_norm: PositiveFloat | None = 3.0
    """Pretrained vectors are centred and scaled to this length; null leaves them as they are."""


class WordModel(EventModel):
    """A subclass says how to start and how to run its recurrent network."""

    settings: WordModelSettings

    def __init__(self, settings: WordModelSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.embedding = self.new_embedding()
        self.dropout = Dropout(settings.dropout)
        if settings.tie_embeddings:
            weight = self.embedding.weight
        else:
            weight = nn.Linear(settings.hidden_size, len(vocabulary), bias=False).weight
        self.feature_size = weight.shape[1]
        layer = AdaptiveOutput if settings.output == "adaptive" else FullOutput
        self.output = layer(weight)  # type: ignore[arg-type]

    @abstractmethod
    def initial_state(self, source: Tensor) -> State:
        """The state before any token, having encoded `source` (batch, time) if the model can."""

    @abstractmethod
    def run(self, state: State, inputs: Tensor, slot: int = 0) -> tuple[Tensor, State]:
        """(batch, time) -> features (batch, time, width), the first of which predicts `slot`."""

    @classmethod
    def create(cls, settings: Any, vocabulary: Vocabulary, pretrained: Pretrained) -> Self:
        model = cls(settings, vocabulary)
        if pretrained.known.size:
            model._start_at_vectors(pretrained.known)
        if settings.frequency_bias:
            model.output.start_at_frequencies(torch.tensor(vocabulary.counts))
        return model

    def new_embedding(self) -> nn.Embedding:
        embedding = nn.Embedding(len(self.vocabulary), self.settings.embedding_size)
        nn.init.uniform_(embedding.weight, -0.1, 0.1)
        return embedding

    def word_embeddings(self) -> list[nn.Embedding]:
        return [self.embedding]

    def token_vectors(self) -> Tensor:
        return self.embedding.weight

    def tokens(self, events: Tensor) -> Tensor:
        """(..., n, 4) -> (..., 5n + 1): a separator before each event and after the last.

        The first separator starts the sequence, so `[:-2]` are inputs and `[1:-1]` targets.
        """
        known = events.masked_fill(events >= len(self.vocabulary), UNKNOWN_ID)
        prepositions = known[..., PREPOSITION]
        prepositions.masked_fill_(prepositions >= PREPOSITION_VALUES, UNKNOWN_ID)
        separated = functional.pad(known, (0, 1), value=SEPARATOR_ID).flatten(-2)
        return functional.pad(separated, (1, 0), value=SEPARATOR_ID)

    def forward(self, batch: Batch, step: int = 0) -> Loss:
        state = self.initial_state(self.tokens(batch.source)[:, 1:-1])
        return Loss(self.total_nll(state, batch.target))

    def total_nll(self, state: State, target: Tensor) -> Tensor:
        tokens = self.tokens(target)
        features, _ = self.run(state, tokens[:, :-2])
        return self.output.total_nll(self.dropout(features), tokens[:, 1:-1])

    def sequence_nll(self, state: State, target: Tensor) -> Tensor:
        tokens = self.tokens(target)
        features, _ = self.run(state, tokens[:, :-2])
        return self.output.sequence_nll(features, tokens[:, 1:-1])

    def sequence_costs(self, batch: Batch) -> tuple[Tensor, Tensor]:
        state = self.initial_state(self.tokens(batch.source)[:, 1:-1])
        nll = self.sequence_nll(state, batch.target)
        return nll, torch.zeros_like(nll)

    def continuation_log_probs(self, batch: Batch) -> Tensor:
        rows, candidates = batch.target.shape[:2]
        state = self.after_prefix(batch.source)
        state = tuple(part.repeat_interleave(candidates, dim=0) for part in state)
        return -self.sequence_nll(state, batch.target.flatten(0, 1)).view(rows, candidates)

    def start_decoding(self, prefix: Sequence[Event]) -> Decoding:
        return WordDecoding(self, self.after_prefix(self.batch_of([prefix]).source))

    def after_prefix(self, prefix: Tensor) -> State:
        tokens = self.tokens(prefix)
        # An encoder sees only the prefix: shown a candidate, it would copy the answer.
        return self.run(self.initial_state(tokens[:, 1:]), tokens[:, :-1])[1]

    def _start_at_vectors(self, vectors: np.ndarray) -> None:
        if vectors.shape[1] != self.settings.embedding_size:
            raise UserError(
                f"The word vectors have {vectors.shape[1]} dimensions, but the model's "
                f"embedding_size is {self.settings.embedding_size}. Make them equal in params.yaml."
            )
        has_vector = vectors.any(axis=1)
        known = vectors[has_vector]
        if self.settings.embedding_norm:
            known = centring(known, np.ones(len(known)))(known) * self.settings.embedding_norm
        for embedding in self.word_embeddings():
            embedding.weight.data[torch.from_numpy(has_vector)] = torch.tensor(known)


class WordDecoding:
    log_probs: Tensor

    def __init__(self, model: WordModel, state: State, prefixes: int = 1) -> None:
        self._model, self._state, self._slot = model, state, 0
        rows = torch.arange(prefixes, device=model.device)
        self.advance(rows, torch.full_like(rows, SEPARATOR_ID))

    def advance(self, parents: Tensor, tokens: Tensor) -> None:
        state = tuple(part[parents] for part in self._state)
        features, self._state = self._model.run(state, tokens[:, None], self._slot)
        self.log_probs = self._model.output.log_probs(features[:, 0], self._slot)
        self._slot = (self._slot + 1) % PERIOD
