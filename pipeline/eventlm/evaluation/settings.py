"""What a model is evaluated on, beyond the dev and test splits."""

from collections import Counter
from typing import Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from eventlm.corpus.settings import ReaderSettings
from eventlm.errors import UserError
from eventlm.settings import Name, Settings, Text
from eventlm.typed.short_forms import parse_events

ClozeSet = Literal["nyt_val", "nyt_test", "blogs", "novels", "news"]
Benchmark = Literal["cmcnc", "cmcnc_dev", "mcnc", "proscript", "proscript_dev"]
TUNING_SETS = "dev", "nyt_val", "cmcnc_dev", "proscript_dev"  # they choose weights and settings


class EvaluateSettings(Settings):
    published: list[Literal[ClozeSet, Benchmark]] = Field(default=[])
    """Sets to download and score: the papers' `nyt_val`, `nyt_test`, `blogs`, `novels` and
    `news`, and the published tasks."""
    cloze_files: dict[Name, Text] = Field(default={})
    """`{name: file}` for your own cloze files."""
    task_files: dict[Name, Text] = Field(default={})
    """`{name: file}` for your own task files."""
    corpora: dict[Name, ReaderSettings] = Field(default={})
    """`{name: {path: ...}}` for out-of-domain text, prepared like the test split. It takes the
    keys of `corpus`, except those of a download."""
    extra_tasks: list[Text] = Field(default=["next_event", "order", "hard", "roles"])
    """Tasks to score beside Inverse Narrative Cloze. Each takes time."""
    encoder: bool = True
    """Score the `encoder` baseline, the strongest and the slowest."""
    max_items: PositiveInt | None = None
    """Score only so many items of each set."""
    max_sequences: PositiveInt | None = None
    """Measure perplexity on only so many sequences of each set."""
    beam: PositiveInt | None = 5
    """The beam width for schemas, or null to generate none."""
    seeds: list[Text] = Field(default=[])
    """The seeds of the report's schemas, such as `police arrested man, man denied charges`.
    With none, 12 typical events of the training split."""

    @property
    def set_names(self) -> list[str]:
        return ["dev", "test", *self.published, *self.cloze_files, *self.task_files, *self.corpora]

    @field_validator("seeds")
    @classmethod
    def _seeds_are_events(cls, seeds: list[str]) -> list[str]:
        for seed in seeds:
            try:
                parse_events(seed)
            except UserError as error:
                raise ValueError(
                    f'"{seed}" should be short forms, SUBJECT VERB [PREPOSITION] [OBJECT] with one '
                    "word each and commas between events"
                ) from error
        return seeds

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        for name, corpus in self.corpora.items():
            if corpus.more:
                raise ValueError(
                    f"corpora.{name} takes one path; make each of `more` a set of its own"
                )
        name, uses = Counter(self.set_names).most_common(1)[0]
        if uses > 1:
            raise ValueError(f'two evaluation sets are called "{name}"')
        return self
