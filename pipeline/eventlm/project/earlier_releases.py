"""What `eventlm refresh` must know of the projects that earlier releases made."""

import hashlib
from typing import Any

# What a key that release 0.2's params.yaml lacked stood for, where that is not today's default.
DEFAULTS: dict[tuple[str, ...], Any] = {
    ("corpus", "max_document_characters"): None,
    ("segment", "referents"): False,
    ("cloze", "separate_sentences"): False,
    ("train", "patience"): None,
    ("evaluate", "extra_tasks"): ["next_event", "order"],
}
# What release 0.2 left in a folder of downloads that was not needed.
PLACEHOLDERS = "unused.txt", "vectors.parquet"
PLOT = "HAQAE codes in use on dev"  # in dvc.yaml, where it failed in a project with no HAQAE
# The start of the sha256 of each preset, study and README, and of each comment in dvc.yaml.
_SHIPPED = """
0ceb075f 0d9c29a9 16643345 18078375 18460231 19fede8a 2359fd05 26a23d12 2af7b8dd 2e7f4e03 30f9531a
370001cb 3fc8612a 44d1bc33 48007c37 48d138aa 490115eb 56f032c1 5bfb5c63 5f498d2c 6042801a 6081322b
6a2e73c2 6b8b0b0b 6c49915e 86ced555 90c6f4dc 92b64c04 92c46cd4 94e16a8d 956af17f 9c598d23 b2215fb1
b2d1717c b5f4cee8 b85e235c ba8e775c bec36e23 bf281458 cb025c23 ce7b1451 cf9a19a8 d46f52c7 d63ecc29
d97f0a28 da249b1f dfe2e65d e6fbfc4f e7e8e05d eeb14733 f10bd225 f735d3ba
""".split()


def shipped(content: bytes) -> bool:
    return hashlib.sha256(content).hexdigest()[:8] in _SHIPPED
