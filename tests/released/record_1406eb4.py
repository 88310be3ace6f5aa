"""Records what a release stores and scores, for test_released.py.

Run it in a checkout of commit 1406eb4, whose test helpers it uses:

    PYTHONPATH=pipeline:tests python record_1406eb4.py FOLDER
"""

import json
import os
import shutil
import sys
from importlib import import_module
from pathlib import Path

import torch
from support import ROOT, STORIES, made_up_sequences, set_params, write_news
from tokenizers import ByteLevelBPETokenizer
from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

import eventlm
from eventlm.events import format_sequence

MODELS = "rnnlm rnnlm_role vae nohier haqae pointer gpt2".split()
VARIANT = {"shortcut": True, "stand_ins": 50, "freeze_embeddings": True}
KEPT = "data/events.parquet data/sequences data/vocabulary data/tokens data/examples"
KEPT += " data/evaluation data/predictions metrics models params.yaml"


def stage(name, *arguments):
    params = import_module("eventlm.stages.params").load_params(Path("params.yaml"))
    import_module(f"eventlm.stages.{name}").run(params, *arguments)


def write_inputs():
    write_news(Path("news.jsonl"), 40)
    words = [word for story in STORIES for part in story for word in part.split()]
    lines = (" ".join([word, *(f"{x:.2f}" for x in torch.randn(16))]) for word in [*words, "ash"])
    Path("vectors.txt").write_text("\n".join(lines))
    bpe, sizes = ByteLevelBPETokenizer(), {"n_embd": 8, "n_layer": 1, "n_head": 2}
    bpe.train_from_iterator(words, vocab_size=280, special_tokens=["<end>"], show_progress=False)
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=bpe._tokenizer, eos_token="<end>")
    tokenizer.save_pretrained("base")
    config = GPT2Config(vocab_size=280, n_positions=400, bos_token_id=0, eos_token_id=0, **sizes)
    GPT2LMHeadModel(config).save_pretrained("base")


def scores_of(folder):
    model = eventlm.load(folder)
    texts = [*map(format_sequence, made_up_sequences(4)), "crews fought ash, aardvarks fled city"]
    return {text: model.score(text) for text in texts}


if __name__ == "__main__":
    out, work = Path(sys.argv[1]).resolve(), Path("recording")
    work.mkdir()
    os.chdir(work)
    torch.manual_seed(0)
    write_inputs()
    shutil.copy(ROOT / "presets" / "tiny.yaml", "params.yaml")
    paths = {"corpus.path": "news.jsonl", "vectors.path": "vectors.txt"}
    set_params(Path(), paths | {"parser.path": "en_core_web_sm", "model.gpt2.pretrained": "base"})
    set_params(Path(), {"perturb.kind": "mask", "cloze.max_items": 8, "evaluate.beam": None})
    for name in ("ingest", "segment", "vocab", "cloze", "perturb", "baselines"):
        stage(name)
    plain = Path("params.yaml").read_text()
    set_params(Path(), {f"model.haqae.{key}": value for key, value in VARIANT.items()})
    stage("train", "haqae")
    Path("models/haqae").rename("models/haqae_with_shortcut")
    Path("params.yaml").write_text(plain)
    for name in MODELS:
        stage("train", name)
        stage("evaluate", name)
    for name in [*KEPT.split(), "vectors.txt"]:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if Path(name).is_dir() else shutil.copy)(name, out / name)
    shutil.copy(ROOT / "params.yaml", out / "default_params.yaml")
    scores = {folder.name: scores_of(folder) for folder in sorted(Path("models").iterdir())}
    (out / "scores.json").write_text(json.dumps(scores, indent=1) + "\n")
