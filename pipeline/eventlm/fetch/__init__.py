"""Verified downloads, cached per user."""
