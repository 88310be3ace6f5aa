"""Means over seeds, intervals, and paired comparisons."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations, starmap
from typing import Any

import numpy as np
import pandas as pd

from eventlm.evaluation.accuracy import task_of
from eventlm.evaluation.predictions import KEY
from eventlm.evaluation.questions import FILE_TASK
from eventlm.evaluation.statistics import holm, interval, paired_test, t_test
from eventlm.prepare.perturbations import PERTURBATIONS
from eventlm.report.runs import CONTROL, DENOISE, KIND, PERTURBING, SEEDS, System
from eventlm.report.tasks import POOLED, scope_of, sets_to_pool

PERPLEXITIES = ("perplexity", "reconstruction_perplexity", "oov_rate")
THE_PAPERS = ["none", "permute", "dropout", "mask"]
TEST_COLUMNS = ["system", "against", "seeds", "measure", "set", "gap", "margin", "p"]


def accuracy_table(predictions: Mapping[str, Sequence[pd.DataFrame]]) -> pd.DataFrame:
    """From each system's predictions, one table a seed. `low` and `high` are over items alone."""
    rows = []
    for system, seeds in predictions.items():
        table = pd.concat(each.assign(run=n) for n, each in enumerate(seeds))
        pooled = [
            own[own["set"].isin(sets_to_pool(own["set"].unique()))].assign(set=POOLED)
            for rule, own in table.groupby("rule", sort=False)
            if task_of(rule) != FILE_TASK
        ]
        table = pd.concat([table, *pooled])
        for key, group in table.groupby(KEY[1:], sort=False):
            credits = np.stack([run.to_numpy() for _, run in group.groupby("run")["credit"]])
            means = pd.Series(100 * credits.mean(axis=1))
            figures = means.mean(), means.std(), *interval(credits.mean(axis=0))
            margin = 100 * t_test(credits)[0]
            rows.append((system, *key, *credits.shape, *figures, margin, group["chance"].mean()))
    columns = "seeds", "count", "accuracy", "sd", "low", "high", "margin", "chance"
    return pd.DataFrame(rows, columns=[*KEY, *columns])


def perplexity_table(systems: Sequence[System]) -> pd.DataFrame:
    rows = [
        {"system": system.name, "set": name, "measure": measure, "value": value}
        for system in systems
        for run in system.runs
        for name, figures in run.metrics.items()
        for measure, value in figures.items()
        if measure in PERPLEXITIES
    ]
    groups = pd.DataFrame(rows).groupby(["system", "set", "measure"], sort=False)["value"]
    figures = groups.agg(seeds="count", mean="mean", sd="std")
    margins = groups.agg(lambda seeds: t_test(seeds.to_numpy()[:, None])[0])
    return figures.assign(margin=margins).reset_index()


def comparison_table(systems: Sequence[System]) -> pd.DataFrame:
    """Holm's correction is over each measure's tests on a whole task, and apart on single sets."""
    rows = []
    for system, other in filter(None, starmap(_on_shared_seeds, _pairs(systems))):
        pair = system.name, other.name, len(system.runs)
        for rule, names in system.runs[0].predictions.groupby("rule", sort=False)["set"]:
            scopes = {} if task_of(rule) == FILE_TASK else {POOLED: sets_to_pool(names.unique())}
            for name, sets in (scopes | {name: [name] for name in names.unique()}).items():
                result = paired_test(system.credits(rule, sets), other.credits(rule, sets))
                rows.append((*pair, rule, name, *result))
        # Metrics keep only the totals of these measures, so only their seeds are sampled.
        ours, theirs = (
            pd.DataFrame([run.metrics["test"] | run.schema_measures for run in each.runs])
            for each in (system, other)
        )
        totals = {"perplexity": "test"} | dict.fromkeys(system.runs[0].schema_measures, "schemas")
        for measure, name in totals.items():
            if measure in theirs:
                gaps = (ours[[measure]] - theirs[[measure]]).to_numpy()
                rows.append((*pair, measure, name, gaps.mean(), *t_test(gaps)))
    table = pd.DataFrame(rows, columns=TEST_COLUMNS)
    is_whole = table["set"] == list(map(scope_of, table["measure"], table["set"]))
    families = table.groupby(["measure", table["set"].where(is_whole, "")])["p"]
    return table.assign(p_holm=families.transform(lambda p: holm(p.fillna(1))))


def _on_shared_seeds(system: System, other: System) -> tuple[System, System] | None:
    """Runs in step by train.seed, leaving out any whose partner failed."""
    theirs = {run.varied.get(SEEDS[0]): run for run in other.runs}
    ours = [run for run in system.runs if run.varied.get(SEEDS[0]) in theirs]
    partners = [theirs[run.varied.get(SEEDS[0])] for run in ours]
    return (replace(system, runs=ours), replace(other, runs=partners)) if ours else None


def _pairs(systems: Sequence[System]) -> Iterator[tuple[System, System]]:
    """A perturbation against none, its control, plain reconstruction and, if new, the paper's."""
    for system, other in permutations(systems, 2):
        own, theirs = system.settings, other.settings
        if (kind := own.get(KIND, "none")) == "none" or other.model != system.model:
            continue
        # Settings of a perturbation that both have, such as how many copies it makes, must agree.
        shared = (own.keys() & theirs.keys()) - {KIND, CONTROL}
        is_twin = _unperturbed(theirs) == _unperturbed(own) and (
            theirs[KIND] == "none" or all(own[key] == theirs[key] for key in shared)
        )
        if own.get(CONTROL):
            rivals = ["none"]
        elif theirs.get(CONTROL):
            rivals = [kind, PERTURBATIONS[kind].control]
        else:
            rivals = ["none"] if kind in THE_PAPERS else THE_PAPERS
        if (is_twin and theirs[KIND] in rivals) or (
            own.get(DENOISE) and theirs == own | {DENOISE: False}
        ):
            yield system, other


def _unperturbed(settings: dict[str, Any]) -> dict[str, Any]:
    """With no perturbation, the settings of the perturbation make no difference."""
    return {k: v for k, v in settings.items() if not k.startswith(PERTURBING) and k != CONTROL}
