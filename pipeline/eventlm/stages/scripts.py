"""The index that `eventlm scripts` reads, and the scripts of the corpus's kinds."""

from typing import Any

from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.provenance import PACKAGE
from eventlm.scripts import weights
from eventlm.scripts.listing import write_scripts


def watched(params: Params) -> dict[str, Any]:
    return {"weights": weights.FILE, "antonyms": PACKAGE / "lexicon" / "antonyms.txt"}


def run(params: Params) -> None:
    mentions, sentences, documents = (
        paths.DATA / name for name in (paths.MENTIONS, paths.SENTENCES, paths.DOCUMENTS)
    )
    write_scripts(mentions, sentences, documents, paths.MEANINGS, paths.SCRIPTS)
