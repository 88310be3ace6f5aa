"""`eventlm report`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from eventlm.errors import UserError
from eventlm.project import paths
from eventlm.project.outputs import guard_output

if TYPE_CHECKING:
    from eventlm.project.lock import RecordedRun


def report() -> None:
    """Print the current run's verdicts, and write its HTML report and the script explorer."""
    from eventlm.commands.examples import Examples
    from eventlm.project.lock import recorded_run
    from eventlm.project.params import load_params
    from eventlm.project.runs import params_behind, read_reference, read_run
    from eventlm.report.folder import write_report
    from eventlm.report.runs import CONTROL, KIND

    paths.enter_project()
    wanted, folder = load_params(paths.PARAMS), paths.REPORTS / "current"
    guard_output("report", folder)
    with recorded_run() as run:
        if has_scripts := paths.SCRIPTS.is_dir():
            _explorer(run, folder / "scripts.html", wanted.evaluate.seeds)
            if not any(paths.predictions(m).exists() for m in wanted.models):
                print("No model has results yet, so there is no report. `dvc repro` trains them.")
                return
        if not wanted.models:
            raise UserError("`models` in params.yaml is empty, so there is nothing to report.")
        params = params_behind(run, wanted.models, "baselines")
        varied = {KIND: params.perturb.kind, CONTROL: params.train.originals_only}
        examples, beam = Examples(run, wanted), params.evaluate.beam
        runs = [
            examples.added_to(read_run(run, params, model, varied), run, model, beam)
            for model in wanted.models
        ]
        reference = read_reference(run, params)
    summary = write_report(folder, "The current run", "", runs, reference, {}, has_scripts)
    print(f"\n{summary}\n\nWrote {folder / 'report.html'}.")


def _explorer(run: RecordedRun, page: Path, seeds: list[str]) -> None:
    from eventlm.project.scripts import open_scripts
    from eventlm.report.explorer import write_explorer
    from eventlm.typed.short_forms import parts_of

    run.params("scripts")
    run.verify_folder(paths.SCRIPTS)
    scripts = open_scripts()
    asked = [scripts.around(seed) for seed in dict.fromkeys(parts_of(text)[0] for text in seeds)]
    shown = [*scripts.recurring(), *asked]
    write_explorer(page, shown, scripts.samples(shown), scripts.size())
    print(f"Wrote {page}.")
