"""The labelled corpora that scripts are fitted and scored on, each as a scripts folder.

FOLDER holds inscript/stories.jsonl, matres/documents.jsonl and osha/reports.xlsx. What is built
from them is kept under .checkpoints/, for as long as the code that built it stays the same.
"""

import json
from functools import cache
from pathlib import Path

from eventlm.corpus.settings import ReaderSettings
from eventlm.extraction.engines import engine
from eventlm.extraction.ingest import ingest
from eventlm.extraction.parse_store import ParseStore
from eventlm.fetch.pipelines import find_pipeline
from eventlm.files import atomic_folder, fingerprint, remove
from eventlm.project import paths
from eventlm.provenance import code_of
from eventlm.scripts.index.building import write_index
from eventlm.scripts.index.embedding import vector_store, write_embeddings
from eventlm.scripts.index.store import Store


def records(file: Path) -> dict[str, dict]:
    rows = map(json.loads, file.read_text("utf-8").splitlines())
    return {row["id"]: row for row in rows}


def indexed(name: str, texts: dict[str, str]) -> Store:
    """The index of these texts, which are given by their ids and with no label."""
    corpus = "\n".join(json.dumps({"id": id_, "text": text}) for id_, text in texts.items())
    home = paths.checkpoints() / "benchmarks"
    folder = home / f"{name}-{fingerprint(corpus, _code())}"
    if not folder.is_dir():
        for older in home.glob(f"{name}-*"):
            remove(older)
        with atomic_folder(folder) as draft, engine(1) as pool:
            (draft / "texts.jsonl").write_text(corpus, encoding="utf-8")
            settings = ReaderSettings(path=str(draft / "texts.jsonl"), max_document_characters=None)
            parser = find_pipeline("en_core_web_sm")
            ingest(settings, parser, pool, ParseStore(home, parser), draft)
            tables = draft / paths.MENTIONS, draft / paths.SENTENCES
            write_embeddings(*tables, pool, vector_store(home), draft / "embeddings")
            (index := draft / "scripts").mkdir()
            write_index(*tables, draft / paths.DOCUMENTS, draft / "embeddings", index)
    return Store(folder / "scripts")


def ids_of(store: Store) -> list[str]:
    return store.documents["document"].to_pylist()


def f1_of(right: float, found: float, wanted: float) -> float:
    return 200 * right / max(found + wanted, 1e-9)


@cache
def _code() -> str:
    return json.dumps(code_of(ingest, write_index))
