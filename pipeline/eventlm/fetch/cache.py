"""The per-user download cache, and the mirror folder that stands in for the internet."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import IO
from urllib.parse import unquote, urlsplit

from filelock import FileLock
from platformdirs import user_cache_path

from eventlm.errors import UserError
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
                try:
                    download(draft)
                except Exception as error:  # every client has its own family of network errors
                    raise UserError(
                        f"Could not download {name} ({type(error).__name__}: {error}). Check the "
                        "connection, or put the file in a folder named in EVENTLM_MIRROR."
                    ) from error
                _check(digest(draft), checksum, name)
    return cached


def open_url(url: str) -> IO[bytes]:
    import fsspec

    is_web = urlsplit(url).scheme in ("http", "https")
    # One streamed request, through the user's proxy if they have one.
    options = {"block_size": 0, "client_kwargs": {"trust_env": True}} if is_web else {}
    filesystem, path = fsspec.url_to_fs(url, **options)
    return filesystem.open(path, "rb")


def from_url(url: str, checksum: str) -> Path:
    def download(target: Path) -> None:
        with open_url(url) as remote, target.open("wb") as local:
            shutil.copyfileobj(remote, local)

    return verified(PurePosixPath(unquote(urlsplit(url).path)).name or "corpus", checksum, download)


def _check(actual: str, checksum: str, name: str) -> None:
    if actual != checksum:
        raise UserError(
            f"{name} has sha256 {actual}, not the expected {checksum}. The file is damaged or "
            "has changed: fetch it again, or correct the checksum."
        )
