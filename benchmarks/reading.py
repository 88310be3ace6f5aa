"""What reading, cleaning and splitting cost, and how soon hostile files are refused.

python -m benchmarks.reading CORPUS...
"""

import argparse
import gzip
import resource
import tempfile
import time
from pathlib import Path

from benchmarks.measure import in_fresh_process, show
from eventlm.corpus.census import Account, census_of
from eventlm.corpus.marks import spoken_paragraphs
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


def cleaning_seconds(path: Path) -> tuple[float, int]:
    """The CPU time of all that ingestion does to text before it is parsed, and its words."""
    start, words = time.process_time(), 0
    with census_of(read_corpus(ReaderSettings(path=str(path)), print), Account()) as census:
        for _, document, *_ in census:
            words += sum(each.text.count(" ") + 1 for each in spoken_paragraphs(document.text))
    return time.process_time() - start, words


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
    parser.add_argument("corpora", type=Path, nargs="+")
    runs = [in_fresh_process(cleaning_seconds, path) for path in parser.parse_args().corpora]
    show(
        "Reading, cleaning and splitting",
        ["words", "CPU s", "a million words", "peak MB"],
        [
            [f"{words:,}", f"{seconds:.1f}", f"{1e6 * seconds / words:.2f}", f"{peak:,.0f}"]
            for (seconds, words), _, peak in runs
        ],
    )
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for name, recipe in HOSTILE.items():
            measured = in_fresh_process(refusal, write_hostile(Path(folder, name), *recipe))
            rows.append([name, f"{measured.seconds:.2f}", measured.result])
    show(f"Under a cap of {MEMORY_CAP // MEGABYTE} MB", ["file", "seconds", "message"], rows)


if __name__ == "__main__":
    main()
