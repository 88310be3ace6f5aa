"""One optimiser step. Nothing here reads a value back from the device."""

from contextlib import nullcontext
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from eventlm.errors import warn
from eventlm.models.base.event_model import EventModel
from eventlm.nn.devices import without_tf32
from eventlm.nn.noise import part_of_batch
from eventlm.training.batches import Examples
from eventlm.training.ranks import Rank
from eventlm.training.settings import RuntimeSettings, TrainSettings


class Stepper:
    def __init__(
        self,
        model: EventModel,
        examples: Examples,
        settings: TrainSettings,
        runtime: RuntimeSettings,
        rank: Rank,
    ) -> None:
        self.model, self.examples, self.settings, self.rank = model, examples, settings, rank
        self.part_size = (
            model.rows_together or runtime.micro_batch_size or model.settings.batch_size
        )
        self.optimizer = torch.optim.AdamW(
            model.parameters(), weight_decay=model.settings.weight_decay, fused=True
        )
        self.parallel = None
        if rank.count > 1:
            # The only buffers that change do so from gathered values, alike on every rank.
            self.parallel = DistributedDataParallel(model, forward_sync_buffers=False)
        if runtime.compile and not model.compile_loops():
            warn(
                "runtime.compile does nothing for this model: it compiles only the decoder of an "
                "autoencoder with input_feeding."
            )
        wanted = min(
            runtime.micro_batch_size or self.part_size, -(-model.settings.batch_size // rank.count)
        )
        if (model.rows_together or 0) > wanted:
            warn(
                f"This model's loss compares {self.part_size} rows with each other, so neither "
                "runtime.micro_batch_size nor more GPUs take fewer at once. Lower its "
                "contrast_group."
            )

    def __call__(self, step: int, rows: np.ndarray, learning_rate: float) -> Tensor:
        """Train on these examples; return this rank's share of their NLL and of their loss."""
        self.model.train()
        with without_tf32() if self.settings.precision == "fp32" else nullcontext():
            totals = self.accumulate_gradients(step, rows)
        self._clip_gradients()
        self.optimizer.param_groups[0]["lr"] = learning_rate
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.model.after_step(step, partial(self.rank.gather, len(rows)))
        return totals

    def _clip_gradients(self) -> None:
        weights, limit = list(self.model.parameters()), self.model.settings.clip_norm
        gradients = [weight.grad for weight in weights if weight.grad is not None]
        norm = nn.utils.get_total_norm(gradients, foreach=True)
        # Reading the norm is free on a CPU, so skip the scaling when nothing needs clipping.
        if not (norm.is_cpu and norm <= limit):
            nn.utils.clip_grads_with_norm_(weights, limit, norm, foreach=True)

    def accumulate_gradients(self, step: int, rows: np.ndarray) -> Tensor:
        batch_size, device = self.model.settings.batch_size, self.rank.device
        # Noise depends on the step alone, so there is no random state to checkpoint.
        seed = int(np.random.SeedSequence([self.settings.seed, step, 0]).generate_state(1)[0])
        own = self.rank.share(len(rows), self.model.rows_together or 1)
        starts = range(own.start, own.stop, self.part_size)
        parts = [slice(start, min(start + self.part_size, own.stop)) for start in starts]
        # A rank that a small batch leaves idle must still join the exchange of gradients.
        parts, weight = (parts, 1.0) if parts else ([slice(0, 1)], 0.0)
        totals = torch.zeros(2, device=device)
        for part in parts:
            batch = self.examples.batch(rows[part], device)
            # Ranks exchange their gradients during the last part's backward pass.
            with self.parallel.no_sync() if self.parallel and part != parts[-1] else nullcontext():
                with (
                    part_of_batch(seed, part, len(rows)),
                    torch.autocast(device.type, torch.bfloat16, self.settings.precision == "bf16"),
                ):
                    nll, kl, penalty = (self.parallel or self.model)(batch, step)
                # The mean over tokens, taken over a typical batch. Dividing by this one's own count
                # would favour the tokens of short sequences and of each length's last few rows.
                loss = ((nll + kl) / self.examples.mean_tokens + penalty) / batch_size
                (loss * weight * self.rank.count).backward()
            totals += weight * torch.stack([nll, loss]).detach()
        return totals
