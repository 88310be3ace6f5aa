"""The autoencoders' decoder: a GRU that attends over the latents (Weber et al., section 3.1)."""

from functools import partial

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
        self.step = _step

    def compile_step(self) -> None:
        """Fuse the input-feeding loop's small operations, which a GPU launches one by one."""
        self.step = torch.compile(_step, dynamic=True)

    def initial_state(self, latents: Tensor) -> State:
        """latents: (batch, M, latent_size). The root, z_0, sets the first hidden state."""
        hidden = self.root_to_hidden(latents[:, 0]).tanh()
        return hidden, hidden.new_zeros(len(hidden), self.feature_size), latents

    def forward(self, state: State, embedded: Tensor) -> tuple[Tensor, State]:
        hidden, attended, latents = state
        if self.input_feeding:
            return self._feed_attention_back(hidden, attended, latents, embedded)
        outputs, hidden = self.gru(embedded, hidden[None].contiguous())
        return self.attention(outputs, latents), (hidden[0], attended, latents)

    def _feed_attention_back(
        self, hidden: Tensor, attended: Tensor, latents: Tensor, embedded: Tensor
    ) -> tuple[Tensor, State]:
        """The same GRU and attention, with all that does not depend on the step done once."""
        attention = self.attention
        from_input, from_state, input_bias, state_bias = self.gru.parameters()
        from_word, from_attended = from_input.split([embedded.shape[-1], self.feature_size], 1)
        from_context, from_hidden = attention.combine.weight.split(
            [latents.shape[-1], hidden.shape[-1]], 1
        )
        word_gates = linear(embedded.transpose(0, 1), from_word, input_bias)
        keys = latents @ attention.bilinear.weight * attention.scale
        values = linear(latents, from_context, attention.combine.bias)
        fed, recurrent, queried = (
            partial(linear, weight=weight.contiguous())
            for weight in (from_attended, from_state, from_hidden)
        )
        features = []
        for gates in word_gates:
            hidden, context = self.step(
                gates, fed(attended), recurrent(hidden), state_bias, hidden, keys, values
            )
            attended = (context + queried(hidden)).tanh()
            features.append(attended)
        return torch.stack(features, dim=1), (hidden, attended, latents)


def _step(
    from_word: Tensor,
    from_attended: Tensor,
    from_hidden: Tensor,
    hidden_bias: Tensor,
    hidden: Tensor,
    keys: Tensor,
    values: Tensor,
) -> tuple[Tensor, Tensor]:
    """What lies between a step's matrix products: the GRU's gates, then attention."""
    reset_i, update_i, new_i = (from_word + from_attended).chunk(3, dim=1)
    reset_h, update_h, new_h = (from_hidden + hidden_bias).chunk(3, dim=1)
    new = torch.addcmul(new_i, (reset_i + reset_h).sigmoid(), new_h).tanh()
    hidden = torch.addcmul(new, (update_i + update_h).sigmoid(), hidden - new)
    shares = (keys * hidden[:, None]).sum(dim=2, keepdim=True).softmax(dim=1)
    return hidden, (shares * values).sum(dim=1)
