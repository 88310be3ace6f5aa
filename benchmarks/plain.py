"""HAQAE as one would first write it in PyTorch: padded batches, a step at a time, full logits.

It borrows a model's weights and none of its code, so it is also the tests' reference.
"""

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from eventlm.models.haqae import Haqae
from eventlm.nn.attention import Attention
from eventlm.vocabulary import SEPARATOR_ID


def plain_loss(model: Haqae, sequences: list[Tensor]) -> Tensor:
    """The mean loss of token sequences of any lengths."""
    latents, penalty = _encode(model, sequences)
    tokens = sum(map(len, sequences))
    return _decode(model, latents, sequences).sum() / tokens + penalty / len(sequences)


@torch.no_grad()
def plain_cloze_scores(model: Haqae, seed: Tensor, candidates: list[Tensor]) -> Tensor:
    """Each candidate's log-probability, with the seed (and its separator) read anew for each."""
    seeds = [seed] * len(candidates)
    whole = [torch.cat([seed, candidate]) for candidate in candidates]
    return -_decode(model, _encode(model, seeds)[0], whole)[:, len(seed) :].sum(dim=1)


def _attend(
    attention: Attention, query: Tensor, memory: Tensor, mask: Tensor | None, frozen: bool = False
) -> Tensor:
    weights = attention.bilinear.weight, attention.combine.weight, attention.combine.bias
    bilinear, combine, bias = (weight.detach() if frozen else weight for weight in weights)
    scores = torch.einsum("bsw,bw->bs", memory, query @ bilinear.T) / memory.shape[2] ** 0.5
    if mask is not None:
        scores = scores.masked_fill(~mask, -torch.inf)
    context = torch.einsum("bs,bsw->bw", scores.softmax(dim=1), memory)
    return functional.linear(torch.cat([context, query], dim=1), combine, bias).tanh()


def _encode(model: Haqae, sequences: list[Tensor]) -> tuple[Tensor, Tensor]:
    settings, lengths = model.settings, torch.tensor([len(each) for each in sequences])
    embedded = model.encoder_embedding(pad_sequence(sequences, batch_first=True))
    packed = pack_padded_sequence(embedded, lengths, batch_first=True, enforce_sorted=False)
    memory, _ = pad_packed_sequence(torch.nn.GRU.forward(model.encoder, packed)[0], True)
    mask = (torch.arange(memory.shape[1]) < lengths[:, None]).to(memory.device)
    query, parent = memory.sum(dim=1) / mask.sum(dim=1, keepdim=True), None
    latents, penalty = [], memory.new_zeros(())
    for attention, codebook in zip(model.attentions, model.codebooks.embeddings, strict=True):
        encoding = _attend(attention, query, memory, mask)
        code = codebook[torch.cdist(encoding, codebook).argmin(dim=1)]
        penalty = penalty + (encoding.detach() - code).square().sum()
        penalty = penalty + settings.commitment * (encoding - code.detach()).square().sum()
        if parent is not None:
            landing = _attend(attention, parent, memory.detach(), mask, frozen=True)
            penalty = penalty + settings.parent_weight * (landing - code.detach()).square().sum()
        query, parent = encoding + (code - encoding).detach(), code
        latents.append(query)
    return torch.stack(latents, dim=1), settings.quantisation_weight * penalty / settings.latents


def _decode(model: Haqae, latents: Tensor, sequences: list[Tensor]) -> Tensor:
    """(batch, time): each token's cost, and zero for padding."""
    decoder, targets = model.decoder, pad_sequence(sequences, True, padding_value=-100)
    hidden = decoder.root_to_hidden(latents[:, 0]).tanh()[None]
    attended = latents.new_zeros(len(latents), decoder.feature_size)
    previous, logits = torch.full_like(targets[:, 0], SEPARATOR_ID), []
    for target in targets.T:
        inputs = torch.cat([model.embedding(previous), attended], dim=1)[:, None]
        _, hidden = torch.nn.GRU.forward(decoder.gru, inputs, hidden)
        attended = _attend(decoder.attention, hidden[0], latents, None)
        logits.append(functional.linear(attended, model.output.weight, model.output.bias))
        previous = target.clamp(min=0)
    flat = torch.stack(logits, dim=1).flatten(0, 1)
    return functional.cross_entropy(flat, targets.flatten(), reduction="none").view_as(targets)
