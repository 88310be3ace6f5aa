"""Mentions to events, and to train, dev and test sequences with a record of how they were made."""

import json
from collections import Counter

from eventlm.extraction.mentions import MENTIONS
from eventlm.files import atomic_folder, write_json
from eventlm.prepare.conventions import Conventions, Lemmas
from eventlm.prepare.filters import filtered, write_events
from eventlm.prepare.segment import write_splits
from eventlm.prepare.splits import WAYS, splits_for
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.tables import open_table


def run(params: Params) -> None:
    settings, mentions = params.segment, paths.DATA / paths.MENTIONS
    ingested = json.loads((paths.DATA / paths.COUNTS).read_bytes())
    corpus = ingested.pop("corpus", "unknown")
    counted = write_events(mentions, paths.EVENTS, ingested, settings.form)
    write_json(paths.STATISTICS / "data.json", counted)
    dropped: Counter[str] = Counter()
    way = splits_for(mentions, settings.dev_share, settings.test_share)
    with atomic_folder(paths.SEQUENCES) as draft:
        statistics = write_splits(
            filtered(mentions, settings, dropped), draft, settings, dropped, way
        )
        lemmas = Lemmas({}, {})
        if settings.lemmas:
            lemmas = Lemmas.from_mentions(open_table(mentions, MENTIONS))
        Conventions(kind=settings.kind, form=settings.form, lemmas=lemmas).save(draft)
        write_json(draft / paths.CORPUS_NAME.name, corpus)
    if way.column:
        print(WAYS[way.column])
        statistics["how_split"] = WAYS[way.column]
    write_json(paths.STATISTICS / "sequences.json", statistics)
