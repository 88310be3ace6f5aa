"""RNNLM: a GRU language model over event tokens (Weber et al. 2018, section 4.3)."""

from pydantic import PositiveInt
from torch import Tensor, nn

from eventlm.models.base.word_model import State, WordModel, WordModelSettings
from eventlm.models.registry import model
from eventlm.nn.kernels.products import Linear
from eventlm.nn.layers import Gru
from eventlm.vocabulary import Vocabulary


class RnnlmSettings(WordModelSettings):
    layers: PositiveInt = 1
    """GRU layers."""


@model("rnnlm", RnnlmSettings)
class Rnnlm(WordModel):
    def __init__(
        self, settings: RnnlmSettings, vocabulary: Vocabulary, extra_input: int = 0
    ) -> None:
        super().__init__(settings, vocabulary)
        input_size, hidden_size = settings.embedding_size + extra_input, settings.hidden_size
        self.gru = Gru(input_size, hidden_size, settings.layers)
        self.to_features = (
            Linear(hidden_size, self.feature_size) if settings.tie_embeddings else nn.Identity()
        )
        for weight in (*self.gru.parameters(), self.output.weight):
            if weight.dim() > 1:
                nn.init.uniform_(weight, -0.1, 0.1)
            else:
                nn.init.zeros_(weight)

    def initial_state(self, source: Tensor) -> State:
        shape = len(source), self.gru.num_layers, self.gru.hidden_size
        return (self.embedding.weight.new_zeros(shape),)

    def embed(self, inputs: Tensor, slot: int) -> Tensor:
        return self.embedding(inputs)

    def run(self, state: State, inputs: Tensor, slot: int = 0) -> tuple[Tensor, State]:
        embedded = self.dropout(self.embed(inputs, slot))
        outputs, hidden = self.gru(embedded, state[0].transpose(0, 1).contiguous())
        return self.to_features(outputs), (hidden.transpose(0, 1),)
