"""The GPU tests and benchmarks, with no network, written to one file that a user can send."""

import os
import platform
import subprocess
import sys
from pathlib import Path

import torch

RESULTS = Path("gpu-check.txt")
# Each with the seconds that it may take, which come to under ten minutes.
CHECKS = [
    ("pytest -q --tb=short tests/training/test_gpu.py", 330),
    ("benchmarks.training --device cuda --seconds 2", 240),
]


def main() -> int:
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU. Check the driver, and that torch is a CUDA build.")
    failures = 0
    with RESULTS.open("w", encoding="utf-8", buffering=1) as results:
        versions = f"torch {torch.__version__}, Python {platform.python_version()}"
        print(f"{torch.cuda.get_device_name()}, {versions}", file=results)
        for command, seconds in CHECKS:
            print(f"\n$ python -m {command}", file=results)
            try:
                failures += subprocess.run(
                    [sys.executable, "-u", "-m", *command.split()],
                    stdout=results,
                    stderr=subprocess.STDOUT,
                    env=os.environ | {"HF_HUB_OFFLINE": "1"},
                    timeout=seconds,
                ).returncode
            except subprocess.TimeoutExpired:
                failures += 1
                print(f"\nStopped after {seconds} seconds.", file=results)
    print(f"{'A check failed' if failures else 'All passed'}. The results are in {RESULTS}.")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
