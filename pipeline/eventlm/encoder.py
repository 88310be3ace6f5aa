"""The sentence encoder that scripts and the `encoder` baseline share: all-MiniLM-L6-v2."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from eventlm.lexicon.similarity import unit

REPOSITORY, REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
NETWORK, TOKENIZER = "onnx/model_quantized.onnx", "tokenizer.json"
CHECKSUMS = {
    NETWORK: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
}
WIDTH, MAX_TOKENS = 384, 256  # the model's own


class Tokens(NamedTuple):
    vectors: np.ndarray  # (tokens, WIDTH): the last layer, from [CLS] to [SEP]
    ends: np.ndarray  # where each token between those two ends, in characters


def tokens_of(text: str) -> Tokens:
    """One text a call, since the 8-bit layers take their scale from the whole batch."""
    tokenizer, network = _loaded()
    encoded = tokenizer.encode(text)
    ids = np.array([encoded.ids])
    given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
    [vectors] = network.run(None, given)
    return Tokens(vectors[0], np.array([end for _, end in encoded.offsets[1:-1]], int))


def embed(texts: Iterable[str]) -> np.ndarray:
    """A unit vector for each text."""
    means = [tokens_of(text).vectors.mean(axis=0) for text in texts]
    return unit(np.array(means, np.float32).reshape(-1, WIDTH))


def downloaded(name: str) -> Path:
    from eventlm.fetch.cache import from_url

    hub = os.environ.get("HF_ENDPOINT", "https://huggingface.co")
    return from_url(f"{hub}/{REPOSITORY}/resolve/{REVISION}/{name}", CHECKSUMS[name])


@cache
def _loaded() -> tuple[Any, Any]:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or ONNX Runtime reports its use to its makers
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(downloaded(TOKENIZER)))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # texts are too short to share out; workers do that
    path = str(downloaded(NETWORK))
    return tokenizer, onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
