"""How events become sequences, a vocabulary, perturbed copies and cloze items."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from eventlm.settings import Settings, Share


class VocabularySettings(Settings):
    size: Annotated[int, Field(ge=50)]
    min_count: PositiveInt


class ClozeSettings(Settings):
    max_items: PositiveInt
    seed: NonNegativeInt


class Recipe(Settings):
    permute_share: Share
    copies_divisor: PositiveFloat
    events_divisor: Annotated[float, Field(gt=1)]


class AutoencoderRecipe(Recipe):
    denoise: bool


class PerturbSettings(Settings):
    kind: Literal["none", "permute", "dropout", "mask"]
    seed: NonNegativeInt
    autoregressive: Recipe
    autoencoder: AutoencoderRecipe
