"""A script with all of its evidence: the steps of the method, one after another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from eventlm.scripts.documents.stories import story_weights
from eventlm.scripts.documents.typed import Typed
from eventlm.scripts.index.store import Store
from eventlm.scripts.order.arrows import Pair, arrows_of, branches_of, in_order
from eventlm.scripts.order.votes import votes_of
from eventlm.scripts.roles import Role, roles_of, with_entities
from eventlm.scripts.steps.choosing import chosen_steps
from eventlm.scripts.steps.matching import NONE, examples_of, merged, without_rare
from eventlm.scripts.steps.mentions import Mentions
from eventlm.scripts.steps.wording import Part, Wording, names_of, wording_of
from eventlm.scripts.weights import WEIGHTS, Weights


class GivenStep(NamedTuple):
    name: str
    examples: list[Typed]
    counterexamples: list[Typed]


class Plan(NamedTuple):
    """What to count. With no `steps`, they are discovered, and a lone seed is one of them."""

    documents: np.ndarray
    seeds: list[Typed]
    steps: Sequence[GivenStep] = ()


class Step(NamedTuple):
    name: str
    wording: Wording
    is_seed: bool


class Found(NamedTuple):
    """Steps are numbered as they are shown, and roles from the one that is in most steps."""

    documents: np.ndarray  # the situation's
    stating: np.ndarray  # those that state a seed word for word
    steps: list[Step]
    roles: list[Role]
    told: pd.DataFrame  # the events that tell a step, with their `step`, in the documents' order
    cast: pd.DataFrame  # their participants, with their `step` and `role`
    votes: pd.DataFrame
    arrows: list[Pair]
    branches: list[Pair]
    unmatched: list[Typed]  # the user's examples that no mention is like


def find(
    store: Store, plan: Plan, is_allowed: np.ndarray | None = None, weights: Weights = WEIGHTS
) -> Found:
    """Steps and roles come from the whole situation, so that subsets of it can be compared."""
    mentions = Mentions(store, plan.documents)
    stories = pd.Series(story_weights(store, plan.documents), plan.documents)
    stated = pd.concat([store.events(event=[]), *(seed.statements for seed in plan.seeds)])
    stated = stated[stated.document.isin(plan.documents) & ~stated.index.duplicated()]
    cast = with_entities(store.participants(document=plan.documents))
    told, count, unmatched = _told(mentions, plan, stated, cast, stories, weights)
    cast = cast.join(told.step, on="event", how="inner").reset_index(drop=True)
    roles, cast["role"] = roles_of(cast, len(plan.documents), weights)
    steps = _steps(plan, told, cast, roles, count)
    # Discovered steps that are worded alike are one, as a reader would take them to be.
    joined, phrases = pd.factorize(pd.Series([step.wording.phrase for step in steps]))
    if not plan.steps and len(phrases) < count:
        told, cast = (each.assign(step=joined[each.step]) for each in (told, cast))
        steps = _steps(plan, told, cast, roles, count := len(phrases))
    branches = branches_of(told, cast, len(plan.documents), count)

    documents, stating = plan.documents, np.unique(stated.document)
    if is_allowed is not None:
        documents, stating = documents[is_allowed[documents]], stating[is_allowed[stating]]
        told, cast = told[is_allowed[told.document]], cast[is_allowed[cast.document]]
    votes = votes_of(told, cast, mentions.fixed_order, weights)
    arrows = arrows_of(votes, stories, count, branches)
    shown = in_order(votes, arrows, count)
    place = np.argsort(shown).astype(int)

    def renumbered(pairs: list[Pair]) -> list[Pair]:
        return sorted((int(place[a]), int(place[b])) for a, b in pairs)

    return Found(
        documents,
        stating,
        [steps[step] for step in shown],
        roles,
        told.assign(step=place[told.step]),
        cast.assign(step=place[cast.step]),
        votes.assign(before=place[votes.before], after=place[votes.after]),
        renumbered(arrows),
        [(min(pair), max(pair)) for pair in renumbered(branches)],
        unmatched,
    )


def _told(
    mentions: Mentions,
    plan: Plan,
    stated: pd.DataFrame,
    cast: pd.DataFrame,
    stories: pd.Series,
    weights: Weights,
) -> tuple[pd.DataFrame, int, list[Typed]]:
    """The events that tell a step, how many steps there are, and the examples that found none."""
    given = [step.examples for step in plan.steps] or [
        [seed] for seed in plan.seeds if seed.seed.verb
    ]
    groups = [*given, *([each] for step in plan.steps for each in step.counterexamples)]
    typed = [each for group in groups for each in group]
    group_of_typed = np.array([*(n for n, group in enumerate(groups) for _ in group), NONE])
    examples = examples_of(mentions, typed, weights)
    # A user's examples say what a step is, so more is added to one only if it is likely.
    least = 0.5 if plan.steps else weights.min_merge
    step_of_example = merged(
        mentions, examples, group_of_typed[examples.typed], len(groups), least, weights
    )
    examples = without_rare(mentions, examples, step_of_example, len(groups), weights)
    kept = list(range(len(given)))
    if not plan.steps:
        is_seed = np.append(step_of_example < len(given), False)[examples.of_mention]
        telling = stated.index.union(mentions.events.index[is_seed])
        cast = cast.assign(is_central=cast.who.isin(cast.who[cast.event.isin(telling)]))
        discovered = chosen_steps(mentions, examples, step_of_example, cast, stories, weights)
        kept += [step for step in discovered if step >= len(given)]
    steps = pd.Index(kept).get_indexer(examples.steps(step_of_example))
    told = mentions.events.assign(step=steps)[steps != NONE]
    if given and not plan.steps:  # a seed such as "officials said" is no happening
        told = pd.concat([told, stated[~stated.is_happening].assign(step=0)])
        told = told.sort_index().sort_values("document", kind="stable")
    if plan.steps:
        return told, len(kept), examples.unmatched
    used, steps = np.unique(told.step, return_inverse=True)  # a seed may have no mention
    return told.assign(step=steps, is_seed=told.step < len(given)), len(used), []


def _steps(
    plan: Plan, told: pd.DataFrame, cast: pd.DataFrame, roles: list[Role], count: int
) -> list[Step]:
    wordings = []
    for step in range(count):
        if len(events := told[told.step == step]):
            wordings.append(wording_of(events, cast[cast.step == step], roles))
        else:  # a step that the user gave, and that no document tells
            seed = plan.steps[step].examples[0].seed
            wordings.append(Wording(seed.verb, [], None, [Part(str(seed))]))
    names = [step.name for step in plan.steps] or names_of(
        wordings, {*cast.label.tolist()} - {*cast.noun.tolist()}
    )
    has_seed = not plan.steps and bool(told.is_seed.any())
    return [Step(names[n], wordings[n], has_seed and n == 0) for n in range(count)]
