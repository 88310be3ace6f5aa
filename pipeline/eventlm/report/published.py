"""The papers' figures: Weber et al. 2018, Tables 1 and 2; Koupaee et al. 2021, Tables 1 and 2."""

from collections.abc import Sequence

from eventlm.report.runs import KIND, System, label
from eventlm.report.tables import CITED, Value

SEQUENCES = 7_100_000
RULE = "inc"  # the only one that they report
NOTE = f"{CITED} Published figure, trained on other data: {SEQUENCES / 1e6}M sequences of NYT text."
ABOUT_SETS = {
    "nyt_val": "The papers' validation items, from the New York Times.",
    "nyt_test": "The papers' test items, from the New York Times.",
    "blogs": "Koupaee et al.'s out-of-domain items from blogs.",
    "novels": "Koupaee et al.'s out-of-domain items from novels.",
    "news": "Koupaee et al.'s out-of-domain items from news.",
}
SETS = tuple(ABOUT_SETS)

# By model and perturbation: generative perplexity on their dev and test, then INC on SETS.
FIGURES: dict[tuple[str, str], tuple[tuple[float, ...], tuple[float, ...]]] = {
    ("rnnlm", "none"): ((91.84, 90.92), (25.30, 26.30)),
    ("rnnlm_role", "none"): ((92.76, 92.76), (24.60, 26.35)),
    ("vae", "none"): ((95.58, 94.63), (26.54, 28.01)),
    ("nohier", "none"): ((), (31.68, 34.00)),
    ("haqae", "none"): ((142.22, 140.89), (31.80, 33.85, 24.31, 25.10, 32.25)),
    ("haqae", "permute"): ((143.39, 142.07), (34.75, 38.55, 31.95, 28.45, 38.75)),
    ("haqae", "dropout"): ((122.69, 122.30), (31.25, 32.25)),
    ("haqae", "mask"): ((148.07, 147.03), (33.80, 36.80)),
    ("gpt2", "none"): ((85.13, 84.13), (26.80, 28.30)),
    ("gpt2", "permute"): ((83.18, 82.26), (27.45, 28.90)),
    ("gpt2", "dropout"): ((83.46, 82.56), (26.70, 27.70)),
    ("gpt2", "mask"): ((87.96, 87.26), (26.30, 27.10)),
}
KINDS = list(dict.fromkeys(kind for _, kind in FIGURES))
RECONSTRUCTION = {("nohier", "none"): (43.38, 43.82), ("haqae", "none"): (41.68, 42.10)}


def cited(systems: Sequence[System]) -> dict[str, tuple[str, str]]:
    """The keys of FIGURES that stand beside these systems, by the names of their rows."""
    kinds = {(system.model, system.settings.get(KIND, "none")) for system in systems}
    return {f"{label(key[0], {KIND: key[1]})} {CITED}": key for key in FIGURES if key in kinds}


def inc_by_set(key: tuple[str, str]) -> dict[str, float]:
    return dict(zip(SETS, FIGURES[key][1], strict=False))


def value(figure: float) -> Value:
    return Value(f"{figure:.2f}", {"": figure})
