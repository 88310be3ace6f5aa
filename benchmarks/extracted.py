"""What the benchmarks of events share: running `eventlm extract`, and precision and recall."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def extract(text: str, name: str, *options: str, code: Path | None = None) -> list[dict]:
    """The rows that it prints for a file of this name. `code` is another checkout's pipeline/."""
    env = {**os.environ, "PYTHONPATH": str(code.resolve())} if code else None
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, name).write_text(text, encoding="utf-8")
        command = [sys.executable, "-c", "from eventlm.cli import main; main()", "extract", name]
        printed = subprocess.run(
            [*command, "--workers", "1", *options],
            cwd=scratch,
            env=env,
            stdout=subprocess.PIPE,
            check=True,
        )
    return [json.loads(line) for line in printed.stdout.splitlines()]


def scores(right: int, found: int, expected: int) -> list[str]:
    """Precision, recall and F1, in percent."""
    shares = right / max(found, 1), right / max(expected, 1), 2 * right / max(found + expected, 1)
    return [f"{100 * share:.1f}" for share in shares]
