"""DVC as a study runs it: when the study ends, even by `kill -9`, so do DVC and its stages.

The arguments are a pipe's read end, which the study holds open, then DVC's own. The process must
lead its own process group.
"""

import os
import signal
import sys
import threading


def die_when_closed(pipe: int) -> None:
    os.read(pipe, 1)
    # The whole group at once: a stage that is only starting cannot yet watch for its parent.
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=die_when_closed, args=[int(sys.argv[1])], daemon=True).start()

    from dvc.cli import main

    sys.exit(main(sys.argv[2:]))
