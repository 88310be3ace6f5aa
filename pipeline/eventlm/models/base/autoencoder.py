"""What the VAE, NOHIER and HAQAE share: a bidirectional GRU encoder and the attending decoder."""

from abc import abstractmethod

from pydantic import PositiveInt
from torch import Tensor, nn

from eventlm.models.base.word_model import State, WordModel, WordModelSettings
from eventlm.nn.decoder import LatentDecoder
from eventlm.nn.layers import Gru
from eventlm.nn.noise import uniform_like
from eventlm.settings import Rate
from eventlm.vocabulary import SEPARATOR_ID, UNKNOWN_ID, Vocabulary


class AutoencoderSettings(WordModelSettings):
    hidden_size: PositiveInt = 128
    dropout: Rate = 0.1
    latent_size: PositiveInt = 256
    """The size of one latent vector."""
    input_feeding: bool = False
    """Feed the attention's output back into the decoder, which is slower."""
    word_dropout: Rate = 0.0
    """The share of the decoder's input words replaced by `<unk>`."""


class Autoencoder(WordModel):
    family = "autoencoder"
    settings: AutoencoderSettings

    def __init__(self, settings: AutoencoderSettings, vocabulary: Vocabulary) -> None:
        super().__init__(settings, vocabulary)
        self.encoder_embedding = self.embedding if settings.tie_embeddings else self.new_embedding()
        self.encoder = Gru(settings.embedding_size, settings.hidden_size, bidirectional=True)
        self.memory_size = 2 * settings.hidden_size
        self.decoder = LatentDecoder(
            settings.embedding_size,
            settings.hidden_size,
            settings.latent_size,
            self.feature_size,
            settings.input_feeding,
        )

    @abstractmethod
    def latents(self, source: Tensor) -> Tensor:
        """(batch, M, latent_size): the posterior's single best value."""

    def compile_loops(self) -> bool:
        if self.settings.input_feeding:
            self.decoder.compile_step()
        return self.settings.input_feeding

    def word_embeddings(self) -> list[nn.Embedding]:
        return [self.embedding, self.encoder_embedding]

    def encode(self, source: Tensor) -> Tensor:
        """h_x: (batch, time) -> (batch, time, memory_size)."""
        return self.encoder(self.dropout(self.encoder_embedding(source)))[0]

    def initial_state(self, source: Tensor) -> State:
        return self.decoder.initial_state(self.latents(source))

    def run(self, state: State, inputs: Tensor, slot: int = 0) -> tuple[Tensor, State]:
        if self.training and self.settings.word_dropout:  # makes the decoder lean on the latents
            is_dropped = uniform_like(inputs) < self.settings.word_dropout
            inputs = inputs.masked_fill(is_dropped & (inputs != SEPARATOR_ID), UNKNOWN_ID)
        return self.decoder(state, self.dropout(self.embedding(inputs)))
