"""An out-of-domain corpus, prepared like the test split and never trained on."""

from collections import Counter
from typing import Any

from eventlm.extraction.engines import engine
from eventlm.extraction.ingest import ingest
from eventlm.fetch.pipelines import find_pipeline
from eventlm.files import atomic_folder, write_json
from eventlm.prepare.cloze import make_items, write_items
from eventlm.prepare.segment import segment
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.tables import SEQUENCES, table_writer


def each(params: Params) -> list[str]:
    return list(params.evaluate.corpora)


def needs(params: Params, name: str) -> dict[str, Any]:
    return {
        "corpus": params.evaluate.corpora[name],
        "segment": params.segment,
        "cloze": params.cloze,
    }


def run(params: Params, name: str) -> None:
    corpus, sequences = params.evaluate.corpora[name], paths.heldout_sequences(name)
    parser = find_pipeline(params.parser.path)
    with atomic_folder(sequences.parent) as draft:
        events, skipped = draft / "events.parquet", draft / "skipped.txt"
        with engine(params.runtime.workers, params.runtime.scheduler) as pool:
            statistics = ingest(corpus, parser, pool, paths.checkpoints(), events, skipped)
        write_json(draft / "data.json", statistics)
        with table_writer(draft / sequences.name, SEQUENCES) as writer:
            for chunk, _ in segment(events, params.segment, Counter()):
                writer.write_table(chunk)
    write_items(paths.cloze_items(name), make_items(sequences, params.cloze))
