"""Grids of DVC experiments, their statistics and the report."""
