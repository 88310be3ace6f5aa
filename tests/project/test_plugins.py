"""A user's own perturbation, model and task, and their mistakes."""

from pathlib import Path

import pandas as pd
import pytest
from in_process import dvc
from support import SMALL_MODELS, documented_plugins, metrics, set_params, stages_here

HEADER = "from eventlm.extend import *\n\n"


@pytest.fixture
def prepared(project, monkeypatch):
    """A project's data, with the documented plugins. Stages run in this process."""
    Path("pipeline/plugins.py").write_text(documented_plugins())
    return Path.cwd()


def test_the_documented_plugins_train_score_and_reach_the_report(prepared, cli):
    changes = {"models": ["lstm"], "model.lstm": SMALL_MODELS["rnnlm"] | {"layers": 2}}
    changes |= {"perturb.kind": "anonymise", "perturbation.anonymise.word": "mayor"}
    set_params(
        prepared, changes | {"evaluate.extra_tasks": ["backwards"], "task.backwards.events": 2}
    )
    stages_here("check", "tasks", "perturb", "train lstm", "evaluate lstm", "baselines")
    counts = metrics(prepared, "perturb")
    assert counts["copies"]["autoregressive"] == counts["originals"]
    assert set(metrics(prepared, "lstm")["dev"]) == {
        "perplexity",
        "oov_rate",
        "inc",
        "inc_pmi",
        "backwards",
    }
    assert metrics(prepared, "baselines")["overlap"]["dev"]["backwards"] == 50
    card = Path("models/lstm/README.md").read_text()
    steps = pd.read_csv("metrics/curves/lstm.csv")["step"].max()
    for fact in (
        "news.jsonl",
        "kind anonymise, seed 0, word mayor",
        f"steps taken | {steps} |",
        "torch 2.",
    ):
        assert fact in card
    dvc(prepared, "commit", "--force")
    cli("report")
    tables = Path("reports/current/tables.md").read_text()
    assert "| lstm, anonymise |" in tables
    assert (
        "| chance | 50.0 |"
        in tables.partition("## True order against its reverse")[2].split("##")[0]
    )
    assert len(cli("predict", "models/lstm", "police arrested man", "--top", 2).splitlines()) == 2


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("def mine(events, rng:", r"plugins\.py, line 4: SyntaxError"),
        ("def mine(events, rng):\n    return events[99]", r"plugins\.py, line 5: IndexError"),
        ("def mine(events, rng):\n    return events", "each of which is a list of Events"),
        ("def mine(events, rng):\n    events.reverse()", "gave None"),
        ("def mine(events, rng):\n    return [[]]", "copies of 1 to 20 events"),
        ("def mine(events, rng):\n    return [[events[0]._replace(verb='a b')]]", "one word"),
        ("def mine(events):\n    return []", r"line 3: .*\(events, rng\)"),
        ("def mine(events, rng, *, n: int):\n    return []", 'setting "n".*a default'),
        ("def mine(events, rng, *, n=1.5):\n    return []", r"perturbation\.mine\.n: .*number"),
        ("@perturbation('mask')\ndef mine(events, rng):\n    return []", '"mask" already'),
        ("@perturbation\ndef mine(events, rng):\n    return []", "needs a name"),
        (
            "@model('haqae', WordModelSettings)\nclass Mine(WordModel):\n    pass",
            "must define initial_state and run",
        ),
    ],
)
def test_a_mistake_in_a_plugin_gets_a_message(prepared, code, message):
    Path("pipeline/plugins.py").write_text(f"{HEADER}@perturbation('mine')\n{code}\n")
    set_params(
        prepared, {"perturb.kind": "mine"} | ({"perturbation.mine.n": "x"} if "1.5" in code else {})
    )
    with pytest.raises(SystemExit, match=message):
        stages_here("check", "perturb")


def test_a_task_with_one_candidate_is_refused(prepared):
    code = "@task('mine')\ndef mine(items):\n    return [Choice([s], c[:1]) for s, c in items]\n"
    Path("pipeline/plugins.py").write_text(HEADER + code)
    set_params(prepared, {"evaluate.extra_tasks": ["mine"]})
    with pytest.raises(SystemExit, match=r'task "mine" gave .* two or more'):
        stages_here("tasks")
