"""A pretrained causal language model, fine-tuned on events written as short sentences."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt
from torch import nn

from eventlm.errors import UserError
from eventlm.events import MASK, NULL, OBJECT, PREPOSITION, SEPARATOR, SUBJECT, UNKNOWN, VERB, Event
from eventlm.models.base.event_model import Writing
from eventlm.models.base.subword_model import SubwordModel, SubwordSettings, Words, load_pretrained
from eventlm.models.registry import model
from eventlm.nn.packing import Subwords
from eventlm.nn.pretrained import Pretrained
from eventlm.settings import Text
from eventlm.vocabulary import Vocabulary

READING_ORDER = SUBJECT, VERB, PREPOSITION, OBJECT
HEADING = "Events:"
SPECIAL_TEXTS = {SEPARATOR: ".", NULL: "", MASK: " _", UNKNOWN: " something"}
DEFAULT_BASE = "HuggingFaceTB/SmolLM2-135M"
DEFAULT_REVISION = "93efa2f097d58c2a74874c7e644dbc9b0cee75a2"


class PhraseSettings(SubwordSettings):
    epochs: PositiveFloat = 1.0
    batch_size: PositiveInt = 32
    learning_rate: NonNegativeFloat = 0.0005
    weight_decay: NonNegativeFloat = 0.0
    clip_norm: PositiveFloat = 1.0
    pretrained: Text = DEFAULT_BASE
    tuned_share: Annotated[float, Field(gt=0, le=1)] = 0.5
    """The share of its layers that train, from the top. Embeddings never do."""
    bf16: bool = True

    def pinned(self) -> Self:
        if (self.pretrained, self.revision) == (DEFAULT_BASE, None):
            return self.model_copy(update={"revision": DEFAULT_REVISION})
        return super().pinned()


@model("phrase", PhraseSettings)
class Phrase(SubwordModel):
    """A pretrained language model, fine-tuned on events written as short sentences."""

    settings: PhraseSettings
    writing = Writing(READING_ORDER, has_last_separator=True, has_any_word=True)
    # An empty context. Every training sequence starts from one, so PMI's denominator is trained.
    neutral_seed = Event(NULL, NULL, NULL)

    def __init__(self, settings: Any, vocabulary: Vocabulary, network: Any, tokenizer: Any) -> None:
        super().__init__(settings, vocabulary, network, tokenizer)
        self._opening = (self.start_token, *self.encode(HEADING))

    @classmethod
    def create(cls, settings: Any, vocabulary: Vocabulary, pretrained: Pretrained) -> Self:
        network, tokenizer = load_pretrained(settings, "phrase")
        layers = _layers(network.requires_grad_(False))
        layers[-math.ceil(settings.tuned_share * len(layers)) :].requires_grad_(True)
        return cls(settings, vocabulary, network, tokenizer)

    def tokenize(self, word: str) -> Subwords:
        # In capitals, the stops of "U.S." cannot be taken for the end of an event.
        return self.encode(SPECIAL_TEXTS.get(word, f" {word.upper() if '.' in word else word}"))

    def written(self, events: Words) -> Subwords:
        sentences = (
            [token for slot in READING_ORDER for token in self.spell(event[slot])]
            for event in events
        )
        stop = self.spell(SEPARATOR)
        return tuple(token for each in sentences if each for token in (*each, *stop))

    def context(self, events: Words) -> Subwords:
        return self._opening + self.written(events)

    def borrowed_words(self, prefix: Sequence[Event]) -> dict[str, Subwords]:
        participants = (word for event in prefix for word in (event.subject, event.object))
        return {word: self.spell(word) for word in participants if word not in SPECIAL_TEXTS}


def _layers(network: Any) -> nn.ModuleList:
    """Architectures give them different names, but they are the list with the most weights."""
    lists = [each for each in network.modules() if isinstance(each, nn.ModuleList)]
    if not lists:
        raise UserError(f"A {type(network).__name__} has no list of layers to tune.")
    return max(lists, key=lambda layers: sum(weight.numel() for weight in layers.parameters()))
