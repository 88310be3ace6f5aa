"""Ingestion against bare spaCy, one worker against two, and memory against corpus size."""

import json
import multiprocessing
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.extracted import extract
from benchmarks.measure import in_fresh_process, show
from eventlm.corpus.normalise import paragraphs
from eventlm.corpus.reader import read_corpus
from eventlm.corpus.settings import ReaderSettings
from eventlm.extraction.engines import engine
from eventlm.extraction.ingest import ingest
from eventlm.extraction.parse_store import ParseStore
from eventlm.extraction.parser import UNUSED_COMPONENTS
from eventlm.fetch.pipelines import find_pipeline

app = typer.Typer(help=__doc__, add_completion=False)


@app.command()
def speed(corpus: Path, words: int = 2_000_000, parser: str = "en_core_web_sm") -> None:
    """Words a second on the corpus's opening. Every case pays for starting spaCy."""
    folder = find_pipeline(parser)
    with tempfile.TemporaryDirectory() as scratch:
        sample = Path(scratch, "sample.jsonl")
        total = _write_opening(corpus, words, sample)
        cases = {
            "bare nlp.pipe": in_fresh_process(_bare_pipe, sample, folder),
            "bare, 2 processes": in_fresh_process(_two_bare_pipes, sample, folder),
            "ingest, 1 worker": in_fresh_process(_ingest, sample, folder, 1, Path(scratch)),
            "the same, after a rule's edit": in_fresh_process(
                _ingest, sample, folder, 1, Path(scratch)
            ),
            "ingest, 2 workers": in_fresh_process(_ingest, sample, folder, 2, Path(scratch, "two")),
        }
    bare, _, one, *_ = (case.seconds for case in cases.values())
    show(
        f"Ingestion of {total:,} words",
        ("case", "words/s", "to bare", "to 1 worker", "peak MB"),
        (
            (name, f"{total / s:,.0f}", f"{bare / s:.2f}", f"{one / s:.2f}", f"{memory:,.0f}")
            for name, (_, s, memory) in cases.items()
        ),
    )


@app.command()
def against(corpus: Path, checkout: Path, words: int = 150_000, rounds: int = 3) -> None:
    """The CPU time of `eventlm extract`, here and in another checkout, taking turns."""
    with tempfile.TemporaryDirectory() as scratch:
        total = _write_opening(corpus, words, sample := Path(scratch, "sample.jsonl"))
        text = sample.read_text(encoding="utf-8")
    seconds: dict[Path, list[float]] = {checkout: [], Path(__file__).parents[1]: []}
    for _ in range(rounds):
        for root, own in seconds.items():
            start = sum(os.times()[2:4])  # of child processes
            extract(text, "sample.jsonl", code=root / "pipeline")
            own.append(sum(os.times()[2:4]) - start)
    other = min(seconds[checkout])
    rows = ((str(root), f"{min(s):.1f}", f"{min(s) / other:.2f}") for root, s in seconds.items())
    show(f"Extraction from {total:,} words", ("checkout", "least CPU seconds", "ratio"), rows)


@app.command()
def memory(
    corpus: Path,
    words: int = 2_000_000,
    parser: str = "en_core_web_sm",
    keep: Annotated[Path | None, typer.Option(help="Leave the tables here.")] = None,
) -> None:
    """Peak memory with two workers, on the corpus's opening and on the whole of it."""
    folder = find_pipeline(parser)
    with tempfile.TemporaryDirectory() as scratch:
        sample = Path(scratch, "sample.jsonl")
        _write_opening(corpus, words, sample)
        output = keep or Path(scratch)
        runs = [
            in_fresh_process(_ingest, sample, folder, 2, Path(scratch, "opening")),
            in_fresh_process(_ingest, corpus, folder, 2, output),
        ]
    show(
        "Ingestion with two workers",
        ("words", "peak MB", "to the smaller"),
        (
            (f"{count:,}", f"{peak:,.0f}", f"{peak / runs[0].peak_megabytes:.2f}")
            for count, _, peak in runs
        ),
    )


def _write_opening(corpus: Path, words: int, sample: Path) -> int:
    total = 0
    documents = read_corpus(ReaderSettings(path=str(corpus)), print)
    with sample.open("w", encoding="utf-8") as output:
        for document in documents:
            if total >= words:
                break
            total += len(document.text.split())
            print(json.dumps({"text": document.text}), file=output)
    return total


def _bare_pipe(sample: Path, parser: Path, first: int = 0, step: int = 1) -> None:
    import spacy

    nlp = spacy.load(parser, exclude=UNUSED_COMPONENTS)
    with sample.open(encoding="utf-8") as lines:
        share = islice(lines, first, None, step)
        texts = (text for line in share for text in paragraphs(json.loads(line)["text"]))
        for _ in nlp.pipe(texts, batch_size=8):  # faster than spaCy's default on whole articles
            pass


def _two_bare_pipes(sample: Path, parser: Path) -> None:
    """What a second core is worth on this machine, with none of our code."""
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        list(pool.map(partial(_bare_pipe, sample, parser, step=2), range(2)))


def _ingest(corpus: Path, parser: Path, workers: int, out: Path) -> int:
    settings = ReaderSettings(path=str(corpus))
    with engine(workers) as pool:
        counts = ingest(settings, parser, pool, ParseStore(out, parser), out)
    return counts["words"]


if __name__ == "__main__":
    app()
