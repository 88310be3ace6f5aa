"""Means over seeds, intervals, and paired comparisons."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import starmap
from typing import Any

import numpy as np
import pandas as pd

from eventlm.evaluation.accuracy import task_of
from eventlm.evaluation.predictions import KEY, with_subsets
from eventlm.evaluation.questions import FILE_TASK
from eventlm.evaluation.statistics import holm, interval, paired_test
from eventlm.prepare.perturbations import PERTURBATIONS
from eventlm.report.runs import CONTROL, DENOISE, KIND, PERTURBING, SEEDS, System
from eventlm.report.tasks import POOLED, scope_of

PERPLEXITIES = ("perplexity", "reconstruction_perplexity", "oov_rate")


def accuracy_table(predictions: Mapping[str, Sequence[pd.DataFrame]]) -> pd.DataFrame:
    """From each system's predictions, one table a seed. The interval is for the choice of items."""
    rows = []
    for system, seeds in predictions.items():
        table = with_subsets(pd.concat(each.assign(run=n) for n, each in enumerate(seeds)))
        pooled = table[table["rule"].str.removesuffix("_pmi") != FILE_TASK]
        table = pd.concat([table, pooled.assign(set=POOLED)])
        for key, group in table.groupby(KEY[1:], sort=False):
            credits = np.stack([run.to_numpy() for _, run in group.groupby("run")["credit"]])
            means = pd.Series(100 * credits.mean(axis=1))
            figures = means.mean(), means.std(), *interval(credits.mean(axis=0))
            rows.append((system, *key, *credits.shape, *figures, group["chance"].mean()))
    return pd.DataFrame(
        rows, columns=[*KEY, "seeds", "count", "accuracy", "sd", "low", "high", "chance"]
    )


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
    return groups.agg(seeds="count", mean="mean", sd="std").reset_index()


def comparison_table(systems: Sequence[System]) -> pd.DataFrame:
    """Holm's correction is over each measure's tests on a whole task, and apart on single sets."""
    rows = []
    for system, other in filter(None, starmap(_on_shared_seeds, _pairs(systems))):
        pair = system.name, other.name, len(system.runs)
        for rule, names in system.runs[0].predictions.groupby("rule", sort=False)["set"]:
            scopes = {} if task_of(rule) == FILE_TASK else {POOLED: list(names.unique())}
            for name, sets in (scopes | {name: [name] for name in names.unique()}).items():
                result = paired_test(system.credits(rule, sets), other.credits(rule, sets))
                rows.append((*pair, rule, name, *result))
        # Only the seeds are sampled here: a table of metrics keeps no cost for each sequence.
        ours, theirs = (
            np.array([[run.metrics["test"]["perplexity"] / 100] for run in each.runs])
            for each in (system, other)
        )
        rows.append((*pair, "perplexity", "test", *paired_test(ours, theirs)))
    table = pd.DataFrame(
        rows, columns=["system", "against", "seeds", "measure", "set", "gap", "margin", "p"]
    )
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
    """A perturbation against its baseline, its equal-steps control and plain reconstruction."""
    for system in systems:
        own = system.settings
        if own.get(KIND, "none") == "none":
            continue
        for other in (each for each in systems if each.model == system.model):
            theirs = other.settings
            is_baseline = theirs[KIND] == "none" and _unperturbed(theirs) == _unperturbed(own)
            is_control = (
                _control(theirs) == _control(own) and theirs.get(CONTROL) and not own.get(CONTROL)
            )
            is_variant = is_control or theirs == own | {DENOISE: False}
            if other is not system and (is_baseline or is_variant):
                yield system, other


def _control(settings: dict[str, Any]) -> dict[str, Any]:
    """The control of these settings. Perturbations that add as many copies have the same one."""
    return settings | {CONTROL: True, KIND: PERTURBATIONS[settings[KIND]].control}


def _unperturbed(settings: dict[str, Any]) -> dict[str, Any]:
    """With no perturbation, the settings of the perturbation make no difference."""
    return {k: v for k, v in settings.items() if not k.startswith(PERTURBING) and k != CONTROL}
