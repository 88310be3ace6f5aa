"""Training as real processes: killed and resumed, and shared between ranks."""

import shutil
import socket
import subprocess
import sys
from functools import cache

import psutil
import torch
from in_process import dvc
from safetensors.torch import load_file
from support import set_params, stage, stages_here, wait_until

from eventlm import provenance
from eventlm.project.params import load_params
from eventlm.provenance import PACKAGE
from eventlm.stages.train import checkpoints_of

LONG = {"models": ["haqae"], "train.steps": 150, "runtime.checkpoint_seconds": 0}


def weights(project):
    return load_file(project / "models" / "haqae" / "weights.safetensors")


def kill_mid_training(project):
    started = psutil.Popen(["dvc", "repro", "--single-item", "train"], cwd=project)
    wait_until(lambda: list(project.glob(".checkpoints/*/checkpoint.pt")))
    for process in [started, *started.children(recursive=True)]:
        process.kill()
    started.wait()


def test_a_killed_run_resumes_to_the_same_weights(project):
    set_params(project, LONG)
    dvc(project, "repro", "check")
    kill_mid_training(project)
    assert "Resuming from step" in dvc(project, "repro", "train").stderr
    resumed = weights(project)
    assert "Resuming" not in dvc(project, "repro", "--force", "--single-item", "train").stderr
    torch.testing.assert_close(resumed, weights(project), atol=0, rtol=0)


def test_changed_params_data_or_code_never_pick_up_an_old_checkpoint(project, monkeypatch):
    def checkpoint_folder():
        return checkpoints_of(load_params(project / "params.yaml"), "haqae")

    copy = shutil.copytree(PACKAGE, project / "pipeline" / "eventlm")
    monkeypatch.setattr(provenance, "PACKAGE", copy)
    monkeypatch.setattr(provenance, "_of_source", cache(provenance._of_source.__wrapped__))
    folders = [checkpoint_folder()]
    set_params(project, {"model.haqae.dropout": 0.3})
    folders.append(checkpoint_folder())
    for name in ("data/tokens/events.npy", "pipeline/eventlm/nn/decoder.py"):
        with (project / name).open("a") as changed:
            changed.write("EDITED = True\n")
        folders.append(checkpoint_folder())
    assert len(set(folders)) == 4


def test_every_rank_stops_early_with_the_leader(project):
    changes = {"train.steps": 12, "train.evaluations": 6, "train.patience": 1, "runtime.gpus": 2}
    set_params(project, changes | {"model.rnnlm.learning_rate": 1e-12})
    assert "Stopping early" in stage(project, "train", "rnnlm").stderr
    assert "| steps taken | 4 |" in (project / "models" / "rnnlm" / "README.md").read_text()


def test_two_ranks_end_where_one_does_on_one_node_or_two(project):
    set_params(project, {"train.steps": 12})  # dropout is on, and codes restart from the third step
    stages_here("train haqae")
    alone = weights(project)
    set_params(project, {"runtime.gpus": 2})
    stage(project, "train", "haqae")
    torch.testing.assert_close(weights(project), alone, atol=1e-4, rtol=0)

    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    set_params(project, {"runtime.gpus": 1, "runtime.nodes": 2, "runtime.rendezvous": address})
    first = subprocess.Popen([sys.executable, "pipeline", "train", "haqae"], cwd=project)
    stage(project, "train", "haqae", NODE_RANK="1")
    assert first.wait(60) == 0
    torch.testing.assert_close(weights(project), alone, atol=1e-4, rtol=0)
