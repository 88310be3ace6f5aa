"""What shapes a training run, and what only decides where and how fast it goes."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveInt, model_validator

from eventlm.settings import Settings, Text


class TrainSettings(Settings):
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    """Of weights, batch order and dropout. One seed gives one result on the same CPU and thread
    count."""
    max_sequences: PositiveInt | None = None
    """Train on a random subset, which is the same for every model and seed."""
    steps: PositiveInt | None = None
    """When set, replaces each model's `epochs`."""
    equal_steps: bool = True
    """A perturbation adds no training steps. If false, an epoch covers its copies too, as in
    the paper."""
    originals_only: bool = False
    """The control for that longer training: as many steps, without the copies. It never stops
    early."""
    schedule: Literal["linear", "constant"] = "linear"
    """The learning rate is `constant`, or falls to zero if `linear`."""
    precision: Literal["fp32", "bf16"] = "fp32"
    """`fp32` or `bf16`."""
    evaluations: PositiveInt = 6
    """How many times dev perplexity is measured. The best weights are kept."""
    dev_sequences: PositiveInt = 2000
    """How many sequences it is measured on."""
    patience: PositiveInt | None = 2
    """Stop after this many evaluations in a row with no new best; null for never. Set it to
    null to compare a run with a control."""


class RuntimeSettings(Settings):
    device: Annotated[str, Field(pattern=r"^(auto|cpu|cuda(:\d+)?)$")] = "auto"
    """`cpu`, `cuda`, `cuda:N`, or `auto` for a GPU if there is one."""
    workers: PositiveInt | None = None
    """Parsing processes; null for one a core."""
    scheduler: Text | None = None
    """A Dask scheduler's address, to parse on a cluster."""
    parse_gigabytes: Annotated[float, Field(ge=0)] = 5.0
    """How much of the stored parses is kept after a run."""
    gpus: PositiveInt = 1
    """Training processes on each node."""
    nodes: PositiveInt = 1
    """Machines that train together."""
    rendezvous: Annotated[str, Field(pattern=r"^\S+:\d+$")] | None = None
    """The first node's `HOST:PORT`."""
    micro_batch_size: PositiveInt | None = None
    """Take each batch in parts of this size, to save memory."""
    compile: bool = False
    """Use `torch.compile`. Only the input-feeding decoder does."""
    checkpoint_seconds: NonNegativeFloat = 120.0
    """Time between checkpoints."""

    @model_validator(mode="after")
    def _ranks_can_start(self) -> Self:
        if self.nodes > 1 and not self.rendezvous:
            raise ValueError("several nodes need rendezvous, the first node's HOST:PORT")
        if ":" in self.device and self.gpus * self.nodes > 1:
            raise ValueError("with several GPUs, choose them by CUDA_VISIBLE_DEVICES, not cuda:N")
        return self
