"""Each client against a server on loopback that misbehaves in a given order."""

import errno
import gzip
import hashlib
import importlib.util
import io
import os
import ssl
import threading
import time
import zipfile
from email.utils import formatdate
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import tenacity
import trustme

from eventlm.errors import UserError
from eventlm.fetch import download, pipelines
from eventlm.fetch.cache import from_url, verified
from eventlm.fetch.download import download_wheel

pytestmark = pytest.mark.filterwarnings("ignore:Downloading")

NAME = "news-1-py3-none-any.whl"
SHORT_SILENCE = 0.5


def wheel():
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(
            "news-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: news\nVersion: 1"
        )
        archive.writestr("news-1.dist-info/WHEEL", "Wheel-Version: 1.0")
    return stream.getvalue()


CONTENT = wheel()
PACKED = gzip.compress(CONTENT)
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        if not self.path.endswith(NAME):
            self.answer(server.index_status, f'<a href="/{NAME}">news</a>'.encode())
            return
        server.requests += 1
        server.asked = self.path
        match server.script.pop(0) if server.script else 200:
            case "drop":
                self.answer(200, CONTENT, [CONTENT[:50]])
            case "stall":
                self.answer(200, CONTENT, [CONTENT[:50]])
                server.has_ended.wait()
            case "slow":
                self.answer(200, CONTENT, [])
                for start in range(0, len(CONTENT), 15):
                    time.sleep(SHORT_SILENCE / 10)
                    self.wfile.write(CONTENT[start : start + 15])
            case "gzip":
                self.answer(200, PACKED, headers={"Content-Encoding": "gzip"})
            case "later":
                self.answer(
                    503, b"", headers={"Retry-After": formatdate(time.time() + 60, usegmt=True)}
                )
            case status:
                self.answer(status, CONTENT)

    def answer(self, status, content, sent=None, headers=()):
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Content-Type", "text/html")
        for header in dict(headers).items():
            self.send_header(*header)
        if status == 429:
            self.send_header("Retry-After", "30")
        self.end_headers()
        self.wfile.write(content if sent is None else b"".join(sent))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("EVENTLM_MIRROR", raising=False)
    for name, value in {
        "EVENTLM_CACHE": tmp_path,
        "RATTLER_CACHE_DIR": tmp_path,
        "no_proxy": "127.0.0.1",
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_NO_CACHE_DIR": 1,
        "PIP_DISABLE_PIP_VERSION_CHECK": 1,
    }.items():
        monkeypatch.setenv(name, str(value))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.requests, server.waits, server.index_status = [], 0, [], 200
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.has_ended = threading.Event()
        monkeypatch.setattr(tenacity.nap, "time", SimpleNamespace(sleep=server.waits.append))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.has_ended.set()
        server.shutdown()


@pytest.fixture
def fetch(server, monkeypatch):
    def through(client):
        monkeypatch.setenv("PIP_INDEX_URL", server.url)
        if client == "web":
            return from_url(f"{server.url}/{NAME}", CHECKSUM).read_bytes()
        return verified(NAME, CHECKSUM, partial(download_wheel, "news==1")).read_bytes()

    return through


PIP = pytest.param("pip", marks=pytest.mark.slow)


@pytest.mark.slow
def test_only_silence_times_out(server, fetch, monkeypatch):
    monkeypatch.setattr(download, "SILENCE_SECONDS", SHORT_SILENCE)
    server.script = ["stall", "slow"]  # the second lasts over twice the limit
    with pytest.warns(match="silent for 0.5 seconds"):
        assert fetch("web") == CONTENT
    assert server.requests == 2


@pytest.mark.parametrize("client", ["web", PIP])
def test_a_503_and_a_dropped_connection_are_retried_with_a_back_off(server, fetch, client):
    server.script = [503, "drop"]
    with pytest.warns(match=r"failed \(.*\)\. Trying again"):
        assert fetch(client) == CONTENT
    assert (server.requests, server.waits) == (3, [2, 4])


def test_a_servers_own_wait_is_kept(server, fetch):
    server.script = [429]
    assert fetch("web") == CONTENT
    assert server.waits == [30]


@pytest.mark.parametrize(
    ("fault", "cause", "requests"),
    [
        (503, "503 Service Unavailable", 5),
        (429, "429 Too Many Requests", 5),
        ("drop", "connection was dropped", 5),
        (404, "404 Not Found", 1),
        (403, "403 Forbidden", 1),
    ],
)
def test_a_final_failure_names_its_cause(server, fetch, fault, cause, requests, tmp_path):
    server.script = [fault] * 9
    with pytest.raises(UserError, match=f"Could not download {NAME} .*{cause}"):
        fetch("web")
    assert server.requests == requests
    assert not list(tmp_path.rglob("*.whl*"))


@pytest.mark.slow
def test_an_index_that_is_down_is_not_called_a_missing_package(server, fetch, monkeypatch):
    monkeypatch.setattr(download, "ATTEMPTS", 2)
    server.index_status = 503
    with pytest.raises(UserError, match="the server answered 503"):
        fetch("pip")
    assert server.waits == [2]


@pytest.mark.parametrize("client", ["web", PIP])
def test_an_untrusted_certificate_is_named_at_once(server, fetch, client):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    server.url = server.url.replace("http", "https")
    with pytest.raises(UserError, match="certificate was not accepted"):
        fetch(client)
    assert server.waits == []


def test_a_full_disk_is_not_blamed_on_the_network(server, tmp_path):
    def fill(target):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.raises(UserError, match=f"disk filled up while writing {tmp_path}"):
        verified(NAME, CHECKSUM, fill)


def test_the_transformer_pipeline_is_refused_before_its_download(server, monkeypatch):
    monkeypatch.setattr(pipelines, "CHANNEL", server.url)
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"needs spacy-curated-transformers.*\[trf\]"):
        pipelines.find_pipeline("en_core_web_trf")


def test_a_download_is_the_exact_bytes_at_the_exact_link(server):
    server.script, path = ["gzip"], f"/a%2Fb?signature=x%2Fy%3D%7E&name={NAME}"
    assert from_url(server.url + path, hashlib.sha256(PACKED).hexdigest()).read_bytes() == PACKED
    assert server.asked == path


def test_retry_after_may_be_a_date(server, fetch):
    server.script = ["later"]
    assert fetch("web") == CONTENT and 40 < server.waits[0] <= 60
