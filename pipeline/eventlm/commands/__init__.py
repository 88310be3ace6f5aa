"""The commands of `eventlm`. Each imports PyTorch or spaCy only when it runs."""
