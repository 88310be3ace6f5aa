"""Downloading a URL or a wheel: which failures are temporary, and how to word them."""

import re
import shutil
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from tenacity import Retrying, retry_if_exception, stop_after_attempt

from eventlm.errors import warn

SILENCE_SECONDS = 60.0
ATTEMPTS = 5
FIRST_WAIT_SECONDS = 2.0  # then doubled each time
LONGEST_WAIT_SECONDS = 120.0
_UNREACHED_INDEX = re.compile(r"Could not fetch URL \S+ (.*) - skipping")
_STATUS = re.compile(r"too many (\d{3}) error|(\d{3}) (?:Client|Server) Error: (.*?) for url")


class DownloadFailure(Exception):
    """Its text is the cause, in a user's terms."""

    def __init__(self, cause: str, may_pass: bool = True, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.may_pass = may_pass
        self.retry_after = retry_after


def refusal(status: int, reason: str, retry_after: float = 0) -> DownloadFailure:
    may_pass = status >= 500 or status in (408, 425, 429)
    return DownloadFailure(f"the server answered {status} {reason}".strip(), may_pass, retry_after)


def bad_certificate(detail: object) -> DownloadFailure:
    return DownloadFailure(f"the server's certificate was not accepted: {detail}", may_pass=False)


def with_retries(name: str, download: Callable[[], None]) -> None:
    def wait(state: Any) -> float:
        backed_off = FIRST_WAIT_SECONDS * 2 ** (state.attempt_number - 1)
        return min(max(backed_off, state.outcome.exception().retry_after), LONGEST_WAIT_SECONDS)

    def announce(state: Any) -> None:
        warn(
            f"Downloading {name} failed ({state.outcome.exception()}). Trying again in "
            f"{state.upcoming_sleep:g} s (attempt {state.attempt_number + 1} of {ATTEMPTS})."
        )

    Retrying(
        retry=retry_if_exception(lambda e: isinstance(e, DownloadFailure) and e.may_pass),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait,
        before_sleep=announce,
        reraise=True,
    )(download)


def download_url(url: str, target: Path) -> None:
    """One attempt, by HTTP or by any other scheme that fsspec knows."""
    import aiohttp
    import fsspec

    if urlsplit(url).scheme not in ("http", "https"):
        filesystem, path = fsspec.url_to_fs(url)
        filesystem.get_file(path, str(target))
        return
    patience = SILENCE_SECONDS
    client = {
        "timeout": aiohttp.ClientTimeout(total=None, connect=patience, sock_read=patience),
        "trust_env": True,  # the user's proxy
        "raise_for_status": True,
        # Decompressing would break the checksum, and requoting would break a signed URL.
        "auto_decompress": False,
        "headers": {"Accept-Encoding": "identity"},
        "requote_redirect_url": False,
    }
    try:
        # `open` would first ask for the size, and report any failure of that as a missing file.
        link = quote(url, safe=string.punctuation)
        fsspec.filesystem("http", client_kwargs=client, encoded=True).get_file(link, str(target))
    except aiohttp.ClientResponseError as error:
        asked = error.headers.get("Retry-After", "") if error.headers else ""
        raise refusal(error.status, error.message, _seconds(asked)) from error
    except aiohttp.ClientConnectorCertificateError as error:
        raise bad_certificate(error.certificate_error) from error
    except TimeoutError as error:
        raise DownloadFailure(f"the server was silent for {SILENCE_SECONDS:g} seconds") from error
    except (aiohttp.ClientPayloadError, aiohttp.ServerDisconnectedError) as error:
        raise DownloadFailure("the connection was dropped before the end") from error
    except aiohttp.ClientConnectionError as error:
        raise DownloadFailure(f"the connection failed: {error}") from error


def _seconds(retry_after: str) -> float:
    """A Retry-After header holds a number of seconds, or a date."""
    if moment := parsedate_tz(retry_after):
        return mktime_tz(moment) - time.time()
    return float(retry_after) if retry_after.isdecimal() else 0


def download_wheel(requirement: str, target: Path) -> None:
    """One attempt, through pip, so that the user's own index and proxy apply."""
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "pip.log")
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        # pip's timeout is on silence. Its own retries would not cover a dropped transfer.
        patience = ["--timeout", str(SILENCE_SECONDS), "--retries", "0"]
        result = subprocess.run(
            [*pip, *patience, "--log", str(log), "--dest", scratch, requirement],
            capture_output=True,
            text=True,
        )
        if result.returncode:
            raise _failure(result.stderr, log.read_text("utf-8", "replace") if log.exists() else "")
        shutil.move(next(Path(scratch).glob("*.whl")), target)


def _failure(errors: str, log: str) -> DownloadFailure:
    cause = errors.strip().rpartition("\n")[2].removeprefix("ERROR: ")
    if "No matching distribution" in cause:
        # That is also all that pip prints when the index is down; its log has the reason.
        if not (reasons := _UNREACHED_INDEX.findall(log)):
            return DownloadFailure(f"pip: {cause}", may_pass=False)
        cause = reasons[0]
    if status := _STATUS.search(cause):
        return refusal(int(status[1] or status[2]), status[3] or "")
    if "CERTIFICATE_VERIFY_FAILED" in cause or "SSLCertVerificationError" in cause:
        return bad_certificate(cause)
    return DownloadFailure(f"pip: {cause}", may_pass="No module named pip" not in cause)
