"""params.yaml, typed. Every stage checks the whole file before it does any work."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, create_model, model_validator

from eventlm.corpus.settings import ReaderSettings
from eventlm.errors import UserError
from eventlm.evaluation.settings import EvaluateSettings
from eventlm.models.registry import MODELS
from eventlm.models.settings import ModelSettings
from eventlm.prepare.segment import SegmentSettings
from eventlm.prepare.settings import (
    ClozeSettings,
    PerturbSettings,
    VocabularySettings,
)
from eventlm.project import paths
from eventlm.settings import Settings, Text, load_yaml
from eventlm.training.settings import RuntimeSettings, TrainSettings


class CorpusParams(ReaderSettings):
    name: Literal["newsarticles", "allsides"] | None = None
    url: Text | None = None
    sha256: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$")] | None = None

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        is_download = Path(self.path) == paths.DOWNLOADS / "corpus"
        if bool(self.url) != bool(self.sha256):
            raise ValueError("url and sha256 go together")
        if self.url and not is_download:
            raise ValueError("to use url, set path back to data/downloads/corpus")
        if is_download and not (self.url or self.name):
            raise ValueError("set path to your own files, or give a name or a url to download")
        if "://" in self.path:
            raise ValueError("path is for local files; put the address in url, with its sha256")
        return self


class ParserParams(Settings):
    path: Text
    name: Text


class VectorsParams(Settings):
    path: Text
    name: Text | None


_blocks: dict[str, Any] = {name: (model.settings | None, None) for name, model in MODELS.items()}
_ModelBlocks: Any = create_model("ModelBlocks", __base__=Settings, **_blocks)


class Params(Settings):
    models: list[str]
    corpus: CorpusParams
    parser: ParserParams
    vectors: VectorsParams
    segment: SegmentSettings
    vocabulary: VocabularySettings
    cloze: ClozeSettings
    perturb: PerturbSettings
    train: TrainSettings
    model: _ModelBlocks
    evaluate: EvaluateSettings
    runtime: RuntimeSettings

    @model_validator(mode="after")
    def _models_exist(self) -> Self:
        for name in self.models:
            if name not in MODELS:
                raise ValueError(f'models: "{name}" is not one of {", ".join(MODELS)}')
            if getattr(self.model, name) is None:
                raise ValueError(f"models lists {name}, so model.{name} is needed")
        return self

    def settings_of(self, name: str) -> ModelSettings:
        if name not in MODELS or getattr(self.model, name) is None:
            raise UserError(f"params.yaml has no model.{name}.")
        return getattr(self.model, name)


def load_params(path: Path) -> Params:
    if not path.is_file():
        raise UserError(f"There is no {path} here. Run this in a project (see `eventlm init`).")
    return load_yaml(path, Params)
