"""Training examples, grouped by length so that no batch needs padding."""

from collections.abc import Iterator
from itertools import count, pairwise
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
import torch

from eventlm.events import MAX_EVENTS, token_count
from eventlm.models.base.event_model import Batch
from eventlm.prepare.perturb import MASKED
from eventlm.prepare.tokens import Tokens
from eventlm.tables import EXAMPLES, open_table
from eventlm.vocabulary import MASK_ID, Vocabulary

SUBSET_SEED = 0  # not train.seed: runs that differ in seed or model share their subset


class Examples:
    """A few numbers for each example. The words stay in the memory-mapped `Tokens`."""

    def __init__(
        self,
        tokens: Tokens,
        table: Path,
        vocabulary: Vocabulary,
        max_sequences: int | None = None,
        originals_only: bool = False,
    ) -> None:
        self.tokens = tokens
        words = tokens.lexicon().words
        self.rare_words = words[len(vocabulary) :]
        # A word keeps its id unless the vocabulary has a stand-in for it.
        self.ids = np.array([vocabulary.ids.get(word, index) for index, word in enumerate(words)])
        is_used = np.ones(len(tokens), bool)
        if max_sequences:
            unused = np.random.default_rng(SUBSET_SEED).permutation(len(tokens))[max_sequences:]
            is_used[unused] = False
        parts = []
        for batch in open_table(table, EXAMPLES).iter_batches(500_000):
            batch = batch.filter(is_used[batch["sequence"].to_numpy()])
            if originals_only:
                batch = batch.filter(batch["original"])
            sequences = batch["sequence"].to_numpy()
            sizes = pc.list_value_length(batch["positions"]).to_numpy()
            denoise = batch["denoise"].to_numpy(zero_copy_only=False)
            target_sizes = np.where(denoise, tokens.lengths(sequences), sizes)
            positions = batch["positions"].flatten().to_numpy()
            parts.append(
                (
                    sequences,
                    positions,
                    denoise,
                    sizes.astype(np.uint8),
                    target_sizes.astype(np.uint8),
                )
            )
        self.sequences, self.positions, self.denoise, self.sizes, self.target_sizes = (
            np.concatenate(column) for column in zip(*parts, strict=True)
        )
        self.ends = np.cumsum(self.sizes, dtype=np.int64)
        self.shapes = self.sizes.astype(np.uint16) * (MAX_EVENTS + 1) + self.target_sizes
        self.shape_counts = np.bincount(self.shapes)
        self.mean_tokens = 5 * float(self.target_sizes.mean()) - 1

    def __len__(self) -> int:
        return len(self.sequences)

    def steps_per_epoch(self, batch_size: int) -> int:
        return int((-(-self.shape_counts // batch_size)).sum())

    def plan(self, batch_size: int, seed: int, first_step: int = 0) -> Iterator[np.ndarray]:
        """Each step's examples, for ever. The seed and the step alone decide, so runs resume."""
        first_epoch, skipped = divmod(first_step, self.steps_per_epoch(batch_size))
        edges = np.concatenate([[0], np.cumsum(self.shape_counts)])
        starts = np.concatenate([np.arange(a, b, batch_size) for a, b in pairwise(edges)])
        ends = np.append(starts[1:], len(self))
        for epoch in count(first_epoch):
            rng = np.random.default_rng([seed, epoch])
            order = rng.permutation(len(self)).astype(np.int32)
            order = order[np.argsort(self.shapes[order], kind="stable")]
            for index in rng.permutation(len(starts))[skipped:]:
                yield order[starts[index] : ends[index]]
            skipped = 0

    def token_count(self, rows: np.ndarray) -> int:
        return len(rows) * token_count(int(self.target_sizes[rows[0]]))

    def batch(self, rows: np.ndarray, device: torch.device) -> Batch:
        size, target_size = int(self.sizes[rows[0]]), int(self.target_sizes[rows[0]])
        sequences = self.sequences[rows]
        positions = self.positions[self.ends[rows, None] + np.arange(-size, 0)]
        source = self.ids[self.tokens.take(sequences, positions)]
        source[positions == MASKED] = MASK_ID
        target = self.ids[self.tokens.take(sequences, np.arange(target_size))]
        if size == target_size:
            target = np.where(self.denoise[rows, None, None], target, source)
        return Batch(_send(source, device), _send(target, device), self.rare_words)


def _send(ids: np.ndarray, device: torch.device) -> torch.Tensor:
    tensor = torch.tensor(ids, dtype=torch.long)
    # From pinned memory the copy is queued, and the host goes on to the next step.
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor
