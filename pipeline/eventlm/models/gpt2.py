"""A pretrained causal language model, fine-tuned on event tokens (Koupaee et al. 2021)."""

from typing import Any, Self

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from eventlm.events import MASK, NULL, SEPARATOR, UNKNOWN, Event
from eventlm.models.base.subword_model import SubwordModel, SubwordSettings, Words, load_pretrained
from eventlm.models.registry import model
from eventlm.nn.packing import Subwords
from eventlm.nn.pretrained import Pretrained
from eventlm.settings import Text
from eventlm.vocabulary import Vocabulary

# The tokens that are added, and the text whose embedding each may start from.
SPECIAL_TOKENS = {SEPARATOR: ";", NULL: ",", MASK: " _", UNKNOWN: " something"}


class Gpt2Settings(SubwordSettings):
    epochs: PositiveFloat = 1.0
    batch_size: PositiveInt = 16
    learning_rate: PositiveFloat = 6.25e-05
    weight_decay: NonNegativeFloat = 0.01
    clip_norm: PositiveFloat = 1.0
    pretrained: Text = "openai-community/gpt2"
    borrow_embeddings: bool = True
    """Added tokens start from ordinary ones, such as `;` for `<TUP>`, not at random."""


@model("gpt2", Gpt2Settings)
class Gpt2(SubwordModel):
    neutral_seed = Event("did", "someone", "something")

    @classmethod
    def create(cls, settings: Any, vocabulary: Vocabulary, pretrained: Pretrained) -> Self:
        network, tokenizer = load_pretrained(settings, "gpt2")
        tokenizer.add_tokens(list(SPECIAL_TOKENS), special_tokens=True)
        network.resize_token_embeddings(len(tokenizer), mean_resizing=False)
        if settings.borrow_embeddings:
            for layer in (network.get_input_embeddings(), network.get_output_embeddings()):
                for token, text in SPECIAL_TOKENS.items():
                    lenders = layer.weight.data[tokenizer.encode(text, add_special_tokens=False)]
                    layer.weight.data[tokenizer.convert_tokens_to_ids(token)] = lenders.mean(dim=0)
        return cls(settings, vocabulary, network, tokenizer)

    def tokenize(self, word: str) -> Subwords:
        if word in SPECIAL_TOKENS:
            return (self.tokenizer.convert_tokens_to_ids(word),)
        return self.encode(f" {word}")

    def written(self, events: Words) -> Subwords:
        return self.context(events)[1:-1]

    def context(self, events: Words) -> Subwords:
        words = (word for event in events for word in (*event, SEPARATOR))
        return (self.start_token, *(token for word in words for token in self.spell(word)))
