"""One published set, as its authors wrote it."""

import shutil
from typing import Any

from eventlm.fetch.published import published_set
from eventlm.files import atomic
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.provenance import PACKAGE


def needs(params: Params) -> dict[str, Any]:
    return {"fetch": PACKAGE / "fetch"}


def run(params: Params, name: str) -> None:
    with atomic(paths.cloze_items(name)) as draft:
        shutil.copyfile(published_set(name), draft)
