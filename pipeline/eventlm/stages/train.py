"""Training one model."""

import json
import math
import platform
import sys
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from eventlm.files import fingerprint, write_json, write_text
from eventlm.jobs import checkpoint_folder
from eventlm.lexicon.vectors import other_vectors
from eventlm.model_folder import save_model
from eventlm.models.base.event_model import EventModel
from eventlm.nn.devices import keep_freed_memory, memory_advice
from eventlm.nn.pretrained import Pretrained
from eventlm.prepare.conventions import Conventions
from eventlm.prepare.sequences import read_events
from eventlm.prepare.tokens import Tokens
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.project.stamps import stamp_of
from eventlm.project.template import installed_version
from eventlm.registry import Configured
from eventlm.training.batches import Examples
from eventlm.training.card import model_card
from eventlm.training.loop import train
from eventlm.training.ranks import Rank, launch, needs_launch, this_rank
from eventlm.vocabulary import Vocabulary


def each(params: Params) -> list[str]:
    return params.models


def watched(params: Params, name: str) -> dict[str, Any]:
    settings = params.settings_of(name).pinned()
    revision = settings.model_dump(include={"revision"})
    return {"model": Configured(params.model_for(name), settings), **revision}


def run(params: Params, name: str) -> None:
    params.model_for(name)  # so that a bad setting is reported once, not by every rank
    if needs_launch(params.runtime):
        launch([str(paths.PLUGINS.parent), "train", name], params.runtime)
    else:
        with this_rank(params.runtime) as rank, memory_advice():
            _train(params, name, rank)


def checkpoints_of(params: Params, name: str) -> Path:
    """Any change of params, data or code gives another folder, so no old checkpoint is used."""
    identity = fingerprint(
        stamp_of(sys.modules[__name__], params, name),
        params.train.model_dump_json(),
        params.settings_of(name).model_dump_json(),
        torch.__version__,
        Path(params.vectors.path),
        *(paths.TOKENS, _examples(params, name), paths.VOCABULARY.parent, paths.SEQUENCES),
    )
    return paths.checkpoints() / f"{name}-{identity}"


def new_model(params: Params, name: str) -> EventModel:
    vocabulary = Vocabulary.load(paths.VOCABULARY)
    read_rare = partial(other_vectors, Path(params.vectors.path), vocabulary)
    vectors, settings = Pretrained(np.load(paths.EMBEDDINGS), read_rare), params.settings_of(name)
    torch.manual_seed(params.train.seed)
    model = params.model_for(name).code.create(settings.pinned(), vocabulary, vectors)
    model.conventions = Conventions.load(paths.SEQUENCES)
    return model


def _train(params: Params, name: str, rank: Rank) -> None:
    settings, checkpoints = params.train, checkpoints_of(params, name)
    model, definition = new_model(params, name), params.model_for(name)
    own = model.settings
    source = Tokens(paths.TOKENS), _examples(params, name), model.vocabulary
    counted = Examples(*source, settings.max_sequences, originals_only=settings.equal_steps)
    steps = settings.steps or math.ceil(own.epochs * counted.steps_per_epoch(own.batch_size))
    del counted
    examples = Examples(*source, settings.max_sequences, settings.originals_only)
    dev = [e for chunk in read_events(paths.split("dev"), settings.dev_sequences) for e in chunk]
    with checkpoint_folder(checkpoints) if rank.is_leader else nullcontext():
        keep_freed_memory()
        rank.wait_for_all()
        curve = train(model, examples, steps, dev, settings, params.runtime, rank, checkpoints)
        if rank.is_leader:
            card = model_card(
                definition.name, _facts(params, name, model, examples, len(dev)), curve
            )
            save_model(model, name, paths.MODELS / name, card)
            table = pd.DataFrame(curve).to_csv(index=False, lineterminator="\n")
            write_text(paths.METRICS / "curves" / f"{name}.csv", table)
            write_json(paths.METRICS / "training" / f"{name}.json", {"steps": curve[-1]["step"]})


def _examples(params: Params, name: str) -> Path:
    return paths.EXAMPLES / f"{params.model_for(name).code.family}.parquet"


def _facts(
    params: Params, name: str, model: EventModel, examples: Examples, dev: int
) -> dict[str, Any]:
    originals = int(np.count_nonzero(np.bincount(examples.sequences)))
    pretrained = model.settings.model_dump(include={"pretrained", "revision"})
    packages = ["eventlm", "torch", *(["transformers"] if pretrained else [])]
    origins = {"corpus": paths.CORPUS_NAME, "perturbation": paths.PERTURBATION}
    is_control = params.train.originals_only
    return {
        **{key: json.loads(file.read_bytes()) for key, file in origins.items() if file.exists()},
        "events": {"kind": model.conventions.kind, **model.conventions.form.model_dump()},
        "training sequences": f"{originals:,}",
        "perturbed copies": "none: a control" if is_control else f"{len(examples) - originals:,}",
        "dev sequences": f"{dev:,}",
        **pretrained,
        "seed": params.train.seed,
        "versions": {p: installed_version(p) for p in packages}
        | {"Python": platform.python_version()},
    }
