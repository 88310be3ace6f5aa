"""Perplexity, Inverse Narrative Cloze, baselines and schema analyses."""
