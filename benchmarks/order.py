"""How often each cue for order is right, on the pairs of verbs that MATRES's annotators ordered.

FILE has a document a line: its `id`, `split`, `text` and `pairs`, each with the offsets `a` and
`b` and a `relation`.
"""

import json
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import typer

from benchmarks.measure import show
from eventlm.corpus.settings import ReaderSettings
from eventlm.extraction.engines import engine
from eventlm.extraction.ingest import ingest
from eventlm.extraction.parse_store import ParseStore
from eventlm.fetch.pipelines import find_pipeline
from eventlm.scripts.building import write_store
from eventlm.scripts.cues import CUES, NO_CUE, cues_between
from eventlm.scripts.store import Store

LEAD_LETTERS = 12  # before a verb, by which it is found again in the cleaned text


def main(file: Path, split: str = "platinum") -> None:
    documents = [json.loads(line) for line in file.read_text("utf-8").splitlines()]
    documents = [each for each in documents if each["split"] in split.split(",")]
    right, total = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        store = _store(documents, Path(scratch))
        rows = _rows_by_place(store)
        for document in documents:
            for pair in (p for p in document["pairs"] if p["relation"] in ("BEFORE", "AFTER")):
                first, second = (_row(rows, document, *pair[side]) for side in "ab")
                cue, keeps = NO_CUE, True
                if first is not None and second is not None:
                    [cue], [keeps] = cues_between(
                        store.events[[first]], store.events[[second]], False
                    )
                is_told_so = pair["relation"] == "BEFORE"
                answers = {
                    "all pairs: the order of telling": True,
                    "all pairs: a cue, else telling": keeps or cue == NO_CUE,
                }
                if cue != NO_CUE:
                    answers |= {
                        "with a cue: the order of telling": True,
                        "with a cue: the cue": keeps,
                    }
                    answers["cue: {}, weight {}".format(*CUES[cue])] = keeps
                total.update(answers.keys())
                right.update(name for name, answer in answers.items() if answer == is_told_so)
    table = ((name, str(n), f"{100 * right[name] / n:.1f}") for name, n in sorted(total.items()))
    show(f"MATRES, {split}", ("method", "pairs", "right, %"), table)


def _store(documents: list[dict], folder: Path) -> Store:
    corpus, parser = folder / "texts.jsonl", find_pipeline("en_core_web_sm")
    corpus.write_text("\n".join(json.dumps({"id": d["id"], "text": d["text"]}) for d in documents))
    settings = ReaderSettings(path=str(corpus), max_document_characters=None)
    with engine(1) as pool:
        ingest(settings, parser, pool, ParseStore(folder, parser), folder)
    (own := folder / "store").mkdir()
    write_store(folder / "mentions.parquet", folder / "sentences.parquet", None, None, own)
    return Store(own)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))[-LEAD_LETTERS:]


def _rows_by_place(store: Store) -> dict[tuple[str, str, str], int]:
    names, rows = store.documents["document"].to_pylist(), {}
    for row in np.flatnonzero(store.events["is_first"]):
        passage, sentence, start, end = store.events[["passage", "sentence", "start", "end"]][
            row
        ].item()
        text, name = store.text(sentence), names[store.passages["document"][passage]]
        rows.setdefault((name, text[start:end], _letters(text[:start])), row)
    return rows


def _row(rows: dict[tuple[str, str, str], int], document: dict, start: int, end: int) -> int | None:
    lead = _letters(document["text"][:start])
    keys = ((document["id"], document["text"][start:end], lead[n:]) for n in range(len(lead) + 1))
    return next((rows[key] for key in keys if key in rows), None)


if __name__ == "__main__":
    typer.run(main)
