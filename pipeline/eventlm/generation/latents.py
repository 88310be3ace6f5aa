"""Looking into a quantised autoencoder's codes (Weber et al. 2018, section 5.5)."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from eventlm.errors import UserError
from eventlm.events import Event
from eventlm.generation.search import Searcher, best
from eventlm.models.base.event_model import EventModel
from eventlm.models.base.quantised import QuantisedAutoencoder
from eventlm.prepare.sequences import StoredSequence, read_sequences
from eventlm.scoring import for_each_sequence


def quantised(model: EventModel) -> QuantisedAutoencoder:
    if not isinstance(model, QuantisedAutoencoder):
        raise UserError("This model has no discrete latents. Use a haqae or nohier model.")
    return model


def codes_of(model: QuantisedAutoencoder, events: Sequence[Event]) -> list[int]:
    return for_each_sequence(model, [events], model.codes)[0].tolist()


def check_code(model: QuantisedAutoencoder, latent: int, code: int = 0) -> None:
    latents, codes = model.settings.latents, model.settings.codes
    if not (0 <= latent < latents and 0 <= code < codes):
        raise UserError(f"This model has latents 0 to {latents - 1} and codes 0 to {codes - 1}.")


@torch.inference_mode()
def decode(searcher: Searcher, codes: Sequence[int], events: int, beam: int) -> list[Event]:
    """The likeliest sequence under these codes alone."""
    model = quantised(searcher.model)
    if len(codes) != model.settings.latents:
        raise UserError(f"This model takes {model.settings.latents} codes, not {len(codes)}.")
    for latent, code in enumerate(codes):
        check_code(model, latent, code)
    return searcher.search(model.start_decoding_codes(codes), events, best(beam))[0].events


def sharing_code(
    model: QuantisedAutoencoder, table: Path, latent: int, code: int
) -> Iterator[StoredSequence]:
    """The table's sequences that take this code, found as they are asked for."""
    for chunk in read_sequences(table):
        codes = for_each_sequence(model, [sequence.events for sequence in chunk], model.codes)
        yield from (chunk[row] for row in (codes[:, latent] == code).nonzero()[0])
