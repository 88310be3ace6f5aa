"""What each name in a report means."""

from collections.abc import Iterable

from eventlm.evaluation.baselines import BASELINES
from eventlm.evaluation.comparison import SIGNIFICANCE
from eventlm.prepare.perturbations import PERTURBATIONS
from eventlm.report import published
from eventlm.report.results import Results
from eventlm.report.runs import CONTROL, DENOISE, KIND, SIZE, System
from eventlm.report.tasks import POOLED, Task, is_pmi, rule_title
from eventlm.report.wording import listed, sentences

ACCURACY = "the percentage of items whose true candidate wins, where a tie of k earns 1/k"
BEYOND_NOISE = (
    f"A gap is beyond noise when a paired test on the same items gives p < {SIGNIFICANCE}, after "
    "Holm's correction over every test of a model against a baseline."
)
PERPLEXITY = (
    "How surprised a model is by held-out sequences: e to the power of its nats a token. It "
    "includes the cost of an autoencoder's latents, so it compares across models."
)
ONE_SEED = "One seed cannot show the luck of training."
UNREADABLE = "An item in which a candidate gave no event is a tie, and earns chance"
_LIKELIHOOD = "A model picks the candidate that it finds likeliest after the context."
_PMI = (
    "A model picks the candidate that the context makes most likely relative to a neutral context "
    "(pointwise mutual information), so that merely common words do not win."
)
_SETS = {
    "dev": "Held-out documents of the corpus, which chose each model's best weights.",
    "test": "Held-out documents of the corpus, unseen in training.",
    POOLED: "The items of every set, together.",
    **published.ABOUT_SETS,
}


def about_rule(rule: str) -> str:
    return _PMI if is_pmi(rule) else _LIKELIHOOD


def about_task(task: Task) -> str:
    return task.about or "A task of this project's own, whose definition gives no description."


def rule_terms(tasks: Iterable[Task]) -> dict[str, str]:
    return {rule_title(rule): about_rule(rule) for task in tasks for rule in task.rules}


def task_terms(tasks: Iterable[Task]) -> dict[str, str]:
    return {task.title: about_task(task) for task in tasks}


def set_terms(names: Iterable[str]) -> dict[str, str]:
    return {name: _SETS.get(name, "A set of this project's own.") for name in names}


def system_terms(results: Results, names: Iterable[str] | None = None) -> dict[str, str]:
    """Models, then baselines: all of them, or those among `names`."""
    terms = {system.name: _about_system(system) for system in results.systems}
    for name in results.baselines:
        terms[name] = sentences("Baseline.", name in BASELINES and BASELINES[name].about)
    wanted = set(terms if names is None else names)
    return {name: meaning for name, meaning in terms.items() if name in wanted}


def _about_system(system: System) -> str:
    settings = dict(system.settings)
    kind, size = settings.pop(KIND, "none"), settings.pop(SIZE, None)
    is_control, denoises = settings.pop(CONTROL, False), settings.pop(DENOISE, True)
    training = ""
    if is_control:
        training = f"A control: as many steps as {kind} takes, on the original sequences alone."
    elif kind != "none":
        about = PERTURBATIONS[kind].about if kind in PERTURBATIONS else ""  # a plugin since removed
        training = sentences(
            f"Trained with the perturbation {kind}" + (":" if about else "."),
            about,
            not denoises and "It reconstructs each copy, and not the copy's original.",
        )
    return sentences(
        system.runs[0].about or "A model of this project's own, whose class has no docstring.",
        training,
        size and f"Trained on {system.runs[0].sequences:,} sequences.",
        settings and f"With {listed(f'{key} = {value}' for key, value in settings.items())}.",
    )
