"""Events to train, dev and test sequences, with a record of how they were made."""

from typing import Any

from eventlm.files import atomic_folder, write_json
from eventlm.prepare.conventions import Conventions
from eventlm.prepare.lemmas import Lemmas
from eventlm.prepare.segment import write_splits
from eventlm.project import paths
from eventlm.project.params import Params


def needs(params: Params) -> dict[str, Any]:
    return {"segment": params.segment}


def run(params: Params) -> None:
    settings, mentions = params.segment, paths.DATA / paths.MENTIONS
    with atomic_folder(paths.SEQUENCES) as draft:
        statistics = write_splits(paths.EVENTS, draft, settings, mentions)
        lemmas = Lemmas.from_mentions(mentions) if settings.lemmas else Lemmas({}, {})
        Conventions(kind=settings.kind, form=settings.form, lemmas=lemmas).save(draft)
    write_json(paths.STATISTICS / "sequences.json", statistics)
