"""InScript (Modi et al. 2016), and how a script scores against its labels."""

from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.labelled import f1_of, ids_of, indexed, records
from eventlm.scripts.finding import Found

SEEDS = {
    "bath": "I took a bath.",
    "bus": "I rode the bus.",
    "cake": "I baked a cake.",
    "haircut": "The stylist cut my hair.",
    "train": "I took the train.",
}


class Stories:
    """`events` and `cast` are the index's, each with the `label` that people gave it, or ""."""

    def __init__(self, folder: Path) -> None:
        stories = records(folder / "inscript" / "stories.jsonl")
        self.store = indexed("inscript", {id_: each["text"] for id_, each in stories.items()})
        self._stories = [stories[id_] for id_ in ids_of(self.store)]
        self.scenarios = np.array([story["scenario"] for story in self._stories])
        events = self.store.events()
        texts = zip(events.document, self.store.texts(events.line), strict=True)
        events["offset"] = [self._stories[document]["text"].find(text) for document, text in texts]
        cast = self.store.participants().join(events.offset, on="event")
        self.events = events.assign(label=self._labels(events, "events"))
        self.roles = pd.Series(self._labels(cast, "participants"), _places(cast))
        self.roles = self.roles[~self.roles.index.duplicated()]

    def documents(self, scenario: str) -> np.ndarray:
        return np.flatnonzero(self.scenarios == scenario)

    def tellers(self, scenario: str, kind: str = "events", share: float = 1 / 3) -> dict[str, set]:
        """The stories that have each label, for the labels that this share of them have."""
        found: dict[str, set] = {}
        for document in (own := self.documents(scenario)):
            for each in self._stories[document][kind]:
                found.setdefault(each["label"], set()).add(document)
        found.pop("other", None)
        return {
            label: docs for label, docs in sorted(found.items()) if len(docs) >= share * len(own)
        }

    def ordered_pairs(self, scenario: str) -> set[tuple[str, str]]:
        """Labels that five stories or more, and nine in ten of them, first tell in this order."""
        counts: Counter[tuple[str, str]] = Counter()
        for document in self.documents(scenario):
            labels = dict.fromkeys(each["label"] for each in self._stories[document]["events"])
            counts.update(combinations([label for label in labels if label != "other"], 2))
        return {(a, b) for (a, b), n in counts.items() if n >= max(5, 9 * counts[b, a])}

    def score(self, scenario: str, found: Found) -> dict[str, float]:
        """A step stands for a label that half of its mentions have, if no earlier one does."""
        told = found.told.assign(label=self.events.label)
        told["label"] = told.label.where(self.scenarios[told.document] == scenario, "")
        steps: dict[str, int] = {}
        for step, label in _majorities(told.label, told.step).items():
            steps.setdefault(label, step)
        core = self.tellers(scenario)
        precision, recall = (
            len(steps) / max(len(found.steps), 1),
            len(core.keys() & steps) / len(core),
        )
        counted = {
            label: set(told.document[told.step == steps[label]]) for label in core.keys() & steps
        }
        right = sum(len(own & core[label]) for label, own in counted.items())
        size, wanted = sum(map(len, counted.values())), sum(map(len, core.values()))

        cast = found.cast[found.cast.role >= 0]
        roles = set(_majorities(pd.Series(self.roles[_places(cast)].array), cast.role).values())
        core_roles = self.tellers(scenario, "participants", 1 / 2)
        precedes = np.zeros((len(found.steps),) * 2, bool)
        for before, after in found.arrows[::-1]:  # a later step has a higher number
            precedes[before] |= precedes[after]
            precedes[before, after] = True
        pairs = [
            (steps[a], steps[b]) for a, b in self.ordered_pairs(scenario) if {a, b} <= {*steps}
        ]
        return {
            "precision": 100 * precision,
            "recall": 100 * recall,
            "F1": f1_of(precision * recall, precision, recall),
            "count precision": 100 * right / max(size, 1),
            "count recall": 100 * right / wanted,
            "count F1": f1_of(right, size, wanted),
            "role precision": 100 * len(roles) / max(len(found.roles), 1),
            "role recall": 100 * len(roles & core_roles.keys()) / len(core_roles),
            "pairs": len(pairs),
            "right": sum(precedes[a, b] for a, b in pairs),
            "wrong": sum(precedes[b, a] for a, b in pairs),
        }

    def _labels(self, rows: pd.DataFrame, kind: str) -> list[str]:
        """The label that starts within each row's word. "Other" is a role, but not a step."""
        labels = []
        for document, offset, start, end in rows[["document", "offset", "start", "end"]].to_numpy():
            spans = self._stories[document][kind] if offset >= 0 else []
            own = [each["label"] for each in spans if start <= each["start"] - offset < end]
            labels.append(next((x for x in own if x != "other" or kind != "events"), ""))
        return labels


def _places(cast: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(cast[["event", "start"]])


def _majorities(labels: pd.Series, groups: pd.Series) -> dict[int, str]:
    """The label that half of each group has, where there is one."""
    shares = labels.groupby(groups.to_numpy()).value_counts(normalize=True)
    return {group: label for (group, label), share in shares.items() if label and share >= 0.5}
