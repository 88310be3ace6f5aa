"""Pretrained word vectors: a spaCy pipeline's, or a GloVe or word2vec text file."""

from collections.abc import Callable, Collection, Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa

from eventlm.corpus.sources import numbered_lines
from eventlm.errors import UserError
from eventlm.files import files_in
from eventlm.tables import open_table, table_schema, table_writer
from eventlm.vocabulary import Vocabulary

CHUNK_WORDS = 20_000
MAX_OTHER_WORDS = 500_000  # text files list the commonest words first
TABLE_NAME = "vectors.parquet"
VECTORS = table_schema("vectors", [("word", pa.string()), ("vector", pa.list_(pa.float16()))])


def export_vectors(pipeline: Path, folder: Path) -> None:
    """Store a pipeline's lower-case words, the only ones that events hold."""
    from spacy.vocab import Vocab

    vocab = Vocab().from_disk(pipeline / "vocab", exclude=["lookups"])
    rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
    words = sorted(word for word in rows if word == word.lower())
    if not words:
        raise UserError("This spaCy pipeline has no word vectors. Change vectors.name.")
    with table_writer(folder / TABLE_NAME, VECTORS) as writer:
        for start in range(0, len(words), CHUNK_WORDS):
            chunk = words[start : start + CHUNK_WORDS]
            values = vocab.vectors.data[[rows[word] for word in chunk]].astype(np.float16)
            lists = pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1])
            writer.write_table(pa.table([chunk, lists], names=VECTORS.names).cast(VECTORS))


def read_vectors(path: Path, words: Collection[str]) -> dict[str, np.ndarray]:
    """The vectors that `path` has for these words. An empty folder stands for no vectors."""
    return dict(_read(path, set(words).__contains__))


def other_vectors(path: Path, vocabulary: Vocabulary) -> tuple[list[str], np.ndarray]:
    """Words outside the vocabulary, with their vectors in half precision."""
    others = islice(_read(path, lambda word: word not in vocabulary.ids), MAX_OTHER_WORDS)
    found = {word: vector.astype(np.float16) for word, vector in others}
    return list(found), np.array(list(found.values()), np.float16)


def embedding_matrix(vocabulary: Vocabulary, path: Path) -> np.ndarray:
    """(words, width), zero for a word that has no vector; width 0 when there are no vectors."""
    vectors = read_vectors(path, vocabulary.words)
    if not vectors and not path.is_dir():
        raise UserError(f"{path} has a vector for none of the corpus's words. Check vectors.path.")
    matrix = np.zeros((len(vocabulary), len(next(iter(vectors.values()), ()))), np.float32)
    for word, vector in vectors.items():
        matrix[vocabulary.ids[word]] = vector
    return matrix


def _read(path: Path, is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, np.ndarray]]:
    if not path.is_dir():
        yield from _read_text(path, is_wanted)
    elif (path / TABLE_NAME).exists():
        for batch in open_table(path / TABLE_NAME, VECTORS).iter_batches(CHUNK_WORDS):
            if rows := batch.filter(list(map(is_wanted, batch["word"].to_pylist()))):
                values = rows["vector"].flatten().to_numpy().astype(np.float32)
                yield from zip(rows["word"].to_pylist(), values.reshape(len(rows), -1), strict=True)
    elif any(files_in(path)):
        raise UserError(f"{path} is a folder. Point vectors.path at one file of vectors.")


def _read_text(path: Path, is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, np.ndarray]]:
    """A word that comes twice should keep its later vector."""
    found: set[str] = set()
    width = None
    for number, line in numbered_lines(path):
        word, *rest = line.split(maxsplit=1) or [""]
        if not word:
            continue
        if width is None:
            values = "".join(rest).split()
            is_header = len(values) == 1 and word.isdecimal() and values[0].isdecimal()
            width = int(values[0]) if is_header else len(values)
            if is_header:
                continue
        # A cased file's "Paris" stands in for "paris" only if the file lacks that.
        if not is_wanted(word.lower()) or (word != word.lower() and word.lower() in found):
            continue
        phrase, *values = line.strip().rsplit(maxsplit=width)
        if phrase != word and not _is_number(phrase.split()[-1]):
            continue  # GloVe 840B has entries such as "at name@domain.com"
        try:
            vector = np.array(values, np.float32)
        except ValueError:
            vector = np.array([])
        if phrase != word or not 0 < len(vector) == width or not np.isfinite(vector).all():
            raise UserError(
                f"{path}, line {number}: expected a word and {width or 'its'} numbers. "
                "vectors.path must be a GloVe or word2vec text file."
            )
        found.add(word.lower())
        yield word.lower(), vector


def _is_number(text: str) -> bool:
    return "." in text and text.lstrip("-").replace(".", "", 1).isdecimal()
