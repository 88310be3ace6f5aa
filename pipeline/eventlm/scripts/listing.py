"""A whole scripts folder: its index, and the script of each of the corpus's kinds."""

import json
from pathlib import Path

import pandas as pd
import pyarrow as pa
from rich.console import Console
from rich.progress import track

from eventlm.files import atomic_folder, write_text
from eventlm.scripts.documents.kinds import kinds_of
from eventlm.scripts.documents.typed import typed_seed
from eventlm.scripts.finding import Plan, find
from eventlm.scripts.index.building import write_index
from eventlm.scripts.index.store import ASSIGNED, KIND, KINDS, SAMPLES, Store
from eventlm.scripts.show.display import QUOTES
from eventlm.scripts.show.quoting import described
from eventlm.scripts.show.sampling import PAGE_BYTES, sample_of
from eventlm.scripts.show.tables import assigned
from eventlm.scripts.steps.files import script_file_of
from eventlm.scripts.suggesting import note_on
from eventlm.tables import write_table

MAX_LISTED = 40


def write_scripts(
    mentions: Path, sentences: Path, documents: Path | None, embeddings: Path, folder: Path
) -> None:
    with atomic_folder(folder) as draft:
        write_index(mentions, sentences, documents, embeddings, draft)
        store, scripts, samples = Store(draft), [], {}
        rows = [
            pd.DataFrame(
                columns=["script", "title", "path"], index=pd.Index([], int), dtype="string"
            )
        ]
        kinds = kinds_of(store)[:MAX_LISTED]
        for kind in track(kinds, "Finding each kind's script", console=Console(stderr=True)):
            seed = typed_seed(store, kind.title.seed)
            found = find(store, Plan(kind.documents, [seed]))
            id_, title = KIND + kind.title.seed.id, kind.title.text
            head: dict = {"id": id_, "title": title, "note": note_on(found, []), "nearest": []}
            scripts.append(head | described(store, found, QUOTES))
            rows.append(assigned(found, id_, title))
            share = len(kind.documents) / sum(len(each.documents) for each in kinds)
            samples[id_] = sample_of(store, found, PAGE_BYTES * max(share, 1 / len(kinds)))
            samples[id_]["file"] = script_file_of(store, found, title, seed)
        write_text(draft / SAMPLES, json.dumps(samples))
        write_text(draft / KINDS, json.dumps(scripts))
        write_table(draft / ASSIGNED, pa.Table.from_pandas(pd.concat(rows), preserve_index=True))
