"""The human study of Weber et al. (section 5.4): a blind sheet for raters, and its totals."""

import random
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from eventlm.evaluation.schemas import SeedPair, schema_text
from eventlm.evaluation.sheets import CRITERIA, Question, write_sheet
from eventlm.events import Event
from eventlm.files import fingerprint, write_json

Schemas = list[list[Event]]  # one for each branch of a seed pair


def export_study(
    pairs: list[SeedPair], schemas: Mapping[str, list[Schemas]], folder: Path, seed: int
) -> None:
    """Write sheet.csv for the raters, and key.json, which they must not see."""
    blocks = [
        list(_questions(model, pair, both))
        for model, generated in schemas.items()
        for pair, both in zip(pairs, generated, strict=True)
    ]
    random.Random(seed).shuffle(blocks)
    questions = [question for block in blocks for question in block]
    study = fingerprint(repr(questions))[:4]  # a sheet of another study then matches no item
    key = {f"q{study}-{number}": question for number, question in enumerate(questions, start=1)}
    write_sheet(folder / "sheet.csv", key)
    write_json(folder / "key.json", {item: question.model_dump() for item, question in key.items()})


def _questions(model: str, pair: SeedPair, schemas: Schemas) -> Iterator[Question]:
    seeds = [f"{pair.topic}, {branch}" for branch in pair.branches]
    texts = list(map(schema_text, schemas))
    for seed, events, text in zip(seeds, schemas, texts, strict=True):
        for event in events:
            for criterion in ("Sense", "Rel", "Coh"):
                yield Question(model=model, criterion=criterion, seed=seed, events=str(event))
        yield Question(model=model, criterion="BranchQ", seed=seed, events=text)
    yield Question(
        model=model, criterion="BranchU", seed=" / ".join(seeds), events=" / ".join(texts)
    )


class Totals(NamedTuple):
    scores: pd.DataFrame  # a row a model, as in the paper's Table 3
    agreement: pd.DataFrame  # a row a criterion
    unsettled: dict[str, Question]


def total_ratings(
    key: Mapping[str, Question],
    first: Mapping[str, int],
    second: Mapping[str, int],
    third: Mapping[str, int],
) -> Totals:
    """The third rater settles disagreements; until then one counts as the mean of the two."""
    table = pd.DataFrame([question.model_dump() for question in key.values()], index=list(key))
    table = table.assign(first=pd.Series(first), second=pd.Series(second))
    differs = table["first"] != table["second"]
    settled = pd.Series(third, dtype=float).reindex(table.index).where(differs)
    table["rating"] = settled.fillna((table["first"] + table["second"]) / 2)
    scores = table.pivot_table("rating", "model", "criterion").reindex(columns=list(CRITERIA))
    scores[[name for name, criterion in CRITERIA.items() if criterion.highest == 1]] *= 100
    agreement = (
        table.groupby("criterion")[["first", "second"]].apply(_agreement).reindex(list(CRITERIA))
    )
    unsettled = {item: key[item] for item in table.index[differs & settled.isna()]}
    return Totals(scores.round(2), agreement.round(2), unsettled)


def _agreement(ratings: pd.DataFrame) -> pd.Series:
    """Percent agreement and Cohen's kappa, which is undefined when nobody's rating varies."""
    first, second = ratings["first"], ratings["second"]
    observed = (first == second).mean()
    chance = (first.value_counts(normalize=True) * second.value_counts(normalize=True)).sum()
    kappa = (observed - chance) / (1 - chance) if chance < 1 else float("nan")
    return pd.Series({"agreement": 100 * observed, "kappa": kappa})
