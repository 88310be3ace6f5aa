"""What each name in a report means."""

from typing import NamedTuple

from eventlm.evaluation.baselines import BASELINES
from eventlm.evaluation.comparison import SIGNIFICANCE
from eventlm.prepare.perturbations import PERTURBATIONS
from eventlm.report.results import Results
from eventlm.report.runs import CONTROL, DENOISE, KIND, SIZE, System
from eventlm.report.tasks import POOLED, Task, is_pmi, rule_title
from eventlm.report.wording import sentences

BEYOND_NOISE = (
    f"A gap is beyond noise when a paired test gives p < {SIGNIFICANCE} after Holm's correction "
    "over all these tests."
)
ONE_SEED = "One seed cannot show the luck of training."
UNREADABLE = "An item in which a candidate gave no event is a tie, and earns chance"
_LIKELIHOOD = "A model picks the candidate that it finds likeliest after the context."
_PMI = (
    "A model picks the candidate that the context makes most likely relative to a neutral context "
    "(pointwise mutual information), so that merely common words do not win."
)
_ACCURACY = "The percentage of items whose true candidate wins, where a tie of k earns 1/k."
_SETS = {
    "dev": "Documents of the corpus that chose each model's best weights.",
    "test": "Held-out documents of the corpus, unseen in training.",
    POOLED: "The items of the sets that chose no weights or settings, together.",
    "nyt_val": "The papers' validation items, from the New York Times.",
    "nyt_test": "The papers' test items, from the New York Times.",
    **{n: f"Koupaee et al.'s out-of-domain items from {n}." for n in ("blogs", "novels", "news")},
}


class Term(NamedTuple):
    name: str
    meaning: str


# By their keys in metrics.
MEASURES = {
    "perplexity": Term(
        "perplexity",
        "How surprised a model is by held-out sequences: e to the power of its nats a token. It "
        "includes the cost of an autoencoder's latents, so it compares across models.",
    ),
    "reconstruction_perplexity": Term(
        "reconstruction",
        "An autoencoder's perplexity without the cost of its latents, as Weber et al. report it. "
        "It flatters a model whose latents hold more.",
    ),
    "oov_rate": Term("% unknown", "The percentage of tokens that are outside the vocabulary."),
    "order_perplexity_gap": Term(
        "perplexity change when reversed",
        "How far a schema's perplexity moves when its two opening events are reversed.",
    ),
    "order_overlap": Term(
        "% shared when reversed",
        'Of the events of the schemas after "topic, branch" and "branch, topic". High means that '
        "their order is ignored.",
    ),
    "first_event_overlap": Term(
        "% shared after another first event",
        'Of the events of the schemas after "branch, topic" for the two branches. High means that '
        "the first event is ignored.",
    ),
    "branch_overlap": Term(
        "% shared after another second event",
        'Of the events of the schemas after "topic, branch" for the two branches. High means that '
        "the branch is ignored.",
    ),
}


def about_rule(rule: str) -> str:
    return _PMI if is_pmi(rule) else _LIKELIHOOD


def about_task(task: Task) -> str:
    return task.about or "A task of this project's own, whose definition gives no description."


def terms_of(results: Results) -> dict[str, str]:
    """The systems, then the measures, then the sets."""
    terms = system_terms(results) | {"accuracy": _ACCURACY}
    terms |= {rule_title(rule): about_rule(rule) for task in results.tasks for rule in task.rules}
    used = {*results.perplexity["measure"], *(k for r in results.runs for k in r.schema_measures)}
    terms |= dict(term for key, term in MEASURES.items() if key in used)
    sets = [*results.perplexity["set"], *results.accuracy["set"]]
    files = {task.scope for task in results.tasks} - {POOLED}
    return terms | {s: _SETS.get(s, "A set of this project's own.") for s in sets if s not in files}


def system_terms(results: Results) -> dict[str, str]:
    terms = {system.name: _about_system(system) for system in results.systems}
    for name in results.baselines:
        terms[name] = sentences("Baseline.", name in BASELINES and BASELINES[name].about)
    return terms


def _about_system(system: System) -> str:
    settings = system.settings
    kind, is_control = settings.get(KIND, "none"), settings.get(CONTROL)
    training = ""
    if is_control:
        training = f"A control: as many steps as {kind} takes, on the original sequences alone."
    elif kind != "none":
        about = PERTURBATIONS[kind].about if kind in PERTURBATIONS else ""  # a plugin since removed
        training = sentences(
            f"Trained with the perturbation {kind}" + (":" if about else "."),
            about,
            settings.get(DENOISE) is False
            and "It reconstructs each copy, and not the copy's original.",
        )
    return sentences(
        system.runs[0].about or "A model of this project's own, whose class has no docstring.",
        training,
        settings.get(SIZE) and f"Trained on {system.runs[0].sequences:,} sequences.",
    )
