"""Every word that the pointer model can spell, with its vector, its class and its prior.

The entries are the vocabulary, then the rare words, which only the pretrained vectors know. The
entry `<unk>` stands for all other words.
"""

import json
import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.torch import load_file, save
from scipy.cluster.vq import kmeans2, vq
from torch import Tensor, nn
from torch.nn import functional

from eventlm.lexicon.similarity import CHUNK_WORDS
from eventlm.nn.pretrained import Pretrained, normaliser
from eventlm.vocabulary import UNKNOWN_ID, Vocabulary

# The sizes are round figures. Classes are those of the generator's class-factored softmax.
COMMON_WORDS = 700  # each is a class of its own
CLASSES = 200  # for the rest of the vocabulary, and as many again for the rare words
CLUSTERED_WORDS = 20_000  # the sample that k-means is fitted on
RANDOM_WIDTH = 64  # with no pretrained vectors
UNLISTED_WORDS = 1_000_000  # a word with no entry counts as one of so many equally likely ones
TENSORS, RARE_WORDS = "lexicon.safetensors", "rare_words.json"


class Lexicon(nn.Module):
    vectors: Tensor  # (entries, width), of length 1, in half precision
    classes: Tensor  # (entries,)
    prior: Tensor  # (3, entries): each entry's share of the verbs, the subjects and the objects
    frequency: Tensor  # (entries,): a scaled log count

    def __init__(
        self, vocabulary: Vocabulary, rare_words: Sequence[str], vectors: Tensor, classes: Tensor
    ) -> None:
        super().__init__()
        self.known = len(vocabulary)
        self.common = min(COMMON_WORDS, self.known)
        self.rare = {word: self.known + index for index, word in enumerate(rare_words)}
        counts = torch.tensor(vocabulary.counts[:, :3].T).float()
        frequency = functional.pad(counts.sum(dim=0), (0, len(rare_words))).log1p() / 4 - 1
        frequency[UNKNOWN_ID] = -1  # the lowest value: `<unk>` stands for rare words
        derived = {"prior": _prior(counts, len(rare_words)), "frequency": frequency}
        for name, value in {"vectors": vectors, "classes": classes, **derived}.items():
            self.register_buffer(name, value, persistent=False)  # too large for every checkpoint

    @classmethod
    def create(cls, vocabulary: Vocabulary, pretrained: Pretrained, with_rare_words: bool) -> Self:
        known = torch.tensor(pretrained.known).float()
        if not known.numel():
            known = torch.zeros(len(vocabulary), RANDOM_WIDTH)
        normalise = normaliser(vocabulary, known)
        random = functional.normalize(torch.randn_like(known))
        vectors = torch.where(known.any(dim=1, keepdim=True), normalise(known), random).half()
        vectors[UNKNOWN_ID] = 0
        common = min(COMMON_WORDS, len(vocabulary))
        classes = torch.cat([torch.arange(common), common + _cluster(vectors[common:])])
        words: list[str] = []
        if with_rare_words:
            words, found = pretrained.read_rare()
            rare = normalise(found.reshape(len(words), known.shape[1])).half()
            vectors = torch.cat([vectors, rare])
            classes = torch.cat([classes, classes.max() + 1 + _cluster(rare)])
        return cls(vocabulary, words, vectors, classes)

    def save(self, folder: Path) -> None:
        tensors = {"vectors": self.vectors.cpu(), "classes": self.classes.cpu()}
        (folder / TENSORS).write_bytes(save(tensors))
        (folder / RARE_WORDS).write_text(json.dumps(list(self.rare)), encoding="utf-8")

    @classmethod
    def load(cls, vocabulary: Vocabulary, folder: Path) -> Self:
        words = json.loads((folder / RARE_WORDS).read_bytes())
        return cls(vocabulary, words, **load_file(folder / TENSORS))

    def entries(self, ids: Tensor, rare_words: Sequence[str]) -> Tensor:
        """From a batch's word ids."""
        is_rare = ids >= self.known
        words = (rare_words[index - self.known] for index in ids[is_rare].tolist())
        return ids.masked_scatter(
            is_rare, ids.new_tensor([self.rare.get(word, UNKNOWN_ID) for word in words])
        )


def spelling_log_probs(entries: Tensor) -> Tensor:
    """log p(word | its entry)"""
    return (entries == UNKNOWN_ID) * -math.log(UNLISTED_WORDS)


def _prior(counts: Tensor, rare_words: int) -> Tensor:
    totals = counts.sum(dim=0)
    # Good-Turing: unseen words together get the mass of the words that were seen once.
    outside = counts[:, UNKNOWN_ID] + counts[:, totals == 1].sum(dim=1) + 1
    smoothed = counts + (totals + 1) / 30
    smoothed[:, UNKNOWN_ID] = outside / 4 if rare_words else outside
    rare = (outside - smoothed[:, UNKNOWN_ID])[:, None].expand(-1, rare_words) / rare_words
    return functional.normalize(torch.cat([smoothed, rare], dim=1), p=1)


def _cluster(vectors: Tensor) -> Tensor:
    """Each row's class by k-means, numbered without gaps."""
    if len(vectors) <= CLASSES:
        return torch.arange(len(vectors))
    sample = vectors[torch.randperm(len(vectors))[:CLUSTERED_WORDS]].float().numpy()
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a class may end empty
        centres, _ = kmeans2(sample, sample[:CLASSES], minit="matrix")
    nearest = [vq(chunk.float().numpy(), centres)[0] for chunk in vectors.split(CHUNK_WORDS)]
    return torch.tensor(np.concatenate(nearest)).unique(return_inverse=True)[1]
