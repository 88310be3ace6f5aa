"""The arrays that `eventlm scripts` reads, and the corpus's recurring scripts."""

from pathlib import Path

from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.scripts.building import write_scripts


def run(params: Params) -> None:
    mentions, sentences, documents = (
        paths.DATA / name for name in (paths.MENTIONS, paths.SENTENCES, paths.DOCUMENTS)
    )
    write_scripts(mentions, sentences, documents, Path(params.vectors.path), paths.SCRIPTS)
