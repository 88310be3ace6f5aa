import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pyarrow.parquet as pq
import pytest
from eventlm.extract import shards
from support import wait_until, write_news

from eventlm.corpus.settings import ReaderSettings
from eventlm.errors import UserError
from eventlm.extraction.engines import Engine, engine
from eventlm.extraction.ingest import ingest


@pytest.fixture
def job(tmp_path, parser, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 5000)
    settings = ReaderSettings(path=str(write_news(tmp_path / "news.jsonl", 200)))

    def run(chosen, settings=settings):
        events = tmp_path / "events.parquet"
        with chosen as pool:
            counts = ingest(settings, parser, pool, tmp_path, events, tmp_path / "skipped.txt")
        return counts, events.read_bytes()

    return run


def test_any_number_of_workers_gives_the_same_bytes(job):
    assert job(engine(1)) == job(engine(2))


class CountingEngine(ThreadPoolExecutor):
    def __init__(self, dies_after=None):
        super().__init__(1)
        self.submitted, self.dies_after = 0, dies_after

    def submit(self, *arguments):
        if self.submitted == self.dies_after:
            self.shutdown()
            raise KeyboardInterrupt
        self.submitted += 1
        return super().submit(*arguments)

    def __enter__(self):
        return Engine(self, lambda: 1)


def test_a_rerun_does_only_the_unfinished_shards(job, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        job(CountingEngine(dies_after=7))
    assert not (tmp_path / "events.parquet").exists()
    resumed, whole = CountingEngine(), CountingEngine()
    assert job(resumed) == job(whole)
    assert resumed.submitted == whole.submitted - 7


def test_a_cluster_that_loses_a_worker_gives_the_local_output(job, tmp_path):
    address_file = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments):
            common = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", address_file]
            if arguments[0] == "scheduler":
                common += ["--dashboard-address", "127.0.0.1:0"]
            process = subprocess.Popen([sys.executable, "-m", "dask", *arguments, *common])
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        wait_until(lambda: address_file.exists() and address_file.read_text().endswith("}"))
        address = json.loads(address_file.read_text())["address"]
        victim, _ = (start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2))
        with engine(scheduler=address) as cluster:
            wait_until(lambda: cluster.workers() == 2)
        done_at_kill = []

        def kill_mid_run():
            wait_until(lambda: list(tmp_path.glob("ingest-*/*.parquet")))
            victim.kill()
            done_at_kill.extend(tmp_path.glob("ingest-*/*.parquet"))

        threading.Thread(target=kill_mid_run, daemon=True).start()
        on_cluster = job(engine(scheduler=address))
    local = CountingEngine()
    assert on_cluster == job(local)
    assert 0 < len(done_at_kill) < local.submitted


def test_every_document_is_accounted_for(job, tmp_path):
    texts = ["Police arrested a man.", "police  arrested a MAN.", "", "We saw it."]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts) + "{")
    counts, _ = job(engine(1), ReaderSettings(path=str(tmp_path / "a.jsonl"), on_error="skip"))
    dropped = {"duplicate": 1, "empty": 1, "malformed": 1}
    assert counts["documents"] == {"read": 5, "kept": 2, "dropped": dropped}
    assert counts["events"] == {"extracted": 2, "kept": 1, "dropped": {"pronoun": 1}}
    assert "a.jsonl, line 5" in (tmp_path / "skipped.txt").read_text()
    assert pq.read_table(tmp_path / "events.parquet")["verb"].to_pylist() == ["arrested"]


def test_a_corpus_without_events_says_what_to_check(job, tmp_path):
    (tmp_path / "a.txt").write_text("Hello.")
    with pytest.raises(UserError, match=r"gave no events.*corpus\.format"):
        job(engine(1), ReaderSettings(path=str(tmp_path / "a.txt")))
