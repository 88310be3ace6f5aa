"""How the time and memory of scripts grow with a corpus. Run it in a project that has scripts.

The larger corpus is so many copies of the project's, so that nothing is parsed or embedded again.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import typer

from benchmarks.measure import in_fresh_process, show
from eventlm import open_scripts
from eventlm.encoder import WIDTH
from eventlm.project import paths
from eventlm.scripts.index.embedding import DOCUMENT_VECTORS, EVENT_VECTORS
from eventlm.scripts.listing import write_scripts

TABLES = (paths.MENTIONS, paths.SENTENCES, paths.DOCUMENTS)


def main(seed: str, copies: int = 10) -> None:
    rows = []
    for count in (1, copies):
        with tempfile.TemporaryDirectory() as scratch:
            data = Path(scratch, paths.DATA)
            documents = _copied(data, count)
            tables = (data / name for name in TABLES)
            built = in_fresh_process(write_scripts, *tables, data / "embeddings", data / "scripts")
            table = in_fresh_process(_write_table, data, seed)
            query = min(_query_seconds(data.parent, seed) for _ in range(2))
        figures = built.seconds, built.peak_megabytes, query, table.peak_megabytes
        rows.append((f"{documents:,}", *(f"{each:,.1f}" for each in figures)))
    show("Scripts", ("documents", "stage, s", "stage, MB", "query, CPU s", "table, MB"), rows)


def _copied(data: Path, count: int) -> int:
    (data / "embeddings").mkdir(parents=True)
    size = pq.read_metadata(paths.DATA / paths.DOCUMENTS).num_rows
    for name in TABLES:
        table = pq.read_table(paths.DATA / name)
        place = table.column_names.index("document_number")
        with pq.ParquetWriter(data / name, table.schema) as writer:
            for copy in range(count):
                numbers = pc.add(table[place], pa.scalar(copy * size))
                writer.write_table(table.set_column(place, table.field(place), numbers), 20_000)
    events, documents = (
        np.fromfile(paths.MEANINGS / n, np.int8) for n in (EVENT_VECTORS, DOCUMENT_VECTORS)
    )
    documents = np.tile(np.pad(documents, (0, size * WIDTH - len(documents))), count)
    # A little noise, so that a document's copies are not next to each other in a sample.
    noise = np.random.default_rng(0).integers(-1, 2, len(documents), np.int8) * (
        abs(documents) % 127 > 0
    )
    (documents + noise).tofile(data / "embeddings" / DOCUMENT_VECTORS)
    np.tile(events, count).tofile(data / "embeddings" / EVENT_VECTORS)
    return size * count


def _write_table(data: Path, seed: str) -> None:
    open_scripts(data / "scripts").write_table(seed, data / "table.csv")


def _query_seconds(project: Path, seed: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-c", "from eventlm.cli import main; main()", "scripts", seed]
    subprocess.run(command, cwd=project, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    typer.run(main)
