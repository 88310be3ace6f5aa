"""From a corpus's mentions to the store. DuckDB spills to disk, so memory stays bounded."""

import glob
import tempfile
from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa

from eventlm.extraction.mentions import MENTIONS, SENTENCES
from eventlm.lexicon.inflections import table_path
from eventlm.lexicon.similarity import unit
from eventlm.lexicon.vectors import read_vectors
from eventlm.scripts.store import SCHEMAS, connect, view
from eventlm.scripts.verbs import EMPTY_VERBS
from eventlm.tables import open_table, table_writer

SQL = Path(__file__).with_suffix(".sql")
MEMORY_LIMIT, MAX_THREADS = "1GB", 4
CHAIN_BATCH = 100_000  # links
ROW_GROUP = {"quotes": 2048, "chains": 4096}  # small, since a query wants a few rows of each
VARIABLES = {
    "empty_verbs": sorted(EMPTY_VERBS),
    "min_repeated_characters": 60,  # a shorter sentence can recur by chance
    "passage_sentences": 100,  # a novel is not one situation
    "max_chain": 20,
    "near_sentences": 3,  # further apart, the order of a news text is no better than chance
}
MAX_WORDS, NEIGHBOURS, MIN_SIMILARITY = 8000, 25, 0.35


def write_store(mentions: Path, sentences: Path, vectors: Path, folder: Path) -> None:
    with (
        tempfile.TemporaryDirectory(dir=folder) as scratch,
        connect(Path(scratch, "counts.duckdb")) as connection,
    ):
        [(cores,)] = connection.sql("SELECT current_setting('threads')").fetchall()
        connection.execute(f"SET memory_limit = '{MEMORY_LIMIT}'")
        connection.execute(f"SET threads = {min(cores, MAX_THREADS)}")
        for name, path, schema in (
            ("mentions", mentions, MENTIONS),
            ("sentences", sentences, SENTENCES),
        ):
            open_table(path, schema).close()
            view(connection, name, path)
        _view_inflections(connection)
        for name, value in VARIABLES.items():
            connection.execute(f"SET VARIABLE {name} = ?", [value])
        connection.execute(SQL.read_text(encoding="utf-8"))
        [(links,)] = connection.sql("SELECT count(*) FROM links").fetchall()
        for low in range(0, links + 1, CHAIN_BATCH):
            span = [low, low + CHAIN_BATCH]
            connection.execute("INSERT INTO gathered FROM chains_numbered(?, ?)", span)
        columns = list(zip(*_neighbours(connection, vectors), strict=True)) or [()] * 4
        connection.register("neighbours", pa.table(columns, schema=SCHEMAS["neighbours"]))
        for name, schema in SCHEMAS.items():
            with table_writer(folder / f"{name}.parquet", schema) as writer:
                for batch in connection.sql(f"FROM {name}").to_arrow_reader(
                    ROW_GROUP.get(name, 16384)
                ):
                    writer.write_batch(batch.select(schema.names).cast(schema))


def _view_inflections(connection: duckdb.DuckDBPyConnection) -> None:
    names = "lemma", "category", "past", "participle", "gerund", "present"
    connection.read_csv(
        glob.escape(table_path("infl_lu")),
        columns=dict.fromkeys(names, "VARCHAR"),
        header=False,
        auto_detect=False,
        null_padding=True,
    ).create_view("inflections")


def _neighbours(
    connection: duckdb.DuckDBPyConnection, vectors: Path
) -> Iterator[tuple[str, str, str, float]]:
    """Each common lemma's nearest others. Its vector is the mean of its forms', by their uses."""
    forms = connection.sql(
        f"""SELECT kind, lemma, list(word ORDER BY word), list(uses ORDER BY word) FROM lemmas
        GROUP BY kind, lemma HAVING sum(uses) > 1
        QUALIFY row_number() OVER (PARTITION BY kind ORDER BY sum(uses) DESC, lemma) <= {MAX_WORDS}
        ORDER BY kind, lemma"""
    ).fetchall()
    found = read_vectors(vectors, {word for _, _, words, _ in forms for word in words})
    for kind in ("noun", "verb"):
        means = {
            lemma: unit(np.sum(known, axis=0))
            for own_kind, lemma, words, uses in forms
            if own_kind == kind
            and (
                known := [
                    n * unit(found[w]) for w, n in zip(words, uses, strict=True) if w in found
                ]
            )
        }
        if len(means) < 2:
            continue
        lemmas, matrix = list(means), np.stack(list(means.values()))
        matrix = unit(matrix - matrix.mean(axis=0))  # what all verbs share says nothing
        for start in range(0, len(lemmas), 1000):
            for row, cosines in enumerate(matrix[start : start + 1000] @ matrix.T, start):
                near = np.flatnonzero(cosines >= MIN_SIMILARITY)
                for other in near[np.argsort(-cosines[near], kind="stable")][: NEIGHBOURS + 1]:
                    if other != row:
                        yield kind, lemmas[row], lemmas[other], round(float(cosines[other]), 3)
