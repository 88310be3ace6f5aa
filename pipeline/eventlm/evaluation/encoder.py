"""An off-the-shelf sentence encoder, which has never been trained on events."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from eventlm.errors import UserError
from eventlm.evaluation.questions import Choice, Events

NAME, REVISION = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
)
BATCH_TEXTS, BATCH_ITEMS = 128, 500


def cosines(choices: Sequence[Choice]) -> Iterator[np.ndarray]:
    """Each candidate's cosine similarity to its context. With no context they all tie."""
    for start in range(0, len(choices), BATCH_ITEMS):
        items = choices[start : start + BATCH_ITEMS]
        vectors = _embedded({each for prefix, own in items for each in (prefix, *own)})
        for prefix, candidates in items:
            yield np.stack([vectors[each] for each in candidates]) @ vectors[prefix] * bool(prefix)


def _embedded(sequences: set[Events]) -> dict[Events, np.ndarray]:
    """Mean-pooled embeddings of events written as "police arrested man. man denied charges."."""
    import torch

    tokenizer, network = _loaded()
    texts = {events: " ".join(f"{event}." for event in events) for events in sequences}
    ordered = sorted(texts, key=lambda events: (len(texts[events]), texts[events]))
    vectors: dict[Events, np.ndarray] = {}
    for start in range(0, len(ordered), BATCH_TEXTS):
        own = ordered[start : start + BATCH_TEXTS]
        batch = tokenizer(
            [texts[e] for e in own], padding=True, truncation=True, return_tensors="pt"
        )
        with torch.inference_mode():
            sums = (network(**batch).last_hidden_state * batch["attention_mask"][..., None]).sum(1)
        vectors |= dict(zip(own, torch.nn.functional.normalize(sums).numpy(), strict=True))
    return vectors


@cache
def _loaded() -> tuple[Any, Any]:
    from transformers import AutoModel, AutoTokenizer, logging

    logging.disable_progress_bar()
    try:
        tokenizer = AutoTokenizer.from_pretrained(NAME, revision=REVISION)
        return tokenizer, AutoModel.from_pretrained(NAME, revision=REVISION, use_kernels=False)
    except (OSError, ValueError) as error:
        raise UserError(
            f"The encoder baseline could not load {NAME} ({error}). To work offline, copy the "
            "Hugging Face cache (HF_HOME) from a machine that has run it."
        ) from error
