"""`eventlm study`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from ruamel.yaml import YAML, YAMLError

from eventlm.errors import UserError
from eventlm.project import paths
from eventlm.project.outputs import guard_output

if TYPE_CHECKING:
    from eventlm.study.grid import Planned

LOG_TAIL = 4000  # characters of a failed cell's log that the report shows


def study(
    name: Annotated[str, typer.Argument(help="A study in studies/, without its .yaml.")],
    overrides: Annotated[
        list[str] | None,
        typer.Option("--set-param", "-S", metavar="KEY=VALUE", help="A value, or a list to try."),
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, help="Cells side by side, one to a GPU.")] = 1,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List the cells and stop.")] = False,
) -> None:
    """Run a grid of DVC experiments, or what is left of it, and write its report."""
    from eventlm.study.experiments import finished_cells
    from eventlm.study.grid import load_study, plan

    paths.enter_project()
    name = Path(name).name.removesuffix(".yaml")
    definition, folder = load_study(paths.STUDIES / f"{name}.yaml"), paths.REPORTS / name
    cells = plan(name, definition, dict(map(_override, overrides or [])))
    done = finished_cells(Path.cwd(), cells)
    pending = {key: cell for key, cell in cells.items() if key not in done}
    for key in cells:
        if dry_run or key in done:
            print(f"{'done' if key in done else 'to run':8}{key}")
    if dry_run:
        print(f"{len(cells)} cells, {len(pending)} to run.")
        return
    guard_output("study", folder)
    if pending:
        _run(pending, folder / "logs", min(jobs, len(pending)))
    _report(name, definition.about, cells, folder)


def _override(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    try:
        if equals:
            return key.strip(), YAML(typ="safe", pure=True).load(value)
    except YAMLError:
        pass
    raise UserError(f'-S takes KEY=VALUE with a YAML value, such as train.seed=1, not "{text}".')


def _run(pending: dict[str, Planned], logs: Path, jobs: int) -> None:
    from eventlm.study.experiments import Clone, clones, side_by_side

    logs.mkdir(parents=True, exist_ok=True)
    print(f"Running {len(pending)} cells. Their logs are in {logs}.", flush=True)

    def run(key: str, clone: Clone) -> bool:
        cell, params = pending[key]
        return clone.run(key, cell.params, params.own_inputs(), logs / f"{key}.log")

    # With no events yet, one cell goes first, so that the others find them in DVC's cache.
    keys = list(pending)
    with clones(Path.cwd(), jobs, _gpus() if jobs > 1 else []) as free:
        for some in [keys] if paths.EVENTS.exists() else [keys[:1], keys[1:]]:
            for key, succeeded in side_by_side(run, some, free):
                print(f"{'done' if succeeded else 'failed':8}{key}", flush=True)


def _gpus() -> list[str]:
    import torch

    numbers = [str(index) for index in range(torch.cuda.device_count())]
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    return visible.split(",") if visible and numbers else numbers


def _report(name: str, about: str, cells: dict[str, Planned], folder: Path) -> None:
    from eventlm.commands.examples import Examples
    from eventlm.project.lock import recorded_run
    from eventlm.project.runs import params_behind, read_reference, read_run
    from eventlm.report.folder import write_report
    from eventlm.report.runs import Run, systems_of
    from eventlm.study.experiments import finished_cells

    done, failed = finished_cells(Path.cwd(), cells), {}
    runs, reference, examples = list[Run](), None, None
    for key, (cell, planned) in cells.items():
        if key not in done:
            log = (folder / "logs" / f"{key}.log").read_text("utf-8", "replace")
            failed[f"{key}: failed"] = log[-LOG_TAIL:]
            continue
        with recorded_run(done[key]) as run:
            params = params_behind(run, [cell.model], "baselines")
            result = read_run(run, params, cell.model, cell.varied)
            is_first_seed = len(systems_of([*runs, result])) > len(systems_of(runs))
            if is_first_seed and (beam := params.evaluate.beam):
                examples = examples or Examples(run, planned)
                result = examples.added_to(result, run, cell.model, beam)
            runs.append(result)
            reference = reference or read_reference(run, params)
    if reference:
        summary = write_report(folder, name, about, runs, reference, failed)
        print(f"\n{summary}\n\nWrote {folder / 'report.html'}, and tables in LaTeX beside it.")
    if failed:
        raise UserError(
            f"{len(failed)} of {len(cells)} cells failed. Their logs are in {folder / 'logs'}. "
            "The same command runs only those again."
        )
