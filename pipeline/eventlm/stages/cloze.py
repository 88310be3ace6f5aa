"""Cloze items: our own from dev and test, a published set, or the user's file."""

import shutil
from pathlib import Path

from eventlm.fetch.published import published_set
from eventlm.files import atomic
from eventlm.prepare.cloze import make_items, read_items, write_items
from eventlm.stages import paths
from eventlm.stages.params import Params


def run(params: Params, origin: str, name: str = "") -> None:
    if origin == "published":
        with atomic(paths.cloze_items(name)) as draft:
            shutil.copyfile(published_set(name), draft)
    elif origin == "file":
        write_items(paths.cloze_items(name), read_items(Path(params.evaluate.cloze_files[name])))
    else:
        made = {split: make_items(paths.split(split), params.cloze) for split in ("dev", "test")}
        for split, items in made.items():
            write_items(paths.cloze_items(split), items)
