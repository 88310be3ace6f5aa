"""Training examples, grouped by length so that no batch needs padding."""

from collections.abc import Iterator
from itertools import count, pairwise
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
import torch

from eventlm.events import MAX_EVENTS, token_count
from eventlm.models.base.event_model import Batch
from eventlm.prepare.examples import EXAMPLES, MASKED, WRITTEN
from eventlm.prepare.tokens import Tokens
from eventlm.tables import open_table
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
        is_used = np.ones(len(tokens), bool)
        if max_sequences:
            unused = np.random.default_rng(SUBSET_SEED).permutation(len(tokens))[max_sequences:]
            is_used[unused] = False
        parts, written = [], [np.empty(0, np.int32)]
        numbers = tokens.lexicon().ids  # a perturbation's own words are numbered after these
        for batch in open_table(table, EXAMPLES).iter_batches(500_000):
            batch = batch.filter(is_used[batch["sequence"].to_numpy()])
            if originals_only:
                batch = batch.filter(batch["original"])
            sequences = batch["sequence"].to_numpy()
            sizes = pc.list_value_length(batch["positions"]).to_numpy()
            denoise = batch["denoise"].to_numpy(zero_copy_only=False)
            target_sizes = np.where(denoise, tokens.lengths(sequences), sizes)
            positions = batch["positions"].flatten().to_numpy()
            if "words" in batch.column_names:
                words = batch["words"].flatten().to_pylist()
                written.append(
                    np.array([numbers.setdefault(w, len(numbers)) for w in words], np.int32)
                )
            lengths = sizes.astype(np.uint8), target_sizes.astype(np.uint8)
            parts.append((sequences, positions, denoise, *lengths))
        self.sequences, self.positions, self.denoise, self.sizes, self.target_sizes = (
            np.concatenate(column) for column in zip(*parts, strict=True)
        )
        self.written = np.concatenate(written).reshape(-1, 4)
        self.written_at = np.flatnonzero(self.positions == WRITTEN)
        self.rare_words = list(numbers)[len(vocabulary) :]
        # A word keeps its id unless the vocabulary has a stand-in for it.
        self.ids = np.array([vocabulary.ids.get(word, index) for word, index in numbers.items()])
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
        places = self.ends[rows, None] + np.arange(-size, 0)
        positions = self.positions[places]
        source = self.tokens.take(sequences, positions.clip(min=0))
        source[positions == MASKED] = MASK_ID
        is_written = positions == WRITTEN
        source[is_written] = self.written[self.written_at.searchsorted(places[is_written])]
        source = self.ids[source]
        # A copy that is its own target may be longer than its original.
        originals = np.arange(target_size) * self.denoise[rows, None]
        target = self.ids[self.tokens.take(sequences, originals)]
        if size == target_size:
            target = np.where(self.denoise[rows, None, None], target, source)
        return Batch(_send(source, device), _send(target, device), self.rare_words)


def _send(ids: np.ndarray, device: torch.device) -> torch.Tensor:
    tensor = torch.tensor(ids, dtype=torch.long)
    # From pinned memory the copy is queued, and the host goes on to the next step.
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor
