import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from eventlm.errors import UserError
from eventlm.fetch.cache import from_url
from eventlm.fetch.newsarticles import repair

CONTENT = b"Police arrested a man."
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("EVENTLM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "news.txt").write_bytes(CONTENT)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_download_is_cached(site, tmp_path):
    assert from_url(f"{site}/news.txt", CHECKSUM).read_bytes() == CONTENT
    (tmp_path / "news.txt").unlink()
    assert from_url(f"{site}/news.txt", CHECKSUM).read_bytes() == CONTENT


def test_a_wrong_checksum_is_refused_and_not_cached(site, tmp_path):
    with pytest.raises(UserError, match=CHECKSUM):
        from_url(f"{site}/news.txt", "0" * 64)
    assert not list((tmp_path / "cache").rglob("*news*"))


def test_a_mirror_stands_in_for_a_failed_download(site, tmp_path, monkeypatch):
    with pytest.raises(UserError, match="EVENTLM_MIRROR"):
        from_url(f"{site}/gone/news.txt", CHECKSUM)
    monkeypatch.setenv("EVENTLM_MIRROR", str(tmp_path))
    assert from_url(f"{site}/gone/news.txt", CHECKSUM).read_bytes() == CONTENT


def test_the_default_corpus_gets_its_apostrophes_back():
    assert repair('He didn"t go\ufffd, "really,"?Lee said.') == 'He didn\'t go, "really," Lee said.'
