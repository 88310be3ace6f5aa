"""The tables of ingestion, recovered from a scripts folder of format 2 that has none beside it."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from eventlm.extraction.mentions import MENTIONS, SENTENCES
from eventlm.tables import write_table

_TENSES = np.array([None, "past_perfect", "past", "present_perfect", "present"], object)
_NOWHERE = 2**16 - 1
_AGENT, _PATIENT, _OBLIQUE = range(3)


def _fields(*shape: int, **names_by_type: str) -> list[tuple]:
    return [(n, f"<{kind}", shape) for kind, names in names_by_type.items() for n in names.split()]


_EVENT = _fields(
    i4="passage sentence verb form particle preposition type",
    u2="start end precedes follows year",
    u1="tense",
    b1="is_step is_first is_passive is_alleged is_planned is_noun",
) + _fields(
    3,
    i4="written lemma noun name entity",
    u2="word_start word_end phrase_start phrase_end",
    u1="animacy",
)


def write_tables(folder: Path, mentions: Path, sentences: Path, documents: Path) -> None:
    events = np.fromfile(folder / "events.bin", _EVENT)
    passages = np.fromfile(
        folder / "passages.bin", _fields(i8="start end", i4="document", f4="steadiness")
    )
    lines, stored = (
        np.fromfile(folder / "sentences.bin", _fields(i8="key start end")),
        (folder / "text.bin").read_bytes(),
    )
    texts = [stored[start:end].decode() for _, start, end in lines.tolist()]
    words = np.array([None, *pq.read_table(folder / "words.parquet")["word"].to_pylist()[1:]])
    named = pq.read_table(folder / "documents.parquet")
    write_table(documents, named.add_column(1, "document_number", pa.array(range(len(named)))))

    # An event of that format has three slots, and a mention has a subject and one object.
    events, is_oblique = np.repeat(events, 2), np.tile([False, True], len(events))
    is_passive, every = events["is_passive"], np.arange(len(events))
    number, is_told = passages["document"][events["passage"]], events["sentence"] >= 0
    columns = {
        "document": named["document"].take(number),
        "document_number": number,
        "sentence": np.append(lines["key"] % 2**32, 0)[events["sentence"]],
        "position": np.cumsum(events["is_first"] & ~is_oblique),
        **{
            name: words[events[old]]
            for name, old in (("verb", "form"), ("lemma", "verb"), ("particle", "particle"))
        },
        "preposition": np.where(
            is_oblique, words[events["preposition"]], np.array([None, "by"])[is_passive.astype(int)]
        ),
        "status": np.where(events["is_planned"], "unrealised", "asserted"),
        "source": np.where(events["is_noun"], "noun", "text"),
        "tense": _TENSES[events["tense"]],
        "passive": is_passive,
        "alleged": events["is_alleged"],
        **{f"verb_{end}": _offsets(events[end]) for end in ("start", "end")},
        **{link: _offsets(events[link]) for link in ("precedes", "follows")},
    }
    subject = np.where(is_passive, _PATIENT, _AGENT)
    for side, slots in (
        ("subject", subject),
        ("object", np.where(is_oblique, _OBLIQUE, 1 - subject)),
    ):
        own = {name: events[name][every, slots] for name, _, shape in _EVENT if shape}
        spans = zip(events["sentence"], own["phrase_start"], own["phrase_end"], strict=True)
        columns |= {
            side: words[own["written"]],
            f"{side}_lemma": words[own["lemma"]],
            f"{side}_noun": words[own["noun"]],
            f"{side}_head_lemma": words[np.where(own["name"], own["name"], own["noun"])],
            f"{side}_kind": np.where(own["noun"] == own["lemma"], "noun", "pronoun"),
            f"{side}_entity": own["entity"],
            f"{side}_phrase": [texts[n][start:end] if n >= 0 else None for n, start, end in spans],
            **{f"{side}_{end}": _offsets(own[f"word_{end}"]) for end in ("start", "end")},
        }
    is_speech = ~events["is_step"] & (own["lemma"] == 0)
    columns["object_kind"] = np.where(is_speech, "clause", columns["object_kind"])
    write_table(mentions, _table(columns, MENTIONS, len(events)))
    used, firsts = np.unique(events["sentence"][is_told], return_index=True)
    columns = {
        name: pa.array(columns[name]).filter(is_told).take(firsts) for name in SENTENCES.names[:3]
    }
    write_table(
        sentences, _table(columns | {"text": [texts[n] for n in used]}, SENTENCES, len(used))
    )


def _offsets(values: np.ndarray) -> pa.Array:
    return pa.array(values, mask=values == _NOWHERE)


def _table(columns: dict, schema: pa.Schema, rows: int) -> pa.Table:
    return pa.table(
        [columns.get(name, pa.nulls(rows)) for name in schema.names], schema.names
    ).cast(schema)
