"""The one training loop."""

import math
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import torch

from eventlm.errors import UserError
from eventlm.evaluation.perplexity import perplexity
from eventlm.events import Event
from eventlm.jobs import progress_bar
from eventlm.models.base.event_model import EventModel
from eventlm.scoring import batches_of
from eventlm.training.batches import Examples
from eventlm.training.checkpoint import Progress, load_checkpoint, save_checkpoint
from eventlm.training.ranks import Rank
from eventlm.training.settings import RuntimeSettings, TrainSettings
from eventlm.training.step import Stepper

CHECK_EVERY = 10  # steps between reading the loss back, which makes the host wait for a GPU


def train(
    model: EventModel,
    examples: Examples,
    steps: int,
    dev: Sequence[Sequence[Event]],
    settings: TrainSettings,
    runtime: RuntimeSettings,
    rank: Rank,
    checkpoints: Path,
) -> list[dict[str, float]]:
    """Leave the leader's model with the weights that were best on dev; return its curve."""
    own = model.settings
    evaluation_steps = {
        math.ceil(steps * (k + 1) / settings.evaluations) for k in range(settings.evaluations)
    }
    stepper = Stepper(model.to(rank.device), examples, settings, runtime, rank)
    progress = load_checkpoint(checkpoints, model, stepper.optimizer)
    if progress.step and rank.is_leader:
        print(f"Resuming from step {progress.step:,} of {steps:,}.", file=sys.stderr)
    plan = examples.plan(own.batch_size, settings.seed, progress.step)
    totals = torch.zeros(2, device=rank.device)
    saved_at = time.monotonic()

    with progress_bar(steps, hidden=not rank.is_leader) as show:
        while progress.step < steps:
            rows = next(plan)
            decay = 1 - progress.step / steps if settings.schedule == "linear" else 1
            totals += stepper(progress.step, rows, own.learning_rate * decay)
            progress.step += 1
            progress.tokens_since_evaluation += examples.token_count(rows)
            if progress.step % CHECK_EVERY and progress.step not in evaluation_steps:
                continue

            nll, loss = rank.sum(totals).tolist()
            totals.zero_()
            _check_finite(loss, progress)
            progress.nll_since_evaluation += nll
            recent = progress.nll_since_evaluation / progress.tokens_since_evaluation
            show(progress.step, f"training, {recent:.2f} nats a token")
            if progress.step in evaluation_steps:
                if rank.is_leader:
                    _check_weights(model, progress)
                    _evaluate(model, dev, progress, recent)
                if progress.step < steps and _has_stalled(progress, settings, rank):
                    break
            if rank.is_leader and time.monotonic() - saved_at >= runtime.checkpoint_seconds:
                _check_weights(model, progress)
                save_checkpoint(checkpoints, model, stepper.optimizer, progress)
                saved_at = time.monotonic()

    if rank.is_leader:
        model.load_state_dict(progress.best_weights)
    return progress.curve


def _evaluate(
    model: EventModel, dev: Sequence[Sequence[Event]], progress: Progress, train_nll: float
) -> None:
    scores = perplexity(model.eval(), [dev])
    _check_finite(scores.generative, progress)
    point = {
        "step": progress.step,
        "train_nll": round(train_nll, 4),
        "dev_nll": round(math.log(scores.reconstruction), 4),
        "dev_perplexity": round(scores.generative, 2),
    }
    with torch.inference_mode():
        point |= model.curve_figures(batch for _, batch in batches_of(model, dev))
    progress.curve.append(point)
    progress.nll_since_evaluation, progress.tokens_since_evaluation = 0.0, 0
    print(f"step {progress.step:,}: dev perplexity {scores.generative:.2f}", file=sys.stderr)
    if scores.generative < progress.best_perplexity:
        progress.best_perplexity = scores.generative
        progress.best_weights = {k: v.to("cpu", copy=True) for k, v in model.state_dict().items()}


def _has_stalled(progress: Progress, settings: TrainSettings, rank: Rank) -> bool:
    """Early stopping, decided by the leader for all ranks. A control run never stops early."""
    if not settings.patience or settings.originals_only:
        return False
    perplexities = [point["dev_perplexity"] for point in progress.curve]
    earlier, latest = perplexities[: -settings.patience], perplexities[-settings.patience :]
    if has_stalled := rank.is_leader and bool(earlier) and min(earlier) <= min(latest):
        print("Stopping early: dev perplexity has stopped falling.", file=sys.stderr)
    return bool(rank.sum(torch.tensor(float(has_stalled), device=rank.device)))


def _check_weights(model: EventModel, progress: Progress) -> None:
    """The loss is from before the last update, which may itself have gone wrong."""
    _check_finite(sum(float(p.detach().sum()) for p in model.parameters()), progress)


def _check_finite(value: float, progress: Progress) -> None:
    if not math.isfinite(value):
        raise UserError(
            f"Training diverged: the loss was NaN or infinite by step {progress.step:,}. Lower the "
            "model's learning_rate or clip_norm, or set train.precision to fp32. The last good "
            "checkpoint, if one was written, is kept in .checkpoints."
        )
