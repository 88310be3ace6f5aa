"""One attempt at a URL: HTTP, or any other scheme that fsspec knows."""

from pathlib import Path
from urllib.parse import urlsplit

from eventlm.fetch import retrying
from eventlm.fetch.retrying import DownloadFailure


def download_url(url: str, target: Path) -> None:
    import fsspec

    if urlsplit(url).scheme in ("http", "https"):
        _download_http(url, target)
    else:
        filesystem, path = fsspec.url_to_fs(url)
        filesystem.get_file(path, str(target))


def _download_http(url: str, target: Path) -> None:
    import aiohttp
    import fsspec

    patience = retrying.SILENCE_SECONDS
    client = {
        "timeout": aiohttp.ClientTimeout(total=None, connect=patience, sock_read=patience),
        "trust_env": True,  # the user's proxy
        "raise_for_status": True,
    }
    try:
        # `open` would first ask for the size, and report any failure of that as a missing file.
        fsspec.filesystem("http", client_kwargs=client).get_file(url, str(target))
    except aiohttp.ClientResponseError as error:
        asked = error.headers.get("Retry-After", "") if error.headers else ""
        wait = float(asked) if asked.isdecimal() else 0
        raise retrying.refusal(error.status, error.message, wait) from error
    except aiohttp.ClientConnectorCertificateError as error:
        raise retrying.bad_certificate(error.certificate_error) from error
    except TimeoutError as error:
        raise retrying.silence() from error
    except (aiohttp.ClientPayloadError, aiohttp.ServerDisconnectedError) as error:
        raise DownloadFailure("the connection was dropped before the end") from error
    except aiohttp.ClientConnectionError as error:
        raise DownloadFailure(f"the connection failed: {error}") from error
