"""Training one model."""

import math
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from eventlm.files import fingerprint, write_text
from eventlm.jobs import checkpoint_folder
from eventlm.model_folder import save_model
from eventlm.models.registry import MODELS, model_class
from eventlm.nn.devices import keep_freed_memory, memory_advice
from eventlm.nn.pretrained import Pretrained
from eventlm.prepare.sequences import read_events
from eventlm.prepare.tokens import Tokens
from eventlm.prepare.vectors import other_vectors
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.training.batches import Examples
from eventlm.training.loop import train
from eventlm.training.ranks import Rank, run_on_ranks
from eventlm.vocabulary import Vocabulary

_CODE = """stages/train.py corpus models nn training prepare evaluation/perplexity.py events.py
    tables.py vocabulary.py"""


def run(params: Params, name: str) -> None:
    folder = checkpoints_of(params, name)
    run_on_ranks(partial(_train, params.model_dump(), name, folder), params.runtime)


def checkpoints_of(params: Params, name: str) -> Path:
    """Any change of params, data or code gives another folder, so no old checkpoint is used."""
    pretrained = getattr(params.settings_of(name), "pretrained", "")
    identity = fingerprint(
        Path(pretrained) if pretrained else "",  # a name that is no folder adds nothing
        params.settings_of(name).model_dump_json(),
        params.train.model_dump_json(),
        torch.__version__,
        Path(params.vectors.path),
        *(paths.TOKENS, _examples(name), paths.VOCABULARY.parent, paths.split("dev")),
        *(Path(__file__).parents[1] / part for part in _CODE.split()),
    )
    return paths.checkpoints() / f"{name}-{identity}"


def _train(values: dict, name: str, checkpoints: Path, rank: Rank) -> None:
    params = Params.model_validate(values)
    vocabulary = Vocabulary.load(paths.VOCABULARY)
    read_rare = partial(other_vectors, Path(params.vectors.path), vocabulary)
    own = params.settings_of(name)
    torch.manual_seed(params.train.seed)
    with memory_advice():
        pretrained = Pretrained(np.load(paths.EMBEDDINGS), read_rare)
        model = model_class(name).create(own, vocabulary, pretrained)
    source = Tokens(paths.TOKENS), _examples(name), model.vocabulary
    examples = Examples(*source, params.train.max_sequences)
    steps = params.train.steps or math.ceil(own.epochs * examples.steps_per_epoch(own.batch_size))
    if params.train.originals_only:
        examples = Examples(*source, params.train.max_sequences, originals_only=True)
    dev = [
        e for chunk in read_events(paths.split("dev"), params.train.dev_sequences) for e in chunk
    ]
    with checkpoint_folder(checkpoints) if rank.is_leader else nullcontext(), memory_advice():
        keep_freed_memory()
        rank.wait_for_all()
        curve = train(model, examples, steps, dev, params.train, params.runtime, rank, checkpoints)
        if rank.is_leader:
            save_model(model, name, paths.MODELS / name)
            table = pd.DataFrame(curve).to_csv(index=False, lineterminator="\n")
            write_text(paths.METRICS / "curves" / f"{name}.csv", table)


def _examples(name: str) -> Path:
    return paths.EXAMPLES / f"{MODELS[name].family}.parquet"
