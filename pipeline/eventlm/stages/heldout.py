"""An out-of-domain corpus, prepared like the test split and never trained on."""

from collections import Counter
from typing import Any

from eventlm.files import write_json
from eventlm.prepare.filters import filtered
from eventlm.prepare.segment import segment
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.project.stamps import linked_folders
from eventlm.stages.ingest import ingest_into
from eventlm.tables import SEQUENCES, table_writer


def each(params: Params) -> list[str]:
    return list(params.evaluate.corpora)


def watched(params: Params, name: str) -> dict[str, Any]:
    return {"linked": linked_folders(params.evaluate.corpora[name].path)}


def run(params: Params, name: str) -> None:
    folder = paths.OWN_SETS / name
    counted = ingest_into(folder, params.evaluate.corpora[name], str(folder), params)
    write_json(folder / paths.COUNTS, counted)
    events = filtered(folder / paths.MENTIONS, params.segment, Counter())
    with table_writer(folder / paths.heldout_sequences(name).name, SEQUENCES) as writer:
        for chunk, _ in segment(events, params.segment, Counter()):
            writer.write_table(chunk)
