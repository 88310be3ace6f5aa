import json
import re
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pyarrow.parquet as pq
import pytest
from support import wait_until, write_news

from eventlm.corpus.settings import ReaderSettings
from eventlm.errors import UserError
from eventlm.extraction import shards
from eventlm.extraction.engines import Engine, engine
from eventlm.extraction.ingest import ingest
from eventlm.extraction.parse_store import FILE, ParseStore
from eventlm.extraction.parser import Pipeline
from eventlm.prepare.filters import write_events
from eventlm.prepare.form import EventForm


@pytest.fixture
def job(tmp_path, parser, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 5000)
    settings = ReaderSettings(path=str(write_news(tmp_path / "news.jsonl", 200)))

    def run(chosen, settings=settings):
        tables = tmp_path / "mentions.parquet", tmp_path / "sentences.parquet"
        with chosen as pool:
            store = ParseStore(tmp_path, parser)
            counts = ingest(settings, parser, pool, store, tmp_path)
        return counts, [table.read_bytes() for table in tables]

    return run


@pytest.mark.slow
def test_any_number_of_workers_gives_the_same_bytes(job, tmp_path):
    alone = job(engine(1))
    (tmp_path / FILE).unlink()
    assert job(engine(2)) == alone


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


@pytest.fixture
def parsed(monkeypatch):
    """How many texts spaCy has been given since the last call."""
    docs, original = [], Pipeline._parsed
    monkeypatch.setattr(Pipeline, "_parsed", lambda self, d: original(self, docs.extend(d) or d))

    def since():
        count = len(docs)
        docs.clear()
        return count

    return since


def stored_parses(folder):
    if not (folder / FILE).exists() or not (folder / FILE).stat().st_size:
        return 0
    with sqlite3.connect(folder / FILE, 60) as database:
        return database.execute("SELECT count(*) FROM results").fetchone()[0]


@pytest.mark.slow
def test_a_killed_run_keeps_its_parses(job, tmp_path, parsed):
    with pytest.raises(KeyboardInterrupt):
        job(CountingEngine(dies_after=7))
    assert not (tmp_path / "mentions.parquet").exists()
    parsed()
    resumed, rest = job(engine(1)), parsed()
    (tmp_path / FILE).unlink()
    assert job(engine(1)) == resumed
    assert 0 < rest < parsed()


@pytest.fixture
def three(job, tmp_path):
    text = "Police arrested a man.\n\nBANK CUTS DIVIDEND\n\nChop the onions."
    (tmp_path / "a.txt").write_text(text)
    return lambda: job(engine(1), ReaderSettings(path=str(tmp_path / "a.txt")))


def test_only_new_text_is_parsed(three, tmp_path, parsed):
    first = three()
    assert parsed() > 3  # the headline, twice
    assert (three(), parsed()) == (first, 0)
    (tmp_path / "a.txt").write_text("A storm hit the coast.\n\nPolice arrested a man.")
    three()
    assert parsed() == 1


@pytest.mark.parametrize(
    "entry", ["x'00'", "NULL", "substr(entry, 1, 30)", "(SELECT max(entry) FROM results)", "7"]
)
def test_a_damaged_entry_is_parsed_again(three, tmp_path, parsed, entry):
    first = three()
    with sqlite3.connect(tmp_path / FILE) as database:
        database.execute(f"UPDATE results SET entry = {entry}")
    assert three() == first
    parsed()
    assert (three(), parsed()) == (first, 0)


@pytest.mark.parametrize("kept", [0, 4096])
def test_a_damaged_store_is_made_again(three, tmp_path, kept):
    first, file = three(), tmp_path / FILE
    file.write_bytes(file.read_bytes()[:kept].ljust(file.stat().st_size, b"?"))
    with pytest.warns(match="was damaged"):
        assert three() == first


def test_the_store_is_trimmed_from_its_oldest(tmp_path, parser):
    store, keys = ParseStore(tmp_path, parser), [b"%d" % n for n in range(1000)]
    store.add(dict.fromkeys(keys, b"x" * 2000))
    store.trim(gigabytes=0.001)
    assert 5e5 < (tmp_path / FILE).stat().st_size <= 1e6
    kept = list(store.get(keys))
    assert kept == keys[-len(kept) :]


