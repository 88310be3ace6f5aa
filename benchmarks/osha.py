"""Seeds' situations and the corpus's kinds, against the causes that OSHA coded."""

from pathlib import Path

import numpy as np
import typer

from benchmarks.accidents import SCORED, Accidents
from benchmarks.fit import typed
from benchmarks.labelled import f1_of, ids_of, indexed
from benchmarks.measure import show
from eventlm.scripts.documents.kinds import kinds_of
from eventlm.scripts.documents.situations import situation_of
from eventlm.scripts.index.store import Store
from eventlm.scripts.weights import WEIGHTS

MIN_CAUSE, SCORED_KINDS, COMPARED_KINDS = 60, 25, 20
REMOVED = 0.05


def main(folder: Path) -> None:
    accidents = Accidents(folder)
    store, rows = accidents.store, []

    def f1(documents: np.ndarray, is_true: np.ndarray, among: np.ndarray) -> float:
        is_found = np.isin(np.arange(store.size), documents) & among
        return f1_of((is_found & is_true).sum(), is_found.sum(), (is_true & among).sum())

    for text, cause in SCORED.items():
        documents = situation_of(store, typed(store, text), WEIGHTS)
        rows.append((text, f1(documents, accidents.with_cause(cause), accidents.is_coded)))
    rows.append(("The seeds' mean F1", np.mean([value for _, value in rows])))

    kinds = [kind.documents for kind in kinds_of(store)][:SCORED_KINDS]
    sizes = accidents.causes[accidents.is_coded].value_counts()
    causes = [(accidents.causes == name).to_numpy() for name in sizes.index[sizes >= MIN_CAUSE]]
    best = [max(f1(kind, cause, accidents.is_coded) for kind in kinds) for cause in causes]
    rows.append(("F1 of each cause's best kind", np.mean(best)))
    rows.append(("Reports that have a kind, %", 100 * sum(map(len, kinds)) / store.size))
    rows.append(
        (f"Of {COMPARED_KINDS} kinds, those that outlast a 5% cut", _kept(accidents, kinds))
    )
    show("OSHA", ("", ""), ((name, f"{value:.1f}") for name, value in rows))


def _kept(accidents: Accidents, kinds: list[np.ndarray]) -> int:
    """Kinds that share over half of their documents with one kind found without some reports."""
    fewer = accidents.texts.sample(frac=1 - REMOVED, random_state=0)
    store = indexed("osha_fewer", fewer.to_dict())
    others = [_ids(store, kind.documents) for kind in kinds_of(store)]
    owns = (_ids(accidents.store, kind) & set(fewer.index) for kind in kinds[:COMPARED_KINDS])
    return sum(any(2 * len(own & other) > len(own) for other in others) for own in owns)


def _ids(store: Store, documents: np.ndarray) -> set[str]:
    return set(np.array(ids_of(store))[documents])


if __name__ == "__main__":
    typer.run(main)
