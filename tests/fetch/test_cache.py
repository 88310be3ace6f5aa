import hashlib
import json
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from eventlm.errors import UserError
from eventlm.fetch import allsides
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
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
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


@pytest.fixture
def allsides_archive(site, tmp_path, monkeypatch):
    articles = tmp_path / "tree" / "repository-abc" / "data" / "jsons"
    articles.mkdir(parents=True)
    texts = {"c": "Crews fought fires.", "b": " Zoë won.\n", "a": "Crews fought fires. ", "d": " "}
    for name, text in texts.items():
        article = {"ID": name, "content": "tokenised", "content_original": text}
        (articles / f"{name}.json").write_text(json.dumps(article))
    (articles / ".DS_Store").write_bytes(b"\0")
    (articles.parent / "splits.json").write_text("[]")
    shutil.make_archive(tmp_path / "articles", "gztar", tmp_path / "tree")
    monkeypatch.setattr(allsides, "ARCHIVE", f"{site}/articles.tar.gz")
    monkeypatch.delenv("EVENTLM_MIRROR", raising=False)


def test_allsides_is_its_distinct_stripped_texts_by_id(allsides_archive, tmp_path, monkeypatch):
    kept = {"a": "Crews fought fires.", "b": "Zoë won."}
    digests = sorted(hashlib.sha256(text.encode()).digest() for text in kept.values())
    monkeypatch.setattr(allsides, "TEXTS_SHA256", hashlib.sha256(b"".join(digests)).hexdigest())
    allsides.write_allsides(tmp_path)
    rows = map(json.loads, (tmp_path / "allsides.jsonl").read_text().splitlines())
    assert [(row["id"], row["text"]) for row in rows] == list(kept.items())


def test_allsides_with_other_texts_is_refused(allsides_archive, tmp_path, monkeypatch):
    with pytest.raises(UserError, match=allsides.TEXTS_SHA256):
        allsides.write_allsides(tmp_path)
    assert not list(tmp_path.rglob("allsides.jsonl"))
    (tmp_path / "allsides.jsonl").write_text('{"id": "a", "te')
    monkeypatch.setenv("EVENTLM_MIRROR", str(tmp_path))
    with pytest.raises(UserError, match="not JSON Lines"):
        allsides.write_allsides(tmp_path)


def test_a_url_may_have_another_scheme(site, tmp_path):
    assert from_url((tmp_path / "news.txt").as_uri(), CHECKSUM).read_bytes() == CONTENT
