"""Constrained decoding and latent inspection."""
