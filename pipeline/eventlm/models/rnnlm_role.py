"""RNNLM+Role: the RNNLM, told the role of each token that it reads (Pichotta and Mooney 2016)."""

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from eventlm.events import PERIOD
from eventlm.models.registry import model
from eventlm.models.rnnlm import Rnnlm, RnnlmSettings
from eventlm.vocabulary import Vocabulary


class RoleSettings(RnnlmSettings):
    role_size: PositiveInt = 32
    """The size of a role's embedding."""


@model("rnnlm_role", RoleSettings)
class RnnlmRole(Rnnlm):
    def __init__(self, settings: RoleSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary, extra_input=settings.role_size)
        self.roles = nn.Embedding(PERIOD, settings.role_size)
        nn.init.uniform_(self.roles.weight, -0.1, 0.1)

    def embed(self, inputs: Tensor, slot: int) -> Tensor:
        # An input is the token before the one that it predicts.
        roles = (torch.arange(inputs.shape[1], device=inputs.device) + slot - 1) % PERIOD
        markers = self.roles(roles).expand(len(inputs), -1, -1)
        return torch.cat([self.embedding(inputs), markers], dim=-1)
