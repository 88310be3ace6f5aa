"""The one exception that users are meant to see."""

import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NAN_SCORE = (
    "A score is NaN, so the model's weights or code are at fault. Correct it and train again."
)
USERS_CODE: set[Path] = set()  # files whose faults are the user's to fix, such as plugins


class UserError(Exception):
    """A problem that the user can fix. The message says where it is and what to do."""


def warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)


@contextmanager
def reporting_errors() -> Iterator[None]:
    """End the program with a message, not a traceback, when the fault is not the code's."""
    warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
    try:
        yield
    except BrokenPipeError:
        raise
    except Exception as error:
        if place := _place_in_users_code(error):
            kind = "" if isinstance(error, UserError) else f"{type(error).__name__}: "
            sys.exit(f"error: {place}: {kind}{error}")
        if isinstance(error, (UserError, OSError)):
            sys.exit(f"error: {error}")
        raise


def _place_in_users_code(error: Exception) -> str | None:
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    own = [f"{file}, line {line}" for file, line in places if Path(file) in USERS_CODE]
    return own[-1] if own else None
