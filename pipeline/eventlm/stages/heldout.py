"""An out-of-domain corpus, prepared like the test split and never trained on."""

import json
from collections import Counter
from typing import Any

from eventlm.files import atomic_folder, write_json
from eventlm.prepare.cloze import make_items, write_items
from eventlm.prepare.filters import write_events
from eventlm.prepare.segment import segment
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.tables import SEQUENCES, table_writer


def needs(params: Params) -> dict[str, Any]:
    return {"segment": params.segment, "cloze": params.cloze}


def run(params: Params, name: str) -> None:
    mentions, sequences = paths.HELDOUT / name / paths.MENTIONS, paths.heldout_sequences(name)
    ingested = json.loads(mentions.with_name(paths.COUNTS).read_bytes())
    with atomic_folder(sequences.parent) as draft:
        events = draft / "events.parquet"
        write_json(draft / "data.json", write_events(mentions, events, ingested))
        with table_writer(draft / sequences.name, SEQUENCES) as writer:
            for chunk, _ in segment(events, params.segment, Counter(), mentions):
                writer.write_table(chunk)
    write_items(paths.cloze_items(name), make_items(sequences, params.cloze))
