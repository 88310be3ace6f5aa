"""Everything that a run needs to go on exactly as if it had never stopped."""

from dataclasses import dataclass, field
from pathlib import Path
from pickle import UnpicklingError

import torch
from torch import Tensor, nn

from eventlm.errors import UserError
from eventlm.files import atomic

FILE_NAME = "checkpoint.pt"


@dataclass
class Progress:
    step: int = 0
    curve: list[dict[str, float]] = field(default_factory=list)
    best_perplexity: float = torch.inf
    best_weights: dict[str, Tensor] = field(default_factory=dict)
    nll_since_evaluation: float = 0.0
    tokens_since_evaluation: int = 0


def save_checkpoint(
    folder: Path, model: nn.Module, optimizer: torch.optim.Optimizer, progress: Progress
) -> None:
    state = model.state_dict(), optimizer.state_dict(), vars(progress)
    try:
        with atomic(folder / FILE_NAME) as draft, draft.open("wb") as stream:
            torch.save(state, stream)
    except (OSError, UserError, RuntimeError) as error:  # PyTorch wraps a failed write
        raise UserError(
            f"Could not write a checkpoint in {folder} ({error.__context__ or error}). Is the "
            "disk full? Free some space and run again: the last good checkpoint is kept."
        ) from error


def load_checkpoint(folder: Path, model: nn.Module, optimizer: torch.optim.Optimizer) -> Progress:
    """Restore the model and the optimiser, if there is a checkpoint."""
    path = folder / FILE_NAME
    if not path.exists():
        return Progress()
    try:
        weights, moments, progress = torch.load(path, map_location="cpu", weights_only=True)
    except (RuntimeError, OSError, EOFError, UnpicklingError) as error:
        raise UserError(f"{path} is damaged. Delete it to train from the start.") from error
    model.load_state_dict(weights)
    optimizer.load_state_dict(moments)
    return Progress(**progress)
