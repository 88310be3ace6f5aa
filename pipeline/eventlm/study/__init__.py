"""Grids of DVC experiments."""
