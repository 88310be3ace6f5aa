"""Each model's hyperparameters. Apart from the models, so that checking them needs no PyTorch."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from eventlm.settings import Settings, Text
from eventlm.vocabulary import RESERVED

Rate = Annotated[float, Field(ge=0, lt=1)]


class ModelSettings(Settings):
    epochs: PositiveFloat
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    weight_decay: NonNegativeFloat
    clip_norm: PositiveFloat


class WordModelSettings(ModelSettings):
    embedding_size: PositiveInt
    hidden_size: PositiveInt
    dropout: Rate
    output: Literal["adaptive", "full"]
    tie_embeddings: bool
    frequency_bias: bool
    embedding_norm: PositiveFloat | None


class RnnlmSettings(WordModelSettings):
    layers: PositiveInt


class RoleSettings(RnnlmSettings):
    role_size: PositiveInt


class AutoencoderSettings(WordModelSettings):
    latent_size: PositiveInt
    input_feeding: bool
    word_dropout: Rate


class VaeSettings(AutoencoderSettings):
    kl_anneal_steps: PositiveInt


class QuantisedSettings(AutoencoderSettings):
    latents: PositiveInt
    codes: PositiveInt
    commitment: NonNegativeFloat
    quantisation_weight: NonNegativeFloat
    restart_after: PositiveInt | None


class HaqaeSettings(QuantisedSettings):
    parent_weight: NonNegativeFloat
    shortcut: bool
    stand_ins: Annotated[int, Field(gt=len(RESERVED))] | None
    freeze_embeddings: bool

    @model_validator(mode="after")
    def _shortcut_reaches_the_output(self) -> Self:
        if self.shortcut and not self.tie_embeddings:
            raise ValueError("shortcut needs tie_embeddings")
        return self


class PointerSettings(ModelSettings):
    hidden_size: PositiveInt
    copying: bool
    rare_words: bool
    contrast: NonNegativeFloat


class Gpt2Settings(ModelSettings):
    pretrained: Text
    borrow_embeddings: bool
