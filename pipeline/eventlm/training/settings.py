"""What shapes a training run, and what only decides where and how fast it goes."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveInt, model_validator

from eventlm.settings import Settings, Text


class TrainSettings(Settings):
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0
    max_sequences: PositiveInt | None = None
    steps: PositiveInt | None = None
    equal_steps: bool = True
    originals_only: bool = False
    schedule: Literal["linear", "constant"] = "linear"
    precision: Literal["fp32", "bf16"] = "fp32"
    evaluations: PositiveInt = 6
    dev_sequences: PositiveInt = 2000
    patience: PositiveInt | None = 2


class RuntimeSettings(Settings):
    device: Annotated[str, Field(pattern=r"^(auto|cpu|cuda(:\d+)?)$")] = "auto"
    workers: PositiveInt | None = None
    scheduler: Text | None = None
    parse_gigabytes: Annotated[float, Field(ge=0)] = 5.0
    gpus: PositiveInt = 1
    nodes: PositiveInt = 1
    rendezvous: Annotated[str, Field(pattern=r"^\S+:\d+$")] | None = None
    micro_batch_size: PositiveInt | None = None
    compile: bool = False
    checkpoint_seconds: NonNegativeFloat = 120.0

    @model_validator(mode="after")
    def _ranks_can_start(self) -> Self:
        if self.nodes > 1 and not self.rendezvous:
            raise ValueError("several nodes need rendezvous, the first node's HOST:PORT")
        if ":" in self.device and self.gpus * self.nodes > 1:
            raise ValueError("with several GPUs, choose them by CUDA_VISIBLE_DEVICES, not cuda:N")
        return self
