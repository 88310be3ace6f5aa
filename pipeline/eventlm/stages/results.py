"""Prints the current run's results. `make repro` ends with this; it is no DVC stage."""

import json

from rich import box
from rich.console import Console
from rich.table import Column, Table

from eventlm.project import paths
from eventlm.project.params import Params


def run(params: Params) -> None:
    systems = {m: json.loads((paths.METRICS / f"{m}.json").read_bytes()) for m in params.models}
    systems |= json.loads((paths.METRICS / "baselines.json").read_bytes())
    found = (key for metrics in systems.values() for each in metrics.values() for key in each)
    keys = [key for key in dict.fromkeys(found) if key != "reconstruction_perplexity"]
    table = Table("set", "system", *(Column(key, justify="right") for key in keys), box=box.SIMPLE)
    for set_name in params.evaluate.set_names:
        for name, metrics in systems.items():
            figures = metrics.get(set_name, {})
            table.add_row(
                set_name, name, *(f"{figures[k]:.2f}" if k in figures else "" for k in keys)
            )
        table.add_section()
    Console().print(table)
