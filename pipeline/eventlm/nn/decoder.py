"""The autoencoders' decoder: a GRU that attends over the latents (Weber et al., section 3.1)."""

import torch
from torch import Tensor, nn

from eventlm.nn.attention import Attention
from eventlm.nn.kernels.products import linear
from eventlm.nn.layers import Gru, State


class LatentDecoder(nn.Module):
    def __init__(
        self,
        embedding_size: int,
        hidden_size: int,
        latent_size: int,
        feature_size: int,
        input_feeding: bool,
    ) -> None:
        super().__init__()
        self.feature_size = feature_size
        self.input_feeding = input_feeding
        input_size = embedding_size + (feature_size if input_feeding else 0)
        self.root_to_hidden = nn.Linear(latent_size, hidden_size)
        self.gru = Gru(input_size, hidden_size)
        self.attention = Attention(hidden_size, latent_size, feature_size)
        self.step = self._step

    def compile_step(self) -> None:
        """Fuse the input-feeding loop's small operations, which a GPU launches one by one."""
        self.step = torch.compile(self._step, dynamic=True)

    def initial_state(self, latents: Tensor) -> State:
        """latents: (batch, M, latent_size). The root, z_0, sets the first hidden state."""
        hidden = self.root_to_hidden(latents[:, 0]).tanh()
        return hidden, hidden.new_zeros(len(hidden), self.feature_size), latents

    def forward(self, state: State, embedded: Tensor) -> tuple[Tensor, State]:
        hidden, attended, latents = state
        if not self.input_feeding:
            outputs, hidden = self.gru(embedded, hidden[None].contiguous())
            return self.attention(outputs, latents), (hidden[0], attended, latents)
        features = []
        for word in embedded.unbind(dim=1):
            state = self.step(state, word)
            features.append(state[1])
        return torch.stack(features, dim=1), state

    def _step(self, state: State, word: Tensor) -> State:
        """Input feeding (Luong et al. 2015): the GRU reads the last attention beside the word."""
        hidden, attended, latents = state
        # The gates are written out because `torch.compile` cannot trace CUDA's fused GRU cell.
        from_input, from_state, input_bias, state_bias = self.gru.parameters()
        inputs = torch.cat([word, attended], dim=1)
        reset_i, update_i, new_i = linear(inputs, from_input, input_bias).chunk(3, dim=1)
        reset_h, update_h, new_h = linear(hidden, from_state, state_bias).chunk(3, dim=1)
        new = (new_i + (reset_i + reset_h).sigmoid() * new_h).tanh()
        hidden = new + (update_i + update_h).sigmoid() * (hidden - new)
        return hidden, self.attention(hidden[:, None], latents)[:, 0], latents
