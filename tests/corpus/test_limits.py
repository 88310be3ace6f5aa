"""Hostile sizes."""

import bz2
import gzip
import json
import subprocess
import sys
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from corpus.reading import documents

from eventlm.corpus import json_objects, plain
from eventlm.corpus.normalise import paragraphs
from eventlm.errors import UserError

MEGABYTE = b"\n" * 10**6
CAPPED = """
import resource, sys
from eventlm.corpus.reader import read_corpus
from eventlm.corpus.settings import ReaderSettings

resource.setrlimit(resource.RLIMIT_DATA, (600 * 10**6,) * 2)
print(len(list(read_corpus(ReaderSettings(path=sys.argv[1], on_error="skip"), print))))
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_gigabyte_of_newlines_is_refused_within_a_memory_cap(tmp_path):
    bombs = {f"a.{kind}.gz": gzip for kind in ("txt", "jsonl", "csv", "xml")} | {"a.md.bz2": bz2}
    for name, method in bombs.items():
        (tmp_path / name).write_bytes(method.compress(MEGABYTE) * 1000)
    (tmp_path / "z.txt").write_text("Rain fell.")
    run = subprocess.run([sys.executable, "-c", CAPPED, tmp_path], capture_output=True, text=True)
    *skipped, kept = run.stdout.splitlines() or [run.stderr]
    assert kept == "1"
    assert ["limit of 200 times its size" in line for line in skipped] == [True] * len(bombs)


def test_an_archives_members_share_one_limit(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(25):
            archive.writestr(f"{number}.jsonl", b" " * 10**6)
    with pytest.raises(UserError, match="200 times its size"):
        documents(tmp_path / "a.zip")


def test_a_parquet_bomb_is_refused(tmp_path):
    table = pa.table({"text": ["\n" * 30 * 10**6]})
    pq.write_table(table, tmp_path / "a.parquet", compression="zstd")
    with pytest.raises(UserError, match="200 times its size"):
        documents(tmp_path / "a.parquet")


def test_the_limit_is_on_a_record_and_not_on_its_array(tmp_path, monkeypatch):
    monkeypatch.setattr(json_objects, "MAX_RECORD_CHARACTERS", 1000)
    monkeypatch.setattr(json_objects, "_READ_CHARACTERS", 100)
    monkeypatch.setattr(json_objects, "MAX_VALUES", 100)
    with pytest.raises(UserError, match="over 100 values"):
        documents(tmp_path / "a.json", json.dumps([[{}] * 500]))
    assert len(documents(tmp_path / "a.json", json.dumps([{"text": "Rain."}] * 500))) == 500
    with pytest.raises(UserError, match="over the limit"):
        documents(tmp_path / "a.json", json.dumps([{"text": "Rain. " * 500}]))


def test_deep_nesting_is_refused(tmp_path):
    with pytest.raises(UserError, match="nested too deeply"):
        documents(tmp_path / "a.json", "[" * 10**6)


def test_markdown_that_the_parser_gives_up_on_is_not_cut_silently(tmp_path):
    def outline(levels):
        return "".join(f"{'  ' * level}- Rain fell.\n" for level in range(levels)) + "\nIt ended."

    assert documents(tmp_path / "a.md", outline(19))[0].text.endswith("It ended.")
    with pytest.raises(UserError, match="nest past the limit"):
        documents(tmp_path / "a.md", outline(20))


def test_emphasis_of_any_depth_keeps_its_word():
    assert "rain" in paragraphs(f"It {'*' * 5000}rain{'*' * 5000} _fell_.")[0]


def test_markdown_past_its_limit_is_read_as_plain_text(tmp_path, monkeypatch):
    monkeypatch.setattr(plain, "MAX_MARKDOWN_CHARACTERS", 10)
    with pytest.warns(match="read as plain text"):
        [document] = documents(tmp_path / "a.md", "The rain _never_ fell.")
    assert paragraphs(document.text) == ["The rain never fell."]
