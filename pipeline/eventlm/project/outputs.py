"""The one guard for every file or folder that a command writes."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from eventlm.errors import UserError, warn
from eventlm.files import files_in
from eventlm.project import paths
from eventlm.project.git import ignore, is_tracked

INPUT, OUTPUT, OWN = "an input", "an output of the pipeline", "one of the project's own files"
RESERVED = {
    paths.CORPORA: INPUT,  # it may hold a corpus that only another experiment reads
    **dict.fromkeys([paths.PARAMS, paths.PIPELINE, paths.PRESETS, paths.STUDIES], OWN),
    **dict.fromkeys([paths.LAUNCHER.parent, Path(".dvc"), Path(".git")], OWN),
}


def guard_output(
    option: str,
    path: Path | None,
    *suffixes: str,
    quotes_text: bool = True,
    reading: Iterable[Path] = (),
) -> None:
    """Refuse a path whose writing would lose something, and keep quoted text out of git.

    Call it before the work. With no `suffixes`, `path` is a folder. `reading` is what the command
    itself reads, besides the project.
    """
    if path is None:
        return
    if suffixes and (path.is_dir() or path.suffix.lower() not in suffixes):
        raise UserError(
            f'{option} takes a file that ends in {" or ".join(suffixes)}, not "{path}".'
        )
    protected = dict.fromkeys(reading, INPUT)
    for root in {paths.project_root(), paths.project_root(path.parent.resolve())}:
        protected |= dict(_protected(root))
    for place, kind in protected.items():
        if _is_within(path, place, through_links=kind == INPUT):
            where = "is" if path.resolve() == place.resolve() else f"is within {place.name},"
            raise UserError(
                f"{option} cannot write {path}, which {where} {kind}. Use another path."
            )
    if quotes_text and is_tracked(path):
        warn(f"{path} quotes your corpus, and git tracks it. `git rm -r --cached` stops that.")
    if quotes_text and (rules := ignore(path)):
        warn(
            f"Added {path} to {rules}, since it quotes your corpus. To commit it all the same, use "
            "`git add --force`."
        )


def _protected(root: Path) -> Iterator[tuple[Path, str]]:
    if not (root / paths.LAUNCHER).is_file():
        return
    from eventlm.project.lock import recorded_run

    # A stage of the user's may run a command to write its own outputs.
    with recorded_run(root=root) as run:
        inputs, outputs = run.files(but_outputs_of=os.environ.get("DVC_STAGE"))
    yield from ((root / path, OUTPUT) for path in outputs)
    yield from ((root / path, INPUT) for path in inputs)
    yield from ((root / path, kind) for path, kind in RESERVED.items())


def _is_within(path: Path, place: Path, through_links: bool) -> bool:
    """By `samefile`, which sees through links and through a disk that ignores capitals."""
    if not place.exists():
        return path.resolve().is_relative_to(place.resolve())
    # As typed too, since a folder on the way may be a link that leads out of `place`.
    around = [
        path.resolve(),
        *path.resolve().parents,
        *Path(os.path.normpath(path.absolute())).parents,
    ]
    if any(each.exists() and each.samefile(place) for each in around):
        return True
    return through_links and path.is_file() and any(map(path.samefile, files_in(place)))
