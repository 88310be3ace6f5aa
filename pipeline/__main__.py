"""Runs one DVC stage, as in `python pipeline train haqae`.

It runs the installed eventlm. A checkout has the package in this folder, which Python puts first
on its path, so there a queued experiment imports its own copy.
"""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

if __name__ == "__main__":
    parent = os.getppid()
    # `.venv/bin/dvc` without activation starts stages with whichever Python is on PATH.
    environment = Path(os.environ.get("DVC_ROOT", "."), ".venv")
    python = environment / "bin" / "python"
    is_elsewhere = python.exists() and not environment.samefile(sys.prefix)
    if is_elsewhere and not all(map(find_spec, ("torch", "pydantic", "pyarrow", "rattler"))):
        os.execv(python, [str(python), *sys.argv])

    from eventlm.stages.launcher import main

    main(sys.argv[1:], parent)
