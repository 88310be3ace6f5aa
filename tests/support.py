"""Made-up news, and small models and projects built on it."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch
from ruamel.yaml import YAML

from eventlm.errors import reporting_errors
from eventlm.evaluation.tasks import TASKS
from eventlm.events import Event
from eventlm.models.registry import MODELS
from eventlm.nn.pretrained import Pretrained
from eventlm.prepare.perturb import write_examples
from eventlm.prepare.perturbations import PERTURBATIONS
from eventlm.prepare.tokens import Tokens, VocabularySettings, choose_vocabulary, write_tokens
from eventlm.project.params import REGISTRIES, load_params
from eventlm.stages.check import stage_named
from eventlm.tables import EVENTS, SEQUENCES, write_table
from eventlm.training.batches import Examples

ROOT = Path(__file__).parents[1]
RELEASED = ROOT / "tests" / "released" / "1406eb4"
TINY = load_params(ROOT / "presets" / "tiny.yaml")
# The tiny preset's sizes, for the models that it does not train too.
_SMALL = TINY.model["haqae"]
SMALL_MODELS = {
    name: {key: _SMALL[key] for key in keys.split()} | TINY.model.get(name, {})
    for name, keys in {
        "rnnlm": "",
        "haqae": "",
        "gpt2": "",
        "phrase": "",
        "pointer": "epochs batch_size hidden_size",
        "rnnlm_role": "epochs batch_size hidden_size embedding_size",
        "vae": "epochs batch_size hidden_size embedding_size latent_size",
        "nohier": "epochs batch_size hidden_size embedding_size latent_size latents codes",
        "vector_codes": "epochs hidden_size embedding_size latent_size latents codes",
    }.items()
}
SMALL_MODELS["phrase"] |= {"bf16": False}  # so that every processor rounds alike
SUBWORD_MODELS = {"gpt2", "phrase"}
CPU = torch.device("cpu")

STORIES = [
    (
        "police detectives officers judges",
        "arrested charged questioned released",
        "man thief driver",
    ),
    (
        "firefighters crews neighbors workers",
        "reported reached fought contained",
        "fire forest blaze",
    ),
    ("voters senators parties leaders", "elected backed opposed criticized", "mayor bill plan"),
]
PLACES = "city village station harbor valley".split()


def made_up_events(rng, count):
    subjects, verbs, objects = (words.split() for words in rng.choice(STORIES))
    return [
        Event(rng.choice(verbs), rng.choice(subjects), *ending)
        for _ in range(count)
        for ending in [rng.choice([(rng.choice(objects), None), (rng.choice(PLACES), "in")])]
    ]


def made_up_sequences(count, seed=0):
    rng = random.Random(seed)
    return [made_up_events(rng, rng.randint(2, 8)) for _ in range(count)]


def write_news(path, documents, seed=0):
    """Eight sentences a document, and two events a sentence."""
    rng = random.Random(seed)
    with path.open("w") as output:
        for number in range(documents):
            subjects, verbs, objects = (words.split() for words in rng.choice(STORIES))
            sentences = [
                f"The {rng.choice(subjects)} {one} the {rng.choice(objects)} and {other} the "
                f"{rng.choice(objects)} in the {rng.choice(PLACES)}."
                for one, other in (rng.sample(verbs, 2) for _ in range(8))
            ]
            print(json.dumps({"id": f"n{number}", "text": " ".join(sentences)}), file=output)
    return path


def write_events(path, rows):
    """`rows` need a document_number and a sentence; the rest has defaults."""
    flags = dict.fromkeys(("negated", "conjunct", "long_relation"), False)
    full = [
        {
            "document": f"d{row['document_number']}",
            "text_hash": random.Random(row["document_number"]).getrandbits(64),
            "position": 0,
            "verb": f"v{index}",
            "subject": "s",
            "object": "o",
            **flags,
            **row,
        }
        for index, row in enumerate(rows)
    ]
    write_table(path, pa.Table.from_pylist(full, EVENTS))
    return path


def write_sequences(path, sequences):
    rows = [
        {"document": f"d{n}", "document_number": n, "events": events}
        for n, each in enumerate(sequences)
        for events in [[event._asdict() | {"sentence": s} for s, event in enumerate(each)]]
    ]
    write_table(path, pa.Table.from_pylist(rows, SEQUENCES))
    return path


def examples_of(folder, sequences, kind="none", recipe=TINY.perturb.autoregressive):
    """The training examples and the vocabulary, as the vocab and perturb stages make them."""
    lexicon = write_tokens(write_sequences(folder / "train.parquet", sequences), folder)
    vocabulary = choose_vocabulary(lexicon, VocabularySettings(size=50_000, min_count=1))
    write_examples(
        Tokens(folder), TINY.configured(PERTURBATIONS, kind), recipe, 0, folder / "examples.parquet"
    )
    return Examples(Tokens(folder), folder / "examples.parquet", vocabulary), vocabulary


def made_up_vectors(vocabulary, rare_words=()):
    rng = np.random.default_rng(0)
    known, rare = (rng.normal(size=(len(w), 16)) for w in (vocabulary.words, rare_words))
    return Pretrained(known.astype(np.float32), lambda: (list(rare_words), rare.astype(np.float16)))


def new_model(name, vocabulary, vectors=None, **changes):
    torch.manual_seed(0)
    settings = MODELS[name].settings(**SMALL_MODELS.get(name, {})).model_copy(update=changes)
    none = Pretrained(np.zeros((len(vocabulary), 0)), lambda: ([], np.zeros(0, np.float16)))
    return MODELS.running(name, settings).code.create(settings, vocabulary, vectors or none).eval()


def as_inc(choices):
    return {"inc": TASKS["inc"].asking(choices)}


def set_params(folder, changes):
    yaml = YAML()
    params = yaml.load(folder / "params.yaml")
    for key, value in changes.items():
        *sections, last = key.split(".")
        section = params
        for name in sections:
            section = section.setdefault(name, {})
        section[last] = value
    yaml.dump(params, folder / "params.yaml")


def run(folder, *command, fails=False, **environment):
    result = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert bool(result.returncode) == fails, result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    return result


def stage(folder, *arguments, **options):
    return run(folder, sys.executable, "pipeline", *arguments, **options)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)


def stages_here(*commands):
    """Runs stages in this process, in the working directory."""
    with reporting_errors():
        for command in commands:
            name, *arguments = command.split()
            stage_named(name).run(load_params(Path("params.yaml")), *arguments)


def metrics(project, name):
    return json.loads((project / "metrics" / f"{name}.json").read_text())


def commit(project):
    run(project, "git", "add", "--all")
    run(project, "git", "commit", "--message", "Record the work so far")


def released_project(release, parent):
    """The project that this commit ran, as tests/released/record.py stored it, and committed."""
    shutil.unpack_archive(RELEASED.with_name(f"{release}.zip"), project := parent / release)
    run(project, "git", "init")
    commit(project)
    return project


def documented_plugins():
    page = (ROOT / "docs" / "extending.md").read_text()
    return "\n\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))


def forget_plugins():
    sys.modules.pop("plugins", None)
    for registry in REGISTRIES:
        registry.defined = {k: each for k, each in registry.defined.items() if each.is_built_in}
