"""The corpus to tables of mentions and sentences. It is the only slow step before training."""

from pathlib import Path
from typing import Any

from eventlm.corpus.settings import ReaderSettings
from eventlm.extraction.engines import engine
from eventlm.extraction.ingest import SKIPPED, ingest, summary
from eventlm.extraction.parse_store import ParseStore
from eventlm.fetch.pipelines import find_pipeline
from eventlm.files import write_json
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.project.stamps import linked_folders


def watched(params: Params) -> dict[str, Any]:
    return {"linked": linked_folders(params.corpus.path, *params.corpus.more.values())}


def run(params: Params) -> None:
    counted = ingest_into(paths.DATA, params.corpus, params.corpus.title, params)
    write_json(paths.DATA / paths.COUNTS, {"corpus": params.corpus.title, **counted})


def ingest_into(folder: Path, corpus: ReaderSettings, name: str, params: Params) -> dict[str, Any]:
    parser, skipped = find_pipeline(params.parser.path), folder / SKIPPED
    store = ParseStore(paths.checkpoints(), parser, name)
    with engine(params.runtime.workers, params.runtime.scheduler) as pool:
        counted = ingest(corpus, parser, pool, store, folder)
    store.trim(params.runtime.parse_gigabytes)
    print(summary(counted["documents"], f"{skipped} lists them."))
    return counted
