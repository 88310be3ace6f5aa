"""One attempt at a file of a conda channel."""

import asyncio
import re
from contextlib import suppress
from pathlib import Path

from eventlm.fetch import retrying
from eventlm.fetch.retrying import DownloadFailure

CHANNEL = "conda-forge"
# The client reports failures only as text.
_STATUS = re.compile(r"HTTP status \w+ error \((\d+) ?([^)]*)\)")
_OS_ERROR = re.compile(r"(.*) \(os error (\d+)\)")


def download_package(file_name: str, target: Path) -> None:
    asyncio.run(_download(file_name, target))


async def _download(file_name: str, target: Path) -> None:
    from rattler import Channel, Client
    from rattler.package_streaming import download_to_path

    # The client's own timeout is on the whole transfer, so watch the file's size for stalls.
    target.write_bytes(b"")
    url = f"{Channel(CHANNEL).base_url}noarch/{file_name}"
    transfer = asyncio.create_task(download_to_path(Client(), url, target))
    size = 0
    while not (await asyncio.wait([transfer], timeout=retrying.SILENCE_SECONDS))[0]:
        if size == (size := target.stat().st_size):
            raise retrying.silence()
    try:
        transfer.result()
    except (OSError, RuntimeError) as error:
        raise await _failure(str(error)) from error


async def _failure(message: str) -> Exception:
    if status := _STATUS.search(message):
        return retrying.refusal(int(status[1]), status[2])
    if local := _OS_ERROR.fullmatch(message):
        return OSError(int(local[2]), local[1])
    if "response body" in message:
        return DownloadFailure("the connection was dropped before the end")
    cause = await _connection_fault() or message
    if "certificate" in cause.lower():
        return retrying.bad_certificate(cause)
    return DownloadFailure(f"the connection failed: {cause}")


async def _connection_fault() -> str | None:
    """A failed download does not say why it could not connect, but a failed query does."""
    from rattler import Client, Gateway
    from rattler.exceptions import GatewayError

    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(retrying.SILENCE_SECONDS):
                await Gateway(client=Client()).names([CHANNEL], ["noarch"])
    except GatewayError as error:
        if "error sending request" in str(error):
            return str(error).rpartition("Caused by: ")[2]
    return None
