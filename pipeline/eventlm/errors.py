"""The one exception that users are meant to see."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class UserError(Exception):
    """A problem that the user can fix. The message says where it is and what to do."""


@contextmanager
def reporting_errors() -> Iterator[None]:
    """End the program with a message, not a traceback, when the fault is not the code's."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (UserError, OSError) as error:
        sys.exit(f"error: {error}")
