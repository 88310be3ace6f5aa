"""Made-up stories whose scripts are known, through the real extractor."""

import json
import random

import numpy as np
import pytest

from eventlm.project.params import Params
from eventlm.stages import ingest, scripts

TOWNS = "Ashford Bramley Carlton Denby Elton Farley Garston Hexley".split()
ASIDES = "cleaned the window/painted the fence/opened the shop/washed the truck".split("/")
BOILERPLATE = "The pilot tweeted the newsletter to all of the loyal readers of this website today."
# Pairs of words with like vectors. Only the first pair are synonyms.
ALIKE = [("repaired", "mended"), ("promoted", "demoted")]


def flight(rng, number):
    """Told backwards, as news is: only tense and "after" give the order."""
    outcome = "promoted" if number % 2 else "demoted"
    return [
        f"The airline {outcome} the pilot after the pilot landed plane {number}.",
        "The pilot had boarded the plane.",
        BOILERPLATE,
    ]


def workshop(rng, number):
    """Told in order, but for two steps that come either way round."""
    either = [
        f"The {rng.choice(['owner', 'clerk'])} {verb} the engine."
        for verb in ("polished", "weighed")
    ]
    return [
        "The farmer delivered the engine.",
        f"The mechanic {'repaired' if number % 3 else 'mended'} the engine.",
        *(["The mechanic mended the engine."] if number == 1 else []),
        *(["The mechanic repaired the engine."] if number == 3 else []),
        *either[:: 1 if number % 2 else -1],
        "The dealer shipped the engine.",
    ]


def career(number):
    """Told backwards in one tense: only the years give the order."""
    return (
        f"The singer retired in {1990 + number}. The singer debuted in {1950 + number}. "
        "The anthem was sung by the singer."
    )


def application(number):
    """Its two outcomes have no word vectors: only "or" shows them to be alternatives."""
    outcome = "approved" if number % 2 else "rejected"
    return (
        f"The builder filed the permit. The council {outcome} the permit. "
        f"Officials may approve or reject {number} more."
    )


def documents():
    rng = random.Random(0)
    for number in range(24):
        for story in (flight, workshop):
            aside = f"The neighbor {rng.choice(ASIDES)} {number} times in {rng.choice(TOWNS)}."
            yield f"{story.__name__}{number}", " ".join([*story(rng, number), aside])
    for number in range(8):
        yield f"career{number}", career(number)
        yield f"application{number}", application(number)
    # One affair, told over and over.
    for number in range(30):
        yield (
            f"affair{number}",
            f"Mr. Hexley landed the plane on day {number}. Mr. Hexley juggled knives.",
        )
    for number in range(3):
        yield (
            f"<b>rare{number}</b>",
            f"The volcano erupted on day {number}. The volcano buried the village.",
        )


@pytest.fixture(scope="session")
def storied(tmp_path_factory, parser):
    """A project's folder after the stages `ingest` and `scripts`."""
    folder = tmp_path_factory.mktemp("it's [stories]")
    lines = (json.dumps({"id": name, "text": text}) for name, text in documents())
    (folder / "stories.jsonl").write_text("\n".join(lines))
    rng = np.random.default_rng(0)
    others = "delivered shipped polished weighed landed boarded cleaned painted opened washed"
    groups = [*ALIKE, *([word] for word in others.split())]
    rows = [
        (w, base + 0.2 * rng.normal(size=50))
        for words in groups
        for base in [rng.normal(size=50)]
        for w in words
    ]
    (folder / "vectors.txt").write_text("".join(f"{w} {' '.join(map(str, v))}\n" for w, v in rows))
    values = {"corpus": {"path": "stories.jsonl", "id_column": "id"}, "runtime": {"workers": 1}}
    values |= {"parser": {"path": str(parser)}, "vectors": {"path": "vectors.txt"}}
    (folder / "params.yaml").write_text(json.dumps(values))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for stage in (ingest, scripts):
            stage.run(Params.model_validate(values))
    return folder
