"""What `eventlm refresh` must know of a project that release 0.2 made."""

from typing import Any

# What a key that its params.yaml lacked stood for, where that is not today's default.
DEFAULTS: dict[tuple[str, ...], Any] = {
    ("corpus", "max_document_characters"): None,
    ("segment", "referents"): False,
    ("cloze", "separate_sentences"): False,
    ("train", "patience"): None,
    ("evaluate", "extra_tasks"): ["next_event", "order"],
}
_FORMS = "own", "published", "file", "corpus", "task_file"
# Its stages that are gone, and the stage that now does each one's work.
STAGES = {
    **dict.fromkeys(["fetch_corpus", "fetch_parser", "fetch_vectors"], "fetch"),
    **dict.fromkeys(["ingest_corpus", "cloze_corpus"], "heldout"),
    **dict.fromkeys(["cloze", "cloze_published", "cloze_file"], "tasks"),
    **dict.fromkeys(["score", "schemas", *(f"score_{form}" for form in _FORMS)], "evaluate"),
    **{f"{stage}_{form}": stage for stage in ("tasks", "baselines") for form in _FORMS},
    "filter": "segment",
}
# Files that have changed since, by the start of their sha256. One that the user edited stays.
FILES = {
    "presets/allsides.yaml": "2af7b8dd4b7e",
    "presets/allsides_gpu.yaml": "e7e8e05d39a7",
    "presets/large.yaml": "0d9c29a9c8d5",
    "presets/paper.yaml": "ce7b1451c62e",
    "presets/phrase.yaml": "ba8e775cc11a",
    "presets/phrase_gpu.yaml": "b2215fb121ee",
    "presets/tiny.yaml": "956af17f4a3b",
    "studies/ablation.yaml": "5bfb5c63b2f0",
    "studies/allsides.yaml": "9c598d2370f3",
    "studies/permutation_allsides.yaml": "f735d3babf02",
}
# What it left in a folder of downloads that was not needed.
PLACEHOLDERS = "unused.txt", "vectors.parquet"
