"""Stores a small project that a release has run, and its answers, for test_projects.py.

Run it on a checkout of that release, with the release's own dependencies:

    PYTHONPATH=CHECKOUT/pipeline:CHECKOUT/tests python record.py COMMIT.zip
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import torch
from support import SMALL_MODELS, STORIES, run, set_params, write_news
from tokenizers import ByteLevelBPETokenizer
from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

from eventlm.files import sha256

SEED = "police arrested man"
MODELS = ["haqae", "phrase"]
QUESTIONS = [
    *(f"score|models/{name}|{SEED}|judges charged man|--json" for name in MODELS),
    f"predict|models/haqae|{SEED}|--top|3",
    f"generate|models/haqae|{SEED}|--decoding|papers",
    "inc|models/haqae|data/evaluation/dev.txt",
    "scripts|pilot landed plane|--json",
]
FLIGHT = """The pilot boarded the plane at gate {}. The pilot started the engine. The engine lost
power. The pilot landed the plane in a {}. The plane hit a {}. An inspector examined the engine."""


def write_inputs():
    rng, words = random.Random(0), [w for story in STORIES for part in story for w in part.split()]
    with write_news(Path("news.jsonl"), 40).open("a") as corpus:
        for number in range(20):
            details = number + 2, rng.choice(["field", "meadow"]), rng.choice(["fence", "tree"])
            text = " ".join(FLIGHT.format(*details).split())
            row = {"id": f"flight{number}", "text": text, "year": 2000 + number % 2}
            print(json.dumps(row), file=corpus)
    lines = (" ".join([word, *(f"{rng.gauss():.2f}" for _ in range(16))]) for word in words)
    Path("vectors.txt").write_text("\n".join(lines))
    bpe, sizes = ByteLevelBPETokenizer(), {"n_embd": 8, "n_layer": 1, "n_head": 2}
    bpe.train_from_iterator(words, vocab_size=280, special_tokens=["<end>"], show_progress=False)
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=bpe._tokenizer, eos_token="<end>")
    tokenizer.save_pretrained("base")
    torch.manual_seed(0)
    config = GPT2Config(vocab_size=280, n_positions=400, bos_token_id=0, eos_token_id=0, **sizes)
    GPT2LMHeadModel(config).save_pretrained("base")


def eventlm(*arguments):
    return run(".", sys.executable, "-c", "from eventlm.cli import main; main()", *arguments).stdout


def record(archive):
    eventlm("init", ".")
    if "preset" in eventlm("--help"):
        eventlm("preset", "tiny")
    else:  # its presets were whole files, and this one relies on a default that later changed
        tiny = Path("presets/tiny.yaml").read_text()
        Path("params.yaml").write_text(tiny.replace("  referents: false\n", ""))
    write_inputs()
    changes = {"corpus.path": "news.jsonl", "vectors.path": "vectors.txt", "models": MODELS}
    changes |= {"model.phrase": SMALL_MODELS["phrase"] | {"pretrained": "base"}}
    changes |= {"cloze.max_items": 8, "train.steps": 5, "evaluate.beam": None, "runtime.workers": 1}
    set_params(Path(), changes)
    subprocess.run(["dvc", "repro"], check=True)
    answers = {question: eventlm(*question.split("|")) for question in QUESTIONS}
    Path("answers.json").write_text(json.dumps(answers, indent=1))
    parser = {sha256(file) for file in Path("data/downloads").rglob("[!.]*") if file.is_file()}
    left_out = ".git", ".venv", ".checkpoints", ".dvc/tmp", ".dvc/cache/runs", "data/downloads"
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as stored:
        for file in filter(Path.is_file, sorted(Path().rglob("*"))):
            is_parser = sha256(file) in parser  # as DVC's cache has it too
            if not (is_parser or file.match("*.pyc") or any(map(file.is_relative_to, left_out))):
                stored.write(file)


if __name__ == "__main__":
    target = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        record(target)
