"""The card in a model folder: what the model is, and how it was made."""

import json
from collections.abc import Mapping, Sequence
from typing import Any


def model_card(name: str, facts: Mapping[str, Any], curve: Sequence[Mapping[str, float]]) -> str:
    kept = min(curve, key=lambda point: point["dev_perplexity"])
    rows = {
        **facts,
        "steps taken": f"{curve[-1]['step']:,}",
        "weights kept": f"those of step {kept['step']:,}, the best on dev",
        "dev perplexity": kept["dev_perplexity"],
        "dev nats a token, less any latents' cost": kept["dev_nll"],
    }
    table = "".join(f"| {key} | {_cell(value)} |\n" for key, value in rows.items())
    return (
        f"# {name}\n\nAn event language model trained by eventlm. `eventlm.load(FOLDER)` opens it, "
        f"and config.json has all of its settings.\n\n| fact | value |\n| --- | --- |\n{table}"
    )


def _cell(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_cell(each)}" for key, each in value.items())
    text = value if isinstance(value, str) else json.dumps(value)
    # A corpus's name is the user's text.
    return "".join(f"\\{c}" if c in "\\|<>`*[]&" else c for c in " ".join(text.split()))
