"""One attempt at a wheel, through pip, so that the user's own index and proxy apply."""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from eventlm.fetch import retrying
from eventlm.fetch.retrying import DownloadFailure

_UNREACHED_INDEX = re.compile(r"Could not fetch URL \S+ (.*) - skipping")
_STATUS = re.compile(r"too many (\d{3}) error|(\d{3}) (?:Client|Server) Error: (.*?) for url")


def download_wheel(requirement: str, target: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "pip.log")
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        # pip's timeout is on silence. Its own retries would not cover a dropped transfer.
        patience = ["--timeout", str(retrying.SILENCE_SECONDS), "--retries", "0"]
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
        return retrying.refusal(int(status[1] or status[2]), status[3] or "")
    if "CERTIFICATE_VERIFY_FAILED" in cause or "SSLCertVerificationError" in cause:
        return retrying.bad_certificate(cause)
    return DownloadFailure(f"pip: {cause}", may_pass="No module named pip" not in cause)
