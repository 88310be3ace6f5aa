"""One optimiser step. Nothing here reads a value back from the device."""

from contextlib import nullcontext
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from eventlm.models.base.event_model import EventModel
from eventlm.nn.decoder import LatentDecoder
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
        self.micro_batch_size = runtime.micro_batch_size or model.settings.batch_size
        self.optimizer = torch.optim.AdamW(
            model.parameters(), weight_decay=model.settings.weight_decay, fused=True
        )
        self.parallel = None
        if rank.count > 1:
            # The only buffers that change do so from gathered values, alike on every rank.
            self.parallel = DistributedDataParallel(model, broadcast_buffers=False)
        if runtime.compile:
            for module in model.modules():
                if isinstance(module, LatentDecoder):
                    module.compile_step()

    def __call__(self, step: int, rows: np.ndarray, learning_rate: float) -> Tensor:
        """Train on these examples; return this rank's share of their NLL and of their loss."""
        # Dropout depends on the step alone, so there is no random state to checkpoint.
        seed = np.random.SeedSequence([self.settings.seed, step, self.rank.index]).generate_state(1)
        torch.manual_seed(int(seed[0]))
        self.model.train()
        totals = self.accumulate_gradients(step, rows)
        nn.utils.clip_grad_norm_(
            self.model.parameters(), self.model.settings.clip_norm, foreach=True
        )
        self.optimizer.param_groups[0]["lr"] = learning_rate
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.model.after_step(step, partial(self.rank.gather, len(rows)))
        return totals

    def accumulate_gradients(self, step: int, rows: np.ndarray) -> Tensor:
        batch_size = self.model.settings.batch_size
        device, size = self.rank.device, self.micro_batch_size
        own = rows[self.rank.share(len(rows))]
        # A rank that a small batch leaves idle must still join the exchange of gradients.
        own, weight = (own, 1.0) if len(own) else (rows[:1], 0.0)
        totals = torch.zeros(2, device=device)
        for start in range(0, len(own), size):
            batch = self.examples.batch(own[start : start + size], device)
            is_last = start + size >= len(own)
            with self.parallel.no_sync() if self.parallel and not is_last else nullcontext():
                with torch.autocast(device.type, torch.bfloat16, self.settings.precision == "bf16"):
                    nll, kl, penalty = (self.parallel or self.model)(batch, step)
                # The mean over tokens, taken over a typical batch. Dividing by this one's own count
                # would favour the tokens of short sequences and of each length's last few rows.
                loss = ((nll + kl) / self.examples.mean_tokens + penalty) / batch_size
                (loss * weight * self.rank.count).backward()
            totals += weight * torch.stack([nll, loss]).detach()
        return totals
