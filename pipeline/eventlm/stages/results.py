"""Prints the current run's results. `make repro` ends with this; it is no DVC stage."""

import json

import pandas as pd

from eventlm.project import paths
from eventlm.project.params import Params


def run(params: Params) -> None:
    systems = {m: json.loads((paths.METRICS / f"{m}.json").read_bytes()) for m in params.models}
    systems |= json.loads((paths.METRICS / "baselines.json").read_bytes())
    for set_name in dict.fromkeys(name for metrics in systems.values() for name in metrics):
        figures = pd.DataFrame([each.get(set_name, {}) for each in systems.values()], [*systems])
        figures = figures.drop(columns="reconstruction_perplexity", errors="ignore")
        is_pmi = figures.columns.str.endswith("_pmi")
        for table in (figures.loc[:, ~is_pmi], figures.loc[:, is_pmi].dropna(how="all")):
            if not table.empty:
                table = table.rename_axis(columns=set_name)
                print(table.to_string(na_rep="", float_format="{:.2f}".format), end="\n\n")
