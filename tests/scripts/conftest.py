"""Made-up stories whose scripts are known, through the real extractor."""

import json
import random

import pytest

import eventlm
from eventlm.project.params import Params
from eventlm.stages import embed, ingest, scripts

TOWNS = "Ashford Bramley Carlton Denby Elton Farley Garston Hexley".split()
BOILERPLATE = "The editor tweeted the newsletter to all of the loyal readers of this website today."


def flight(rng, number):
    """Told backwards, as news is: only tense and "after" give the order."""
    outcome = "promoted" if number % 2 else "demoted"
    return [
        f"The airline {outcome} the pilot after the pilot landed plane {number}.",
        "The pilot had boarded the plane.",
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
    """Its two outcomes are alike, and are never one step."""
    outcome = "approved" if number % 2 else "rejected"
    return (
        f"The builder filed the permit. The council {outcome} the permit. "
        f"Officials may approve or reject {number} more."
    )


# Each is told in so many documents, among which only a number varies.
TOLD = {
    "race": (12, "The musher won the race. The musher fed {} dogs. The musher lifted the trophy."),
    "poll": (6, "The candidate printed {} leaflets. The candidate won the election."),
    "bath": (12, "I filled the tub. I took a bath. I used {} towels. I drained the tub."),
    "theft": (
        12,
        "Police arrested a man. He was accused of stealing a car. He was fined for missing a "
        "hearing. On day {} the man lied about his contacts.",
    ),
    "citizen": (2, "A woman arrested a young man on day {}."),
    "firm": (6, "The takeover angered {} workers. The bombing of the office hurt the firm."),
    "loop": (6, "The airplane ground looped to the left. It ground-looped on day {}."),
}


def documents():
    rng = random.Random(0)
    for number in range(24):
        for story in (flight, workshop):
            yield f"{story.__name__}{number}", " ".join([*story(rng, number), BOILERPLATE])
    for number in range(12):
        yield f"career{number}", f"{career(number)} {BOILERPLATE}"
        yield f"application{number}", f"{application(number)} {BOILERPLATE}"
    # One affair, told over and over.
    for number in range(30):
        yield (
            f"affair{number}",
            f"Mr. Hexley landed the plane on day {number}. Mr. Hexley juggled knives.",
        )
    for number in range(3):
        yield (
            f"=<b>rare{number}</b>",
            f"The volcano erupted on day {number}. The volcano buried the village.",
        )
    for name, (count, text) in TOLD.items():
        yield from ((f"{name}{number}", text.format(number + 2)) for number in range(count))


def build(folder, rows, parser):
    """A project's folder after the stages `ingest`, `embed` and `scripts`."""
    (folder / "stories.jsonl").write_text("\n".join(map(json.dumps, rows)))
    values = {"corpus": {"path": "stories.jsonl"}, "runtime": {"workers": 1}}
    values |= {"parser": {"path": str(parser)}}
    (folder / "params.yaml").write_text(json.dumps(values))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for stage in (ingest, embed, scripts):
            stage.run(Params.model_validate(values))
    return folder


@pytest.fixture(scope="session")
def storied(tmp_path_factory, parser):
    rows = (
        {"id": name, "text": text, "year": 2000 + n % 20, "step": "=1+1", "town": TOWNS[n // 2 % 2]}
        for n, (name, text) in enumerate(documents())
    )
    return build(tmp_path_factory.mktemp("it's [stories]"), rows, parser)


@pytest.fixture(scope="session")
def scripts_in(parser):
    """The scripts of these rows, built in this folder."""
    return lambda folder, rows: eventlm.open_scripts(build(folder, rows, parser) / "data/scripts")


@pytest.fixture
def built(tmp_path, scripts_in):
    return lambda rows: scripts_in(tmp_path, rows)


@pytest.fixture(name="scripts")
def opened(storied, monkeypatch):
    monkeypatch.chdir(storied)
    return eventlm.open_scripts()
