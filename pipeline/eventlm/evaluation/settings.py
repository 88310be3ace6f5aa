"""What a model is evaluated on, beyond the dev and test splits."""

from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from eventlm.corpus.settings import ReaderSettings
from eventlm.settings import Settings, Text

SetName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]


class EvaluateSettings(Settings):
    published: list[Literal["nyt_val", "nyt_test", "blogs", "novels", "news"]]
    cloze_files: dict[SetName, Text]
    corpora: dict[SetName, ReaderSettings]
    extra_tasks: list[Literal["next_event", "order"]]
    max_items: PositiveInt | None
    max_sequences: PositiveInt | None
    beam: PositiveInt | None

    @property
    def set_names(self) -> list[str]:
        return ["dev", "test", *self.published, *self.cloze_files, *self.corpora]

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        name, uses = Counter(self.set_names).most_common(1)[0]
        if uses > 1:
            raise ValueError(f'two evaluation sets are called "{name}"')
        return self
