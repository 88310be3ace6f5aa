"""Prints the current run's results. `make repro` ends with this; it is no DVC stage."""

import json

from tabulate import tabulate

from eventlm.project import paths
from eventlm.project.params import Params


def run(params: Params) -> None:
    systems = {m: json.loads((paths.METRICS / f"{m}.json").read_bytes()) for m in params.models}
    systems |= json.loads((paths.METRICS / "baselines.json").read_bytes())
    for set_name in dict.fromkeys(name for metrics in systems.values() for name in metrics):
        rows = [{set_name: name, **each.get(set_name, {})} for name, each in systems.items()]
        for row in rows:
            row.pop("reconstruction_perplexity", None)
        print(tabulate(rows, "keys", "plain", floatfmt=".2f"), end="\n\n")
