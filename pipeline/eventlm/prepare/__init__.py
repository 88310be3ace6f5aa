"""Splits, sequences, vocabulary, perturbations and cloze items."""
