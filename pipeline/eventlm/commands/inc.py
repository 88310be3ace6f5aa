"""`eventlm inc`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from eventlm.api import load
from eventlm.commands.options import AsJson, Device
from eventlm.errors import UserError


def inc(
    model: Annotated[
        str, typer.Argument(help="A model folder, `overlap`, `vectors` or `lexical`.")
    ],
    file: Annotated[Path, typer.Argument(help="Cloze items in the published format.")],
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """Score Inverse Narrative Cloze items."""
    from eventlm.evaluation.accuracy import accuracies
    from eventlm.evaluation.baselines import overlap_scores
    from eventlm.evaluation.tasks import inverse_cloze
    from eventlm.prepare.cloze import read_items

    items = read_items(file)
    tasks = {"inc": inverse_cloze(items)}
    if model == "overlap":
        figures = accuracies({"inc": overlap_scores(tasks["inc"])})
    elif model in ("vectors", "lexical"):
        from eventlm.project import paths
        from eventlm.project.params import load_params
        from eventlm.stages.baselines import vector_baselines

        if not (baselines := vector_baselines(load_params(paths.PARAMS), tasks)):
            raise UserError("This project has no word vectors. Set vectors.name or vectors.path.")
        figures = accuracies(baselines[model])
    else:
        from eventlm.evaluation.cloze import task_scores

        figures = accuracies(task_scores(load(model, device=device)._network, tasks))
    if as_json:
        print(json.dumps({"items": len(items), **figures}))
    else:
        print(f"{'items':8}{len(items)}", *(f"{k:8}{v:.2f}" for k, v in figures.items()), sep="\n")
