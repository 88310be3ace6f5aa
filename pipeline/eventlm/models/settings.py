"""Each model's hyperparameters. Apart from the models, so that checking them needs no PyTorch."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from eventlm.settings import Settings, Text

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


class Gpt2Settings(ModelSettings):
    pretrained: Text
    borrow_embeddings: bool
