"""A model folder: weights, settings and vocabulary, which load with nothing else present."""

import inspect
import json
from pathlib import Path
from typing import Any

import torch
from pydantic import BaseModel, ValidationError
from safetensors.torch import load_model as load_weights
from safetensors.torch import save

from eventlm.errors import UserError
from eventlm.files import atomic_folder, sha256, write_json, write_text
from eventlm.models.base.event_model import EventModel
from eventlm.models.registry import MODELS
from eventlm.prepare.conventions import Conventions
from eventlm.vocabulary import Vocabulary

FORMAT_VERSION = 2
# What a folder of format 1 implies for the settings that it lacks.
_FORMAT_1: dict[str, dict[str, Any]] = {
    "pointer": {"contrast_group": None},
    "gpt2": {"revision": None},
}
CARD = "README.md"
CONFIG, WEIGHTS, VOCABULARY = "config.json", "weights.safetensors", "vocabulary.parquet"


class _Versioned(BaseModel):
    format_version: int


class Config(_Versioned):
    model: str
    plugin: str | None = None  # the file that defined the model, unless it is built in
    settings: dict
    sha256: dict[str, str]


def save_model(model: EventModel, name: str, folder: Path, card: str = "") -> None:
    definition = MODELS[name]
    with atomic_folder(folder) as draft:
        # Tied weights are stored once, under their first name; loading ties them again.
        stored = {**dict(model.named_parameters()), **dict(model.named_buffers())}
        tensors = {
            key: value.cpu().contiguous()
            for key, value in model.state_dict().items()
            if key in stored
        }
        (draft / WEIGHTS).write_bytes(save(tensors))
        model.vocabulary.save(draft / VOCABULARY)
        model.conventions.save(draft)
        model.save_extras(draft)
        files = sorted(path for path in draft.rglob("*") if path.is_file())
        config = Config(
            format_version=FORMAT_VERSION,
            model=name,
            settings=model.settings.model_dump(mode="json"),
            plugin=None if definition.is_built_in else Path(inspect.getfile(definition.code)).name,
            sha256={path.relative_to(draft).as_posix(): sha256(path) for path in files},
        )
        write_json(draft / CONFIG, config.model_dump())
        if card:  # with no checksum, so that its owner may add to it
            write_text(draft / CARD, card)


def load_model(folder: Path, device: torch.device) -> EventModel:
    config = read_config(folder)
    if config.model not in MODELS:
        raise _unknown(folder, config)
    for name, checksum in config.sha256.items():
        if not (folder / name).is_file():
            raise _damaged(folder, f"{name} is missing")
        if sha256(folder / name) != checksum:
            raise _damaged(folder, f"{name} does not match its checksum")
    try:
        settings = MODELS[config.model].settings.model_validate_json(json.dumps(config.settings))
    except ValidationError as error:
        if config.plugin or error.errors()[0]["type"] == "extra_forbidden":
            raise _changed(folder, config, _first_problem(error)) from error
        raise _damaged(folder, _first_problem(error)) from error
    with torch.random.fork_rng(devices=[]):  # loading leaves the caller's random state alone
        model = MODELS.running(config.model, settings).code.skeleton(
            settings, Vocabulary.load(folder / VOCABULARY), folder
        )
    try:
        load_weights(model, folder / WEIGHTS)
    except RuntimeError as error:
        reason = f"the weights do not fit the settings in {CONFIG}"
        raise (
            _changed(folder, config, reason) if config.plugin else _damaged(folder, reason)
        ) from error
    model.conventions = Conventions.load(folder)
    return model.to(device).eval()


def read_config(folder: Path) -> Config:
    if not (folder / CONFIG).is_file():
        raise UserError(
            f"{folder} is not a model folder: it has no {CONFIG}. `dvc repro` writes models "
            "to models/NAME."
        )
    text = (folder / CONFIG).read_bytes()
    try:
        if (version := _Versioned.model_validate_json(text).format_version) > FORMAT_VERSION:
            raise UserError(
                f"{folder} has format version {version}, and this eventlm reads up to "
                f"{FORMAT_VERSION}. Upgrade eventlm."
            )
        config = Config.model_validate_json(text)
    except ValidationError as error:
        raise _damaged(folder, _first_problem(error)) from error
    if version == 1:
        config.settings = _FORMAT_1.get(config.model, {}) | config.settings
    return config


def _first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    return ": ".join([CONFIG, *map(str, problem["loc"]), problem["msg"]])


def _damaged(folder: Path, reason: str) -> UserError:
    return UserError(f"{folder} is damaged: {reason}. Copy it again, or run `dvc checkout`.")


def _unknown(folder: Path, config: Config) -> UserError:
    advice = "Upgrade eventlm."
    if config.plugin:
        advice = (
            f"It needs the plugin that defines it, pipeline/{config.plugin} of the project that "
            "trained it. Work in that project, or copy the definition to your pipeline/plugins.py."
        )
    return UserError(f'{folder} holds a "{config.model}", which is not registered here. {advice}')


def _changed(folder: Path, config: Config, reason: str) -> UserError:
    advice = (
        f"Restore its pipeline/{config.plugin}, or train it again"
        if config.plugin
        else "Upgrade eventlm"
    )
    return UserError(
        f'{folder} was made by another version of "{config.model}" ({reason}). {advice}.'
    )
