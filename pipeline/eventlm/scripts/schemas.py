"""Schemas from scripts: a model chooses among the steps that the corpus puts after the seed."""

from collections.abc import Callable, Sequence

import numpy as np

from eventlm.events import NULL, Event
from eventlm.scripts.finding import Found
from eventlm.scripts.steps.wording import Wording

Scorer = Callable[[Sequence[Event], Sequence[Event]], Sequence[float]]  # a story, what may follow


def attested_schema(found: Found, seed: Sequence[Event], events: int, score: Scorer) -> list[Event]:
    """`found` is the script of the seed's last event. The result keeps its order."""
    [start] = [n for n, step in enumerate(found.steps) if step.is_seed] or [None]
    later = {start}
    for before, after in found.arrows:
        later |= {after} if before in later else set()
    parts = [] if start is None else found.steps[start].wording.parts
    taking_part = [part.role for part in parts if part.slot]
    cast = dict(zip(taking_part, (w for w in seed[-1][1:3] if w != NULL), strict=False))
    left = {n: _event(found.steps[n].wording, cast) for n in sorted(later - {start})}  # type: ignore[type-var,index]
    chosen: dict[int, Event] = {}
    while left and len(chosen) < events:
        best = list(left)[int(np.argmax(score([*seed, *chosen.values()], list(left.values()))))]
        chosen[best] = left.pop(best)
        left = {n: e for n, e in left.items() if (min(n, best), max(n, best)) not in found.branches}
    return [chosen[n] for n in sorted(chosen)]


def _event(wording: Wording, cast: dict[int | None, str]) -> Event:
    """With the seed's own participants in their roles."""
    words = [
        (p.role is not None and cast.get(p.role)) or p.text.lower() for p in wording.parts if p.slot
    ]
    verb, *links = [part.text for part in wording.parts if not part.slot]
    form = next(word for word in verb.split() if word not in ("was", "were", "allegedly"))
    subject, obj = [*(["you"] * (not wording.subject)), *words, NULL][:2]
    return Event(form, subject, obj, links[0] if links and len(words) <= 2 else None)
