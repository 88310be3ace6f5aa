"""Each document's path through the steps, the commonest paths, and the documents that depart."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from eventlm.scripts.finding import Found

SHOWN = 10


def paths_of(found: Found) -> pd.DataFrame:
    """A row for each step that a document tells, in its own order, with its `place` from 0.

    That is the order of telling, but where the document's cues turn two steps round.
    """
    firsts = found.told.drop_duplicates(["document", "step"])[["document", "step", "line"]]
    told = (
        firsts.groupby("document").cumcount().set_axis(pd.MultiIndex.from_frame(firsts.iloc[:, :2]))
    )
    ends = [pd.MultiIndex.from_frame(found.votes[["document", end]]) for end in ("before", "after")]
    is_turned = told[ends[0]].to_numpy() > told[ends[1]].to_numpy()
    earlier_steps = told.to_numpy(float)  # how many steps come before each
    for end, change in zip(ends, (-1, 1), strict=True):
        np.add.at(earlier_steps, told.index.get_indexer(end[is_turned]), change)
    firsts = firsts.iloc[np.lexsort((earlier_steps, firsts.document))]
    return firsts.assign(place=firsts.groupby("document").cumcount())


def variants_of(found: Found, names: list[str]) -> dict[str, Any]:
    """`names` has every document's id."""
    steps = paths_of(found).groupby("document").step.agg(tuple)
    paths = {document: steps.get(document, ()) for document in found.documents.tolist()}
    commonest = Counter(paths.values()).most_common(SHOWN)
    shares = np.bincount(
        [s for path in paths.values() for s in path], minlength=len(found.steps)
    ) / max(len(paths), 1)
    usual = np.flatnonzero(shares > 0.5).tolist()
    # With its columns swapped, an arrow matches the votes that go against it.
    against = found.votes.merge(pd.DataFrame(found.arrows, columns=["after", "before"], dtype=int))
    turned: dict[int, list[list[int]]] = {}
    for document, before, after in against[["document", "before", "after"]].to_numpy().tolist():
        turned.setdefault(document, []).append([before, after])
    missing = {document: [s for s in usual if s not in path] for document, path in paths.items()}
    departure = {d: shares[missing[d]].sum() + len(turned.get(d, [])) for d in paths}
    furthest = sorted(filter(departure.__getitem__, paths), key=lambda d: -departure[d])[:SHOWN]
    return {
        "distinct": len(set(paths.values())),
        "paths": [
            {
                "steps": list(path),
                "documents": count,
                "examples": [names[d] for d in paths if paths[d] == path][:SHOWN],
            }
            for path, count in commonest
        ],
        "departures": [
            {
                "document": names[d],
                "steps": list(paths[d]),
                "missing": missing[d],
                "reversed": turned.get(d, []),
            }
            for d in furthest
        ],
    }


def path_names(found: Found) -> pd.Series:
    """By document: "climbed > fell > died"."""
    paths = paths_of(found)
    names = pd.Series(np.array([step.name for step in found.steps], object)[paths.step])
    return names.groupby(paths.document.to_numpy()).agg(" > ".join)
