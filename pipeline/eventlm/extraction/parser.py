"""The spaCy pipeline. Stored parses are keyed by this file's code, so it holds no rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from threadpoolctl import ThreadpoolController

from eventlm.errors import UserError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

UNUSED_COMPONENTS = ["ner", "lemmatizer", "attribute_ruler", "senter"]
BATCH_CHARACTERS = 10_000  # so that memory does not depend on how long documents are
# spaCy cuts "gonna", "gotta" and "cant" in two by itself, and these it leaves whole.
_RUN_TOGETHER = {
    "wan na": "want to",
    "haf ta": "have to",
    "try na": "trying to",
    "ough ta": "ought to",
    "fin na": "going to",
    **{f"{modal} a": f"{modal} have" for modal in ("should", "could", "would", "might", "must")},
}


class Parse(NamedTuple):
    """A text's tokens, column by column."""

    written: list[str]
    starts: list[int]  # in characters
    tags: list[str]
    deps: list[str]
    heads: list[int]  # each head's offset from its token; 0 for a root
    sentences: list[int]  # the token at which each starts


class Pipeline:
    """Loads spaCy lazily, so a corpus whose parses are all stored never pays for loading it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.new_strings = 0  # spaCy keeps every word that it meets

    def parse(self, texts: Sequence[tuple[str, bool]]) -> Iterator[Parse]:
        """A parse for each (text, is one sentence) pair."""
        batch, size = [], 0
        for number, (text, is_one_sentence) in enumerate(texts, 1):
            batch.append(doc := self.nlp.make_doc(text))
            if is_one_sentence:
                for token in doc:
                    token.is_sent_start = token.i == 0
            if (size := size + len(text)) >= BATCH_CHARACTERS or number == len(texts):
                yield from self._parsed(batch)
                batch, size = [], 0

    def _parsed(self, docs: list[Doc]) -> list[Parse]:
        with self._threads.limit(limits=1):  # cores are shared out as workers, not as threads
            parses = [_columns(doc) for doc in self.nlp.pipe(docs, batch_size=len(docs))]
        self.new_strings = len(self.nlp.vocab.strings) - self._own_strings
        return parses

    @cached_property
    def nlp(self) -> Language:
        import spacy
        from thinc.api import Model, NumpyOps

        try:
            nlp = spacy.load(self.folder, exclude=UNUSED_COMPONENTS)
        except (OSError, ValueError) as error:
            raise UserError(
                f"The spaCy pipeline in {self.folder} does not load: {error}"
            ) from error
        if not {"nsubj", "dobj", "pobj"} <= set(nlp.pipe_labels.get("parser", ())):
            raise UserError(
                f"The spaCy pipeline in {self.folder} has no parser with the labels of the English "
                "pipelines (nsubj, dobj, pobj). Name another, such as en_core_web_sm."
            )
        # Half of parsing is matrix products, which NumPy's BLAS does faster than spaCy's default.
        blas = NumpyOps(use_blis=False)
        for _, component in nlp.pipeline:
            if isinstance(network := getattr(component, "model", None), Model):
                for layer in network.walk():
                    if type(layer.ops) is NumpyOps:
                        layer.ops = blas
        for informal, standard in _RUN_TOGETHER.items():
            for spelt in (informal, informal.capitalize()):
                parts = zip(spelt.split(), standard.split(), strict=True)
                nlp.tokenizer.add_special_case(  # type: ignore[union-attr]
                    spelt.replace(" ", ""), [{"ORTH": part, "NORM": norm} for part, norm in parts]
                )
        self._threads, self._own_strings = ThreadpoolController(), len(nlp.vocab.strings)
        return nlp


def _columns(doc: Doc) -> Parse:
    rows = doc.to_array(["ORTH", "TAG", "DEP", "IDX", "HEAD", "SENT_START"]).reshape(-1, 6)
    strings = {key: doc.vocab.strings[key] for key in set(rows[:, :3].ravel().tolist())}  # type: ignore[call-overload]
    written, tags, deps = ([strings[key] for key in column] for column in rows[:, :3].T.tolist())
    starts, heads, opens = rows[:, 3:].astype("int64").T
    sentences = [0, *((opens[1:] == 1).nonzero()[0] + 1).tolist()]
    return Parse(written, starts.tolist(), tags, deps, heads.tolist(), sentences)
