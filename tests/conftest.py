import os
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
import torch
from filelock import FileLock
from hypothesis import settings
from in_process import dvc
from support import (
    commit,
    examples_of,
    forget_plugins,
    made_up_sequences,
    set_params,
    write_news,
)
from threadpoolctl import threadpool_limits

from eventlm.cli import main
from eventlm.fetch.pipelines import find_pipeline
from eventlm.project.create import create_project
from eventlm.project.presets import apply_preset

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

torch.set_num_threads(1)
threadpool_limits(1)  # NumPy is loaded already, and its idle threads spin
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process compiles the package again
os.environ |= {
    "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    "OMP_NUM_THREADS": "1",
    "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
    "DVC_NO_ANALYTICS": "1",
    "DVC_TEST": "true",  # no check for updates
    **{f"GIT_{role}_NAME": "eventlm" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "eventlm@example.invalid" for role in ("AUTHOR", "COMMITTER")},
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "reproduced" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True, scope="session")
def one_parser_for_all_threads():
    """Each ingestion has a thread of its own, which would load spaCy again."""
    with mock.patch("eventlm.extraction.shards._worker", SimpleNamespace()):
        yield


@pytest.fixture(autouse=True)
def no_plugins_left_over():
    yield
    forget_plugins()


@pytest.fixture(autouse=True)
def short_dictionary(monkeypatch):
    """Spelling the whole one takes seconds for each model that generates from it."""
    words = {"verb": ["juggled", "whistled"], "noun": ["walrus", "walruses", "inlet"]}
    monkeypatch.setattr("eventlm.generation.grammar.listed_words", words.get)


@pytest.fixture(scope="session")
def third_party():
    if not os.environ.get("EVENTLM_TEST_DATA"):
        pytest.skip("EVENTLM_TEST_DATA is not set")
    return Path(os.environ["EVENTLM_TEST_DATA"])


@pytest.fixture(scope="session")
def parser():
    return find_pipeline("en_core_web_sm")


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs `eventlm` in this process. Returns its output or, with `fails`, its message."""

    def call(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["eventlm", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        call.captured = capsys.readouterr()
        assert bool(ending.value.code) == fails, (ending.value.code, call.captured)
        return str(ending.value.code) if fails else call.captured.out

    return call


@pytest.fixture(scope="session")
def vocabulary(tmp_path_factory):
    return examples_of(tmp_path_factory.mktemp("tokens"), made_up_sequences(60))[1]


@pytest.fixture(scope="session")
def small_gpt2(tmp_path_factory):
    """An untrained GPT-2 of a few thousand weights, whose words take several subwords each."""
    from tokenizers import ByteLevelBPETokenizer
    from transformers import GPT2Config, GPT2LMHeadModel, PreTrainedTokenizerFast

    folder, bpe = tmp_path_factory.mktemp("gpt2"), ByteLevelBPETokenizer()
    text = [f" {event}" for events in made_up_sequences(60) for event in events]
    bpe.train_from_iterator(text, vocab_size=380, special_tokens=["<end>"], show_progress=False)
    PreTrainedTokenizerFast(tokenizer_object=bpe._tokenizer, eos_token="<end>").save_pretrained(
        folder
    )
    torch.manual_seed(0)
    sizes = {"n_embd": 32, "n_layer": 1, "n_head": 2, "n_positions": 256}
    config = GPT2Config(vocab_size=bpe.get_vocab_size(), bos_token_id=0, eos_token_id=0, **sizes)
    GPT2LMHeadModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def reproduced(tmp_path_factory, worker_id):
    """A project on the tiny preset, after `dvc repro` and a commit. Tests only read it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "reproduced"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            create_project(folder)
            with chdir(folder):
                list(apply_preset("tiny"))
            write_news(folder / "news.jsonl", 150)
            set_params(
                folder, {"corpus.path": "news.jsonl", "runtime.device": "cpu", "runtime.workers": 1}
            )
            set_params(folder, {"evaluate.seeds": ["police arrested man"]})  # each takes a second
            assert "is empty" not in dvc(folder, "repro").stderr
            commit(folder)
    return folder


@pytest.fixture
def project(reproduced, tmp_path, monkeypatch):
    """A copy of that project to change, as the working directory."""
    monkeypatch.chdir(copy := shutil.copytree(reproduced, tmp_path / "project", symlinks=True))
    return copy
