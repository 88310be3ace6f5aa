"""The corpus's words: their lemmas, the sentences that have each, and each document's names."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.feather as feather
from scipy import sparse

from eventlm.lexicon.derivations import verb_of
from eventlm.lexicon.inflections import Category, is_listed, listed_lemma
from eventlm.scripts.index import store

NOT_IN_A_WORD = r"[^\pL\pN]+"


class WordCounts:
    def __init__(self) -> None:
        self.verbs, self.nouns = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        self.names = Counter[tuple[int, str]]()

    def add(self, events: pd.DataFrame, participants: pd.DataFrame) -> None:
        verbal = events[~events.is_noun]
        self.verbs.update(zip(verbal.form, verbal.verb, strict=True))
        self.nouns.update(zip(participants.word, participants.lemma, strict=True))
        named = participants[participants.name.str.fullmatch(r"\D+")]  # not "Employee #1"
        self.names.update(zip(named.document, named.name, strict=True))


def write_words(folder: Path, counts: WordCounts, documents: int) -> None:
    codes: dict[str, int] = {}
    sentences = _sentence_words(store.mapped_table(folder / "sentences.arrow")["text"], codes)
    words = sorted({*codes, *(word for pair in (*counts.verbs, *counts.nouns) for word in pair)})
    table = pd.DataFrame(index=pd.Index(words, name="word"))
    counted: dict[Category, Counter] = {"verb": counts.verbs, "noun": counts.nouns}
    for category, forms in counted.items():
        # The commonest lemma of a word is the last to be given.
        ranked = dict(sorted(forms, key=lambda pair: (forms[pair], pair)))
        uses = Counter[str]()
        for (form, _), count in forms.items():
            uses[form] += count
        table[category] = [ranked.get(word) or listed_lemma(word, category) for word in words]
        table[f"{category}_uses"] = [uses[word] for word in words]
    is_verb = (table.verb_uses > table.noun_uses) | (
        (table.verb_uses == table.noun_uses) & (table.noun == table.index)
    )
    terms = table.verb.where(is_verb, [verb_of(noun, is_listed) or noun for noun in table.noun])
    table["term"] = pd.factorize(terms)[0]
    own_terms = table.term.to_numpy()[table.index.get_indexer(list(codes))]
    shape = len(codes), len(table)
    merging = sparse.csr_array((np.ones(len(codes), bool), (range(len(codes)), own_terms)), shape)
    sparse.save_npz(folder / store.TERMS, (sentences @ merging).tocsc(), compressed=False)
    feather.write_feather(table.reset_index(), folder / "words.arrow", compression="uncompressed")
    sparse.save_npz(folder / store.NAMES, _names(counts.names, documents), compressed=False)


def _sentence_words(texts: pa.ChunkedArray, codes: dict[str, int]) -> sparse.csr_array:
    """(sentences, words). It gives each word its number in `codes`."""
    columns, sizes = [np.empty(0, np.int32)], [np.zeros(1, np.int32)]
    for chunk in texts.chunks:
        words = pc.split_pattern_regex(pc.utf8_lower(chunk), NOT_IN_A_WORD)
        coded = words.flatten().dictionary_encode()
        known = [codes.setdefault(word, len(codes)) for word in coded.dictionary.to_pylist()]
        columns.append(np.array(known, np.int32)[coded.indices.to_numpy()])
        sizes.append(pc.list_value_length(words).to_numpy())
    indices, ends = np.concatenate(columns), np.concatenate(sizes).cumsum(dtype=np.int32)
    return sparse.csr_array((np.ones(len(indices), bool), indices, ends), (len(texts), len(codes)))


def _names(counts: Counter[tuple[int, str]], documents: int) -> sparse.csr_array:
    """TF-IDF, in which a name that is used once counts for nothing."""
    keys = sorted(counts)
    places = np.array([document for document, _ in keys], int)
    names, columns = np.unique([name for _, name in keys], return_inverse=True)
    weights = (
        np.log([counts[key] for key in keys]) * np.log(documents / np.bincount(columns))[columns]
    )
    # The 1 keeps a row short when its names are few, and so not what its document is about.
    lengths = np.sqrt(1 + np.bincount(places, weights**2, documents))
    matrix = sparse.csr_array(
        (weights / lengths[places], (places, columns)), (documents, len(names))
    )
    matrix.eliminate_zeros()
    return matrix