def test_a_text_that_leaves_its_corpus_leaves_the_store(tmp_path, parser):
    def run(corpus, *keys):
        store = ParseStore(tmp_path, parser, corpus)
        store.add({key: b"secret " + key for key in keys if not store.get([key])})
        store.trim(gigabytes=1)

    run("news", b"kept", b"removed")
    run("blogs", b"other")
    run("news", b"kept")
    found = ParseStore(tmp_path, parser).get([b"kept", b"removed", b"other"])
    assert found == {b"kept": b"secret kept", b"other": b"secret other"}
    assert not re.search(b"secret|kept", (tmp_path / FILE).read_bytes())


def test_the_plain_parses_of_an_earlier_release_are_erased(three, tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE)) as database:
        database.executescript("CREATE TABLE parses (entry); INSERT INTO parses VALUES ('secret')")
    three()
    assert b"secret" not in (tmp_path / FILE).read_bytes()


@pytest.mark.parametrize("fault", ["locked", "unable to open"])
def test_a_run_goes_on_without_a_store_that_it_cannot_use(three, tmp_path, monkeypatch, fault):
    first = three()
    monkeypatch.setattr("eventlm.extraction.result_store.WAIT_SECONDS", 0)
    with closing(sqlite3.connect(tmp_path / FILE)) as other:
        if fault == "locked":
            other.execute("BEGIN EXCLUSIVE")
        else:
            (tmp_path / FILE).unlink()
            (tmp_path / FILE).mkdir()
        with pytest.warns(match=f"Going on without .*{fault}") as caught:
            assert three() == first
    assert len(caught) == 1


def test_another_parser_does_not_share_parses(tmp_path, parser):
    ParseStore(tmp_path, parser).add({b"key": b"entry"})
    assert ParseStore(tmp_path, parser / "tagger").get([b"key"]) == {}


@pytest.mark.slow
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
            wait_until(lambda: stored_parses(tmp_path))
            victim.kill()
            done_at_kill.append(stored_parses(tmp_path))

        threading.Thread(target=kill_mid_run, daemon=True).start()
        on_cluster = job(engine(scheduler=address))
    assert 0 < done_at_kill[0] < stored_parses(tmp_path)
    (tmp_path / FILE).unlink()
    assert on_cluster == job(engine(1))


def test_every_document_is_accounted_for(job, tmp_path):
    texts = ["Police arrested a man.", "police  arrested a MAN.", "", "We saw it."]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts) + "{")
    counts, _ = job(engine(1), ReaderSettings(path=str(tmp_path / "a.jsonl"), on_error="skip"))
    counts = write_events(
        tmp_path / "mentions.parquet", tmp_path / "events.parquet", counts, EventForm()
    )
    assert list(counts) == ["documents", "words", "sentences", "events"]
    dropped = {"empty": 1, "malformed": 1}
    assert counts["documents"] == {"read": 5, "kept": 3, "dropped": dropped, "copies": 1}
    assert counts["events"] == {"extracted": 3, "kept": 1, "dropped": {"copy": 1, "pronoun": 1}}
    assert "a.jsonl:3 (empty)" in (tmp_path / "skipped.txt").read_text()
    assert "a.jsonl, line 5" in (tmp_path / "skipped.txt").read_text()
    assert pq.read_table(tmp_path / "events.parquet")["verb"].to_pylist() == ["arrested"]


def test_identical_records_are_all_stored_and_are_parsed_once(job, tmp_path, parsed):
    (tmp_path / "a.csv").write_text("text\n" + "Police arrested a man.\n" * 30)
    job(engine(1), ReaderSettings(path=str(tmp_path / "a.csv")))
    assert parsed() == 1
    for name in ("mentions", "sentences", "documents"):
        table = pq.read_table(tmp_path / f"{name}.parquet")
        assert table["document_number"].to_pylist() == list(range(30))
    assert table["copy_of"].to_pylist() == [None, *[0] * 29]


