"""Which failures of a download are temporary, how long to wait, and how to word them."""

import warnings
from collections.abc import Callable
from typing import Any

from tenacity import Retrying, retry_if_exception, stop_after_attempt

SILENCE_SECONDS = 60.0
ATTEMPTS = 5
FIRST_WAIT_SECONDS = 2.0  # then doubled each time
LONGEST_WAIT_SECONDS = 120.0


class DownloadFailure(Exception):
    """Its text is the cause, in a user's terms."""

    def __init__(self, cause: str, may_pass: bool = True, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.may_pass = may_pass
        self.retry_after = retry_after


def refusal(status: int, reason: str, retry_after: float = 0) -> DownloadFailure:
    may_pass = status >= 500 or status in (408, 425, 429)
    return DownloadFailure(f"the server answered {status} {reason}".strip(), may_pass, retry_after)


def silence() -> DownloadFailure:
    return DownloadFailure(f"the server was silent for {SILENCE_SECONDS:g} seconds")


def bad_certificate(detail: object) -> DownloadFailure:
    return DownloadFailure(f"the server's certificate was not accepted: {detail}", may_pass=False)


def with_retries(name: str, download: Callable[[], None]) -> None:
    def wait(state: Any) -> float:
        backed_off = FIRST_WAIT_SECONDS * 2 ** (state.attempt_number - 1)
        return min(max(backed_off, state.outcome.exception().retry_after), LONGEST_WAIT_SECONDS)

    def announce(state: Any) -> None:
        warnings.warn(
            f"Downloading {name} failed ({state.outcome.exception()}). Trying again in "
            f"{state.upcoming_sleep:g} s (attempt {state.attempt_number + 1} of {ATTEMPTS}).",
            stacklevel=1,
        )

    Retrying(
        retry=retry_if_exception(lambda e: isinstance(e, DownloadFailure) and e.may_pass),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait,
        before_sleep=announce,
        reraise=True,
    )(download)
