"""What reading and cleaning cost, and how soon hostile files are refused.

python -m benchmarks.reading CORPUS
"""

import argparse
import gzip
import resource
import tempfile
import time
from pathlib import Path

from benchmarks.measure import in_fresh_process, show
from eventlm.corpus.normalise import paragraphs, text_hash
from eventlm.corpus.reader import read_corpus
from eventlm.corpus.settings import ReaderSettings
from eventlm.errors import UserError

MEGABYTE = 10**6
MEMORY_CAP = 600 * MEGABYTE
# What each file starts with, and what it then repeats for a gigabyte, or for 50 MB if uncompressed.
HOSTILE = {
    "newlines.txt.gz": (b"", b"\n"),
    "newlines.csv.gz": (b"text\n", b"\n"),
    "records.jsonl.gz": (b"", b"{}\n"),
    "line.txt": (b"", b"="),
    "string.json": (b'[{"text": "', b"a"),
    "nesting.json": (b"", b"["),
    "values.json": (b"[[", b"{},"),
    "page.html": (b"", b"<p>"),
}


def cleaning_seconds(path: Path) -> float:
    """The CPU time of all that ingestion does to text before it is parsed."""
    start = time.process_time()
    for document in read_corpus(ReaderSettings(path=str(path)), print):
        text_hash(document.text)
        paragraphs(document.text)
    return time.process_time() - start


def refusal(path: Path) -> str:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    try:
        cleaning_seconds(path)
    except UserError as error:
        return str(error).removeprefix(str(path)).lstrip(":, ")[:60]
    return "not refused"


def write_hostile(path: Path, start: bytes, unit: bytes) -> Path:
    block = unit * (MEGABYTE // len(unit))
    is_packed = path.suffix == ".gz"
    path.write_bytes(
        gzip.compress(start) + gzip.compress(block) * 1000 if is_packed else start + block * 50
    )
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    runs = sorted(in_fresh_process(cleaning_seconds, corpus).result for _ in range(3))
    show(
        "Reading and cleaning", ["corpus", "CPU s, median of 3"], [[corpus.name, f"{runs[1]:.2f}"]]
    )
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, recipe in HOSTILE.items():
            measured = in_fresh_process(refusal, write_hostile(Path(folder, name), *recipe))
            rows.append([name, f"{measured.seconds:.2f}", measured.result])
    show(f"Under a cap of {MEMORY_CAP // MEGABYTE} MB", ["file", "seconds", "message"], rows)


if __name__ == "__main__":
    main()