def test_a_file_that_does_not_decode_is_found_before_any_parsing(job, tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    write_news(folder / "a.jsonl", 200)
    (folder / "z.txt").write_bytes(b"caf\xe9")
    with pytest.raises(UserError, match=r"z\.txt"):
        job(counting := CountingEngine(), ReaderSettings(path=str(folder)))
    assert counting.submitted == 0


def test_changed_metadata_changes_only_its_own_table(job, tmp_path):
    def run(year):
        (tmp_path / "a.csv").write_text(f"text,year\nPolice arrested a man.,{year}\n")
        tables = job(engine(1), ReaderSettings(path=str(tmp_path / "a.csv")))
        assert pq.read_table(tmp_path / "documents.parquet")["year"].to_pylist() == [year]
        return tables

    assert run(2001) == run(2002)


def test_a_corpus_without_events_says_what_to_check(job, tmp_path):
    (tmp_path / "a.txt").write_text("Hello.")
    with pytest.raises(UserError, match=r"gave no events.*corpus\.format"):
        job(engine(1), ReaderSettings(path=str(tmp_path / "a.txt")))


def stored(job, folder, text, format="text"):
    (folder / "a.txt").write_text(text)
    job(engine(1), ReaderSettings(path=str(folder / "a.txt"), format=format))
    return [pq.read_table(folder / f"{t}.parquet").to_pylist() for t in ("mentions", "sentences")]


@pytest.mark.slow
@pytest.mark.parametrize("format", ["text", "sentences"])
def test_offsets_point_into_the_stored_sentence(job, tmp_path, format):
    text = "Well, well.\nZoë sold  the “big” club.\n\nBANK CUTS DIVIDEND\n\n"
    text += "The ex-mayor sold a farm and " * 400 + "left. Then Orbit Systems Inc. bought it."
    mentions, sentences = stored(job, tmp_path, text, format)
    texts = {(row["document_number"], row["sentence"]): row["text"] for row in sentences}
    assert texts[0, 0] == "Well, well."
    assert {"zoë", "ex-mayor", "bank", "systems"} <= {row["subject"] for row in mentions}
    for row in mentions:
        sentence = texts[row["document_number"], row["sentence"]]
        for slot in filter(row.get, ("verb", "subject", "object")):
            assert sentence[row[f"{slot}_start"] : row[f"{slot}_end"]].lower() == row[slot]
        assert sentence.startswith(row["subject_phrase"], row["subject_phrase_start"])


def test_an_imported_triple_has_what_its_sentence_tells_and_no_more(job, tmp_path):
    lines = [
        "d|0|Ann Lee|was arrested by|the police|Ann Lee was arrested by the police .",
        "d|1|She|resigned||She resigned .",
        "d|2|the old board|appointed|a successor|A new chief arrived .",
    ]
    (arrest, resignation, rewritten), _ = stored(
        job, tmp_path, "\n".join(lines), "stonybrook_tuples"
    )
    assert [arrest[key] for key in ("lemma", "passive", "tense")] == ["arrest", True, "past"]
    assert (resignation["subject_referent"], resignation["object"]) == ("lee", None)
    assert (rewritten["subject"], rewritten["subject_phrase"]) == ("board", "the old board")
    unknown = ("lemma", "passive", "tense", "verb_start", "subject_start", "subject_entity")
    assert {rewritten[key] for key in unknown} == {None}


def test_ready_made_events_have_no_sentence_and_pass_every_filter(job, tmp_path):
    [mention], sentences = stored(job, tmp_path, "said we it _NULL_\n", "sequences")
    assert (mention["lemma"], mention["subject_entity"], sentences) == (None, None, [])
    counts = {"mentions": {"extracted": 1, "kept": 1, "dropped": {}}}
    counts = write_events(
        tmp_path / "mentions.parquet", tmp_path / "events.parquet", counts, EventForm()
    )
    assert counts["events"]["kept"] == 1


def test_a_corpus_that_the_filters_empty_says_why(job, tmp_path):
    (tmp_path / "a.txt").write_text("We saw it.")
    counts, _ = job(engine(1), ReaderSettings(path=str(tmp_path / "a.txt")))
    with pytest.raises(UserError, match=r"gave no events.*1 as pronoun"):
        write_events(
            tmp_path / "mentions.parquet", tmp_path / "events.parquet", counts, EventForm()
        )
    assert not (tmp_path / "events.parquet").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "unwanted"), [("extraction.ingest", "eventlm.prepare"), ("prepare.segment", "spacy")]
)
def test_parsing_and_filtering_do_not_import_each_other(module, unwanted):
    check = f"import sys, eventlm.{module}; sys.exit({unwanted!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
