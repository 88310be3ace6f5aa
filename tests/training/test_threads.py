"""How OpenMP's threads wait. `python -m benchmarks.sharing` measures what that is worth."""

import os
import sys

import pytest
from support import ROOT, run

from eventlm.jobs import share_cores


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="GNU OpenMP prints the setting")
def test_a_stage_sets_the_wait_before_pytorch_reads_it(monkeypatch):
    for name in ("OMP_WAIT_POLICY", "GOMP_SPINCOUNT"):
        monkeypatch.delenv(name, raising=False)
    result = run(ROOT, sys.executable, "pipeline", "train", fails=True, OMP_DISPLAY_ENV="verbose")
    assert "GOMP_SPINCOUNT = '0'" in result.stderr


def test_a_users_own_policy_is_kept(monkeypatch):
    monkeypatch.setattr(os, "environ", {"OMP_WAIT_POLICY": "active"})
    share_cores()
    assert os.environ == {"OMP_WAIT_POLICY": "active"}
