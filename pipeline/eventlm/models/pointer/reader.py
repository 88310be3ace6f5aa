"""What each event says of its own next word, and what it offers to the events after it."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from eventlm.models.pointer.lexicon import Lexicon
from eventlm.vocabulary import MASK_ID, NULL_ID, PREPOSITION_VALUES, UNKNOWN_ID

KEY_SIZE = 32
INPUT_SCALE = 10  # the vectors have length 1
TOPIC_SCALE = 6
NEVER = -50.0  # a log-weight


class Reading(NamedTuple):
    """Each has (batch, events) first. Then 3 is the slots of the verb, subject and object."""

    words: Tensor  # (3,): word ids, which tell even unknown words apart
    entries: Tensor  # (3,)
    # For the event's own words, each from the words before it:
    queries: Tensor  # (3, width)
    copy_queries: Tensor  # (3, KEY_SIZE)
    generate_logits: Tensor  # (3,): against the logits of copying
    preposition_log_probs: Tensor  # (PREPOSITION_VALUES,)
    # For the words of later events:
    topics: Tensor  # (3, width): added to each slot's query
    keys: Tensor  # (3, KEY_SIZE)
    salience: Tensor  # (3, 3): the logit of copying each word into each slot


class Choices(NamedTuple):
    """How each word of (batch, events, 3) may arise. Log-shares, whose shares sum to one."""

    queries: Tensor  # (..., width)
    generate: Tensor
    copy: Tensor  # (..., the row's words)


class Reader(nn.Module):
    """Reads every event alone, which is what makes all pairs of seeds and continuations cheap."""

    def __init__(self, lexicon: Lexicon, hidden_size: int) -> None:
        super().__init__()
        self.lexicon = lexicon
        width = lexicon.vectors.shape[1]

        def zeros(*shape: int) -> nn.Parameter:
            return nn.Parameter(torch.zeros(shape))

        self.from_word = nn.Linear(width + 1, hidden_size)
        self.slots, self.starts = zeros(3, hidden_size), zeros(4, hidden_size)
        self.to_state = nn.Parameter(torch.randn(3, hidden_size, hidden_size) * hidden_size**-0.5)
        self.to_queries = zeros(3, hidden_size, width)
        self.to_copy_query = nn.Linear(hidden_size, KEY_SIZE)
        self.to_preposition = nn.Linear(hidden_size, PREPOSITION_VALUES)
        self.to_key, self.to_generate = zeros(hidden_size, KEY_SIZE), zeros(hidden_size)
        self.to_weights, self.slot_weights = zeros(hidden_size, 6), zeros(3, 6)
        self.frequency_weights = zeros(6)
        self.metric = zeros(width, width)

    def forward(self, words: Tensor, entries: Tensor) -> Reading:
        vectors = self.lexicon.vectors[entries].float()
        frequency = self.lexicon.frequency[entries][..., None]
        inputs = torch.cat([INPUT_SCALE * vectors, frequency], dim=-1)
        hidden = functional.gelu(self.from_word(inputs) + self.slots)
        sums = torch.einsum("bikh,khg->bikg", hidden, self.to_state).cumsum(dim=2)
        states = functional.gelu(functional.pad(sums, (0, 0, 1, 0)) + self.starts)
        before, whole = states[:, :, :3], states[:, :, 3]

        # Adam moves every weight alike, so these factors set how fast each part learns.
        weights = 2 * (frequency * self.frequency_weights + self.slot_weights)
        topicality, salience = (weights + 0.3 * hidden @ self.to_weights).chunk(2, dim=-1)
        pooled = 2 * topicality.sigmoid().mT @ vectors
        is_blank = (words == UNKNOWN_ID) | (words == MASK_ID) | (words == NULL_ID)
        return Reading(
            words,
            entries,
            queries=torch.einsum("bikh,khd->bikd", before, self.to_queries),
            copy_queries=self.to_copy_query(before) * KEY_SIZE**-0.5,
            generate_logits=3 + 0.3 * before @ self.to_generate,
            preposition_log_probs=self.to_preposition(whole).log_softmax(dim=-1),
            topics=TOPIC_SCALE * pooled + pooled @ self.metric,
            keys=hidden @ self.to_key,
            salience=salience.masked_fill(is_blank[..., None], NEVER),
        )
