"""Readers: documents, OpenIE output and ready-made event sequences."""
