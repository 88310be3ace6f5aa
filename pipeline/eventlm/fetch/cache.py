"""The per-user download cache, and the mirror folder that stands in for the internet."""

import errno
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from filelock import FileLock
from platformdirs import user_cache_path

from eventlm.errors import UserError
from eventlm.fetch.download import DownloadFailure, download_url, with_retries
from eventlm.files import atomic, sha256


def cache_folder() -> Path:
    folder = Path(os.environ.get("EVENTLM_CACHE") or user_cache_path("eventlm"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def verified(
    name: str,
    checksum: str,
    download: Callable[[Path], None],
    digest: Callable[[Path], str] = sha256,
) -> Path:
    """The file with this sha256: from the mirror, else the cache, else `download(target)`."""
    mirror = os.environ.get("EVENTLM_MIRROR")
    if mirror and (mirrored := Path(mirror, name)).is_file():
        _check(digest(mirrored), checksum, str(mirrored))
        return mirrored
    cached = cache_folder() / checksum / name
    with FileLock(cache_folder() / f"{checksum}.lock"):
        if not (cached.is_file() and digest(cached) == checksum):
            with atomic(cached) as draft:
                _download(name, download, draft)
                _check(digest(draft), checksum, name)
    return cached


def from_url(url: str, checksum: str) -> Path:
    name = PurePosixPath(unquote(urlsplit(url).path)).name or "corpus"
    return verified(name, checksum, partial(download_url, url))


def _download(name: str, download: Callable[[Path], None], target: Path) -> None:
    try:
        with_retries(name, partial(download, target))
    except Exception as error:  # every client has its own family of errors
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise  # `atomic` names the path
        kind = "" if isinstance(error, DownloadFailure) else f"{type(error).__name__}: "
        raise UserError(
            f"Could not download {name} ({kind}{error}). Check the address and the connection, "
            "or put the file in a folder named in EVENTLM_MIRROR."
        ) from error


def _check(actual: str, checksum: str, name: str) -> None:
    if actual != checksum:
        raise UserError(
            f"{name} has sha256 {actual}, not the expected {checksum}. The file is damaged or "
            "has changed: fetch it again, or correct the checksum."
        )
