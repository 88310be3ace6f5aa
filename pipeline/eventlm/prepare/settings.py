"""How events become sequences, a vocabulary, perturbed copies and cloze items."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from eventlm.settings import Settings, Share

MAX_EVENTS = 20


class SegmentSettings(Settings):
    sentences: PositiveInt
    count_empty_sentences: bool
    min_events: PositiveInt
    max_events: Annotated[int, Field(ge=6, le=MAX_EVENTS)]  # a cloze item needs six
    overflow: Literal["split", "drop"]
    keep_negated: bool
    keep_particles: bool
    keep_conjuncts: bool
    keep_long_relations: bool
    dev_share: Annotated[float, Field(gt=0, lt=1)]
    test_share: Annotated[float, Field(gt=0, lt=1)]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.min_events > self.max_events:
            raise ValueError("min_events is above max_events")
        if self.dev_share + self.test_share >= 1:
            raise ValueError("dev_share and test_share leave nothing to train on")
        return self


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
