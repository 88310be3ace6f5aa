"""Fits the weights of scripts against labels, and writes them to pipeline/eventlm/scripts/."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import typer
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks import matres
from benchmarks.accidents import FITTED, Accidents
from benchmarks.stories import SEEDS, Stories
from eventlm.files import write_json
from eventlm.scripts import weights as stored
from eventlm.scripts.documents.situations import features_of
from eventlm.scripts.documents.statements import read_seed
from eventlm.scripts.documents.typed import Typed, typed_seed
from eventlm.scripts.finding import Plan, find
from eventlm.scripts.index.store import Store
from eventlm.scripts.order.cues import cues_between
from eventlm.scripts.order.votes import compared, pairs_in
from eventlm.scripts.roles import with_entities
from eventlm.scripts.steps.matching import NONE, Totals, examples_of
from eventlm.scripts.steps.mentions import Mentions
from eventlm.scripts.steps.wording import by_count
from eventlm.scripts.weights import Model, Weights

PAIRS = 60_000  # of mentions, from each scenario
# The search starts from the middle of each, and tries one threshold at a time.
GRIDS = {
    "min_merge": (0.4, 0.45, 0.5),
    "min_match": (0.2, 0.25, 0.3),
    "max_steps": (18, 20, 22),
    "min_coreference": (0.1, 0.15, 0.2),
}


class Task(NamedTuple):
    features: pd.DataFrame
    is_true: np.ndarray
    weights: np.ndarray


def regression(tasks: Sequence[Task]) -> Model:
    """Logistic, with a slight L2 penalty."""
    features = pd.concat([task.features for task in tasks]).assign(bias=1)
    x, y = features.to_numpy(float), np.concatenate([task.is_true for task in tasks])
    shares = np.concatenate([task.weights for task in tasks]).astype(float)
    shares /= shares.mean()

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        z = x @ w
        value = shares @ (np.logaddexp(0, z) - y * z) + w @ w / 20
        return value, x.T @ (shares * (expit(z) - y)) + w / 10

    best = minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x
    return {name: round(float(value), 2) for name, value in zip(features, best, strict=True)}


def typed(store: Store, text: str) -> Typed:
    return typed_seed(store, read_seed(store, text)[0])


class Fitter:
    def __init__(self, folder: Path) -> None:
        self.stories, accidents = Stories(folder), Accidents(folder)
        self._causes = [
            _document_task(accidents.store, seed, accidents.with_cause(cause), accidents.is_coded)
            for seed, cause in FITTED.items()
        ]
        news = matres.ordered_pairs(folder).query("split != 'platinum'").dropna()
        features = pd.DataFrame(matres.features_in(news)._asdict())
        self._news = Task(features, news.is_in_order.to_numpy(), np.ones(len(news)))
        self.mentions = {
            name: Mentions(self.stories.store, self.stories.documents(name)) for name in SEEDS
        }
        self._document_tasks = cache(lambda name: list(self._telling(name)))

    def fitted(self, scenarios: Sequence[str]) -> Weights:
        """From these scenarios of InScript, OSHA's `FITTED` causes, and MATRES but for platinum."""
        telling = [*self._causes, *(t for name in scenarios for t in self._document_tasks(name))]
        tells_seed = regression(telling)
        weights = Weights(
            tells_seed=tells_seed,
            same_mention=regression([*map(self._mention_pairs, scenarios)]),
            same_step={},
            in_order=regression([self._news, *map(self._ordered_pairs, scenarios)]),
            min_tells_seed=max(np.arange(25, 55, 5) / 100, key=partial(_f1, telling, tells_seed)),
            **{name: grid[len(grid) // 2] for name, grid in GRIDS.items()},
        )
        pairs = [self._example_pairs(name, weights) for name in scenarios]
        weights = weights._replace(same_step=regression(pairs))
        return _searched(
            weights, lambda each: np.mean([self._merit(name, each) for name in scenarios], axis=0)
        )

    def _merit(self, scenario: str, weights: Weights) -> tuple[float, float]:
        """Of the steps and of the roles. Counts are smoother than the steps' F1, so both count."""
        store = self.stories.store
        plan = Plan(self.stories.documents(scenario), [typed(store, SEEDS[scenario])])
        scores = self.stories.score(scenario, find(store, plan, weights=weights))
        return scores["F1"] + 2 * scores["count F1"], scores["role precision"] + 2 * scores[
            "role recall"
        ]

    def _telling(self, scenario: str) -> Iterator[Task]:
        """Its seed among all stories, and each step's among its own: a topic is not a telling."""
        store, is_own = self.stories.store, self.stories.scenarios == scenario
        yield _document_task(store, SEEDS[scenario], is_own, np.ones(store.size, bool))
        events = self.stories.events[is_own[self.stories.events.document]]
        for label, documents in self.stories.tellers(scenario).items():
            phrases = events.phrase[(events.label == label) & events.phrase.str.contains(" ")]
            tells = np.isin(np.arange(store.size), list(documents))
            task = _document_task(store, by_count(phrases)[0], tells, is_own)
            yield task._replace(
                weights=task.weights / 4
            )  # or steps would outweigh whole situations

    def _labels(self, scenario: str) -> np.ndarray:
        return self.stories.events.label[self.mentions[scenario].events.index].to_numpy(str)

    def _mention_pairs(self, scenario: str) -> Task:
        """Of two mentions with no label, nothing is known."""
        mentions, labels = self.mentions[scenario], self._labels(scenario)
        documents, sets = mentions.events.document.to_numpy(), mentions.sets(mentions.events)
        one, other = np.random.default_rng(0).integers(len(labels), size=(2, PAIRS))
        is_kept = (documents[one] != documents[other]) & (
            (labels[one] != "") | (labels[other] != "")
        )
        one, other = one[is_kept], other[is_kept]
        features = {
            name: each[one, other] for name, each in mentions.features(sets, sets)._asdict().items()
        }
        return Task(pd.DataFrame(features), labels[one] == labels[other], np.ones(len(one)))

    def _example_pairs(self, scenario: str, weights: Weights) -> Task:
        mentions = self.mentions[scenario]
        examples = examples_of(mentions, [], weights)
        count, is_matched = len(examples.typed), examples.of_mention != NONE
        shares = pd.crosstab(examples.of_mention[is_matched], self._labels(scenario)[is_matched])
        sizes = (shares := shares.reindex(range(count), fill_value=0)).sum(axis=1).to_numpy()
        shares = shares.drop(columns="")
        labels = np.where(2 * shares.max(axis=1) >= sizes.clip(min=1), shares.idxmax(axis=1), "")
        features, is_opposite = Totals(mentions, examples).compared(np.arange(count))
        is_known = (labels[:, None] != "") | (labels != "")
        one, other = np.nonzero(np.triu(is_known & ~is_opposite, 1))
        table = pd.DataFrame({name: each[one, other] for name, each in features._asdict().items()})
        return Task(table, labels[one] == labels[other], np.minimum(sizes[one], sizes[other]))

    def _ordered_pairs(self, scenario: str) -> Task:
        """Mentions of two labels that nearly all stories tell in one order."""
        mentions, store = self.mentions[scenario], self.stories.store
        told = mentions.events.assign(step=self._labels(scenario)).query("step != ''")
        first, second = (told.iloc[rows] for rows in pairs_in(told))
        cast = with_entities(store.participants(document=mentions.documents)).assign(role=NONE)
        is_shared, _ = compared(first.index, second.index, cast)
        features, _ = cues_between(first, second, is_shared, mentions.fixed_order)
        known, pairs = (
            self.stories.ordered_pairs(scenario),
            list(zip(first.step, second.step, strict=True)),
        )
        is_true, is_false = (np.array([pair[::way] in known for pair in pairs]) for way in (1, -1))
        is_known = is_true | is_false
        return Task(
            pd.DataFrame(features._asdict())[is_known], is_true[is_known], np.ones(is_known.sum())
        )


def _document_task(store: Store, seed: str, tells: np.ndarray, is_known: np.ndarray) -> Task:
    """Each seed counts alike. A document that states it is in, whatever the model says."""
    own = typed(store, seed)
    rows = is_known & ~np.isin(np.arange(store.size), own.statements.document)
    features = pd.DataFrame(features_of(store, own)._asdict())[rows]
    return Task(features, tells[rows], np.full(rows.sum(), 1 / tells.sum()))


def _f1(tasks: Sequence[Task], model: Model, least: float) -> float:
    """Over the documents of all seeds, each seed counting alike."""
    right = found = wanted = 0.0
    for features, is_true, weights in tasks:
        is_found = expit(features.assign(bias=1) @ pd.Series(model)).to_numpy() >= least
        right, found = right + weights @ (is_found & is_true), found + weights @ is_found
        wanted += weights @ is_true
    return 2 * right / (found + wanted)


def _searched(weights: Weights, merit: Callable[[Weights], np.ndarray]) -> Weights:
    best = merit(weights)
    for name, grid in GRIDS.items():
        measure = int(name == "min_coreference")
        for trial in [weights._replace(**{name: v}) for v in grid if v != getattr(weights, name)]:
            if (own := merit(trial))[measure] > best[measure]:
                weights, best = trial, own
    return weights


def main(folder: Path) -> None:
    weights = Fitter(folder).fitted(list(SEEDS))
    write_json(stored.FILE, weights._asdict())
    print(stored.FILE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    typer.run(main)
