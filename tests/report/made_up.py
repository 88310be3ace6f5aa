"""Small runs whose every result is known, since each system's choices are dictated."""

import numpy as np
import pandas as pd

from eventlm.evaluation.accuracy import credits, padded, task_of
from eventlm.evaluation.questions import FILE_TASK, Choice, Questions
from eventlm.events import Event
from eventlm.report.runs import Corpus, Reference, Run

ITEMS = 40
HOSTILE = '=</script><img src=x onerror="alert(1)">{{ 7 * 7 }}|&amp;\\x_%'
TIE = None


def inc_choice(number):
    """A storm is in the seed of every tenth item, and in a distractor of the item after it."""
    seed = Event("hit", "storm" if number % 10 == 0 else "car", f"town{number}")
    last = Event("left", "storm" if number % 10 == 1 else "train", "station")
    return Choice(
        (seed,),
        [(Event("fled", "people", "homes"),) * 2, (Event("sang", HOSTILE, "song"),), (last,)],
    )


def steps_choice(number):
    """Every fourth is unreadable."""
    boil, pour = Event("boil", "they", "water"), Event("pour", "they", "tea")
    return Choice((), [(boil, pour), (pour, boil)] if number % 4 else [(), ()])


INC = [inc_choice(number) for number in range(ITEMS)]
INVERSE = Questions("Inverse Narrative Cloze", "Choose what followed.", True, INC)
PAIRS = [Choice(prefix, candidates[:2]) for prefix, candidates in INC[:30]]
STEPS = [steps_choice(number) for number in range(20)]
QUESTIONS = {
    "dev": {"inc": INVERSE},
    "blogs": {"inc": INVERSE},
    "test": {"inc": INVERSE, "order": Questions("True order", "", False, PAIRS)},
    "steps": {FILE_TASK: Questions("Steps", "Put two steps in order.", False, STEPS)},
    "mine": {FILE_TASK: Questions(HOSTILE, HOSTILE, True, INC[:10])},
}


def predictions(system, choose, with_pmi=True):
    """`choose(rule, item)` gives the candidate that wins, those that tie, or TIE for all."""
    frames = []
    for set_name, tasks in QUESTIONS.items():
        for task, questions in tasks.items():
            for rule in [task, f"{task}_pmi"] if questions.pmi and with_pmi else [task]:
                scores = [np.zeros(len(choice.candidates)) for choice in questions.choices]
                for item, choice in enumerate(questions.choices):
                    if choice.is_readable and (chosen := choose(rule, item)) is not TIE:
                        scores[item][chosen] = 1
                rows = {"system": system, "set": set_name, "item": range(len(scores))}
                rows |= {"rule": rule}
                rows |= {"credit": credits(padded(scores)), "scores": scores}
                frames.append(pd.DataFrame(rows).assign(chance=100 / len(scores[0])))
    return pd.concat(frames, ignore_index=True)


def overlap(rule, item):
    """On `inc`: right, wrong, a tie of two, and a tie of all, in turn."""
    return [0, 1, [0, 2], TIE][item % 4] if rule == "inc" else TIE


def adjacent(rule, item):
    return 0 if rule == "order" else TIE


REFERENCE = Reference(
    QUESTIONS,
    pd.concat(predictions(each.__name__, each, with_pmi=False) for each in (overlap, adjacent)),
    Corpus("news.jsonl", 1500, 250_000, {"train": 1200, "dev": 150, "test": 140}),
    seed_pairs=20,
)


def run(model, seed=0, data="same", **varied):
    """rnnlm is right on 9 in 10 of `inc` under PMI. Otherwise, a model is right on every other."""

    def choose(rule, item):
        if (model, rule) == ("rnnlm", "inc_pmi"):
            return 2 if item % 10 == 9 else 0
        is_wrong = item % 2 or (item == 0 and seed == 2 and task_of(rule) == "inc")
        return int(is_wrong)

    is_coded = model == "haqae"
    perplexity = (130 if is_coded else 70) + seed
    figures = {"perplexity": perplexity, "oov_rate": 5.0}
    figures |= {"reconstruction_perplexity": 50 + seed} if is_coded else {}
    curve = {"step": [100, 200], "dev_nll": [4.5, 3.9], "dev_perplexity": [250, perplexity]}
    curve |= {"codes_in_use": [20, 30 + seed]} if is_coded else {}
    return Run(
        model=model,
        varied={"perturb.kind": "none", "train.originals_only": False, "train.seed": seed} | varied,
        sequences=varied.get("train.max_sequences") or 1200,
        metrics={"dev": figures, "test": figures},
        predictions=predictions(model, choose),
        curve=pd.DataFrame(curve),
        schemas={f"storm hit town{n}": "people fled homes, crews cleared roads" for n in range(3)},
        decoding="attested",
        data=data,
        about=f"What {model} is.",
        seed=seed,
        codebook_size=64 if is_coded else None,
        schema_measures={"order_perplexity_gap": 1.17, "order_overlap": 28.3 + seed},
    )


def one_seed():
    return [run("rnnlm"), run("haqae")]


def many_seeds():
    permuted = {"perturb.kind": "permute"}
    systems = [("rnnlm", {}), ("haqae", {}), ("haqae", permuted)]
    systems.append(("haqae", permuted | {"train.originals_only": True}))
    return [run(model, seed, **varied) for model, varied in systems for seed in range(3)]
