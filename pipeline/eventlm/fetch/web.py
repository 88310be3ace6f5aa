"""One attempt at a URL: HTTP, or any other scheme that fsspec knows."""

import string
import time
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from urllib.parse import quote, urlsplit

from eventlm.fetch import retrying
from eventlm.fetch.retrying import DownloadFailure


def download_url(url: str, target: Path) -> None:
    import aiohttp
    import fsspec

    if urlsplit(url).scheme not in ("http", "https"):
        filesystem, path = fsspec.url_to_fs(url)
        filesystem.get_file(path, str(target))
        return
    patience = retrying.SILENCE_SECONDS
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
        raise retrying.refusal(error.status, error.message, _seconds(asked)) from error
    except aiohttp.ClientConnectorCertificateError as error:
        raise retrying.bad_certificate(error.certificate_error) from error
    except TimeoutError as error:
        raise retrying.silence() from error
    except (aiohttp.ClientPayloadError, aiohttp.ServerDisconnectedError) as error:
        raise DownloadFailure("the connection was dropped before the end") from error
    except aiohttp.ClientConnectionError as error:
        raise DownloadFailure(f"the connection failed: {error}") from error


def _seconds(retry_after: str) -> float:
    """A Retry-After header holds a number of seconds, or a date."""
    if moment := parsedate_tz(retry_after):
        return mktime_tz(moment) - time.time()
    return float(retry_after) if retry_after.isdecimal() else 0
