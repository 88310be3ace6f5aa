"""Vector quantisation (van den Oord et al. 2017), with restarts for codes that fall out of use."""

import torch
from torch import Tensor, nn

RESTART_SHARE = 8  # one row in this many may found a new code at each step


class Codebooks(nn.Module):
    last_used: Tensor

    def __init__(self, latents: int, codes: int, latent_size: int) -> None:
        super().__init__()
        embeddings = torch.empty(latents, codes, latent_size)
        for codebook in embeddings:
            nn.init.xavier_uniform_(codebook)
        self.embeddings = nn.Parameter(embeddings)
        self.register_buffer("last_used", torch.zeros(embeddings.shape[:2], dtype=torch.long))

    @torch.no_grad()
    def nearest(self, latent: int, encodings: Tensor) -> Tensor:
        """argmin_j ||f - e_j||: (batch, latent_size) -> (batch,)."""
        codebook = self.embeddings[latent]
        with torch.autocast(encodings.device.type, enabled=False):  # bf16 cannot rank near codes
            return (codebook.square().sum(dim=1) - 2 * encodings @ codebook.T).argmin(dim=1)

    def lookup(self, codes: Tensor) -> Tensor:
        """(batch, M) -> (batch, M, latent_size)."""
        latents, size, _ = self.embeddings.shape
        starts = torch.arange(latents, device=codes.device) * size
        return nn.functional.embedding(codes + starts, self.embeddings.flatten(0, 1))

    @torch.no_grad()
    def restart_idle(self, step: int, patience: int, codes: Tensor, encodings: Tensor) -> None:
        """Move codes unused for `patience` steps onto encodings from this batch."""
        self.last_used.scatter_(1, codes.T, step)
        is_idle = step - self.last_used >= patience
        donor = is_idle.cumsum(dim=1) - 1  # the k-th idle code takes the batch's k-th row
        restarts = is_idle & (donor < -(-len(codes) // RESTART_SHARE))
        index = (donor * restarts)[..., None].expand_as(self.embeddings)
        fresh = encodings.transpose(0, 1).gather(1, index)
        self.embeddings.copy_(torch.where(restarts[..., None], fresh, self.embeddings))
        self.last_used.masked_fill_(restarts, step)
