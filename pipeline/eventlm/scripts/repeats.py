"""What only the whole corpus's text can tell. DuckDB spills to disk, so memory stays bounded."""

import glob
import tempfile
from pathlib import Path
from typing import NamedTuple

import duckdb
import numpy as np

MIN_REPEATED_CHARACTERS = 60  # a shorter sentence can recur by chance
MIN_HYPHENATED = 3


class Repeats(NamedTuple):
    sentences: np.ndarray  # the keys of those that an earlier document has, in order
    compounds: list[str]  # words that the corpus hyphenates: "ground-looped"
    joined: list[tuple[str, str, str, int]]  # "approve", "or", "reject", and how often


def repeats_in(sentences: Path, scratch: Path) -> Repeats:
    options = {"autoinstall_known_extensions": False, "memory_limit": "700MB", "threads": 2}
    with (
        tempfile.TemporaryDirectory(dir=scratch) as spill,
        duckdb.connect(config={**options, "temp_directory": spill}) as database,  # type: ignore[dict-item]
    ):
        database.execute("SET enable_progress_bar = false")
        database.read_parquet(glob.escape(str(sentences))).create_view("sentences")
        repeated = database.execute(
            rf"""SELECT (document_number << 32) + sentence AS key FROM (
                SELECT document_number, sentence,
                    hash(lower(regexp_replace(text, '[^\pL\pN]+', '', 'g'))) AS words
                FROM sentences WHERE length(text) >= {MIN_REPEATED_CHARACTERS}
                    OR regexp_matches(text, '[\pL+]$')  -- "Read more", with no full stop
            ) QUALIFY document_number > min(document_number) OVER (PARTITION BY words)
            ORDER BY key"""
        ).fetchnumpy()["key"]
        compounds = database.execute(
            f"""SELECT word FROM (
                SELECT unnest(regexp_extract_all(lower(text), '[a-z]+-[a-z]+')) AS word
                FROM sentences WHERE contains(text, '-')
            ) GROUP BY word HAVING count(*) >= {MIN_HYPHENATED}"""
        ).fetchall()
        joined = database.execute(
            """SELECT least(words[1], words[3]), words[2], greatest(words[1], words[3]), count(*)
            FROM (
                SELECT split(unnest(regexp_extract_all(text, '[a-z]+ (or|and) [a-z]+')), ' ') words
                FROM (SELECT DISTINCT text FROM sentences WHERE regexp_matches(text, ' (or|and) '))
            ) GROUP BY ALL HAVING count(*) > 1"""
        ).fetchall()
    return Repeats(np.asarray(repeated, np.int64), [word for (word,) in compounds], joined)
