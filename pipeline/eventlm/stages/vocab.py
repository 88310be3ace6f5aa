"""The vocabulary, its pretrained vectors, and the training split as word ids."""

from pathlib import Path

import numpy as np

from eventlm.files import atomic_folder, write_json
from eventlm.lexicon.vectors import embedding_matrix
from eventlm.prepare.tokens import choose_vocabulary, vocabulary_statistics, write_tokens
from eventlm.project import paths
from eventlm.project.params import Params
from eventlm.tables import SPLITS


def run(params: Params) -> None:
    with atomic_folder(paths.TOKENS) as tokens, atomic_folder(paths.VOCABULARY.parent) as folder:
        lexicon = write_tokens(paths.split("train"), tokens)
        vocabulary = choose_vocabulary(lexicon, params.vocabulary)
        embeddings = embedding_matrix(vocabulary, Path(params.vectors.path))
        vocabulary.save(folder / paths.VOCABULARY.name)
        np.save(folder / paths.EMBEDDINGS.name, embeddings)
    statistics = vocabulary_statistics(lexicon, vocabulary, {s: paths.split(s) for s in SPLITS})
    with_vectors = {"words_with_vectors": int(embeddings.any(axis=1).sum())}
    write_json(paths.STATISTICS / "vocabulary.json", with_vectors | statistics)
