"""The corpus to a table of events."""

from typing import Any

from eventlm.extraction.engines import engine
from eventlm.extraction.ingest import ingest
from eventlm.fetch.pipelines import find_pipeline
from eventlm.files import write_json
from eventlm.project import paths
from eventlm.project.params import Params


def needs(params: Params) -> dict[str, Any]:
    return {"corpus": params.corpus.model_dump(exclude={"name", "url", "sha256"})}


def run(params: Params) -> None:
    skipped = paths.DATA / "skipped.txt"
    parser = find_pipeline(params.parser.path)
    with engine(params.runtime.workers, params.runtime.scheduler) as pool:
        statistics = ingest(params.corpus, parser, pool, paths.checkpoints(), paths.EVENTS, skipped)
    write_json(paths.STATISTICS / "data.json", statistics)
    if count := statistics["documents"]["dropped"].get("malformed"):
        print(f"Skipped {count:,} malformed records. {skipped} lists them.")
