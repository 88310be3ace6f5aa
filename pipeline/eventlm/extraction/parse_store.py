"""Parses kept from run to run, so that only new text pays for spaCy."""

import hashlib
import json
import zlib
from importlib.metadata import version
from pathlib import Path

from eventlm.extraction.parser import Parse, Pipeline
from eventlm.extraction.result_store import ResultStore
from eventlm.files import fingerprint
from eventlm.provenance import code_fingerprint

FILE = "parses.sqlite"


def key_of(text: str, is_one_sentence: bool) -> bytes:
    return hashlib.blake2b(f"{is_one_sentence:d}{text}".encode(), digest_size=16).digest()


def packed(parses: dict[str, Parse]) -> bytes:
    return zlib.compress(json.dumps(parses, separators=(",", ":")).encode(), 1)


def unpacked(entry: bytes | None) -> dict[str, Parse]:
    stored = json.loads(zlib.decompress(entry)) if entry else {}
    return {name: Parse(*columns) for name, columns in stored.items()}


class ParseStore(ResultStore):
    def __init__(self, folder: Path, parser: Path, corpus: str = "") -> None:
        made_by = fingerprint(parser, version("spacy"), code_fingerprint(Pipeline))
        super().__init__(folder / FILE, made_by, corpus)
