"""From mentions to events: the papers' filters, each with its reason. All of it columnar."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from eventlm.errors import UserError
from eventlm.events import NULL, PREPOSITIONS
from eventlm.extraction.mentions import ADDRESSEE, MENTIONS, ROLES
from eventlm.lexicon.verbs import AUXILIARIES
from eventlm.prepare.chunks import changes, whole_documents
from eventlm.prepare.form import EventForm
from eventlm.tables import EVENTS, table_writer

CHUNK_MENTIONS = 100_000
_BARE_VERBS = "done say go went gone get got told".split()
_PRONOUNS, _NARRATORS = ["it", "them"], ["i", "we", "you"]
_UNREAD = tuple("_phrase _start _end _head _noun passive tense precedes follows alleged".split())


def write_events(
    mentions: Path, events: Path, ingested: dict[str, Any], form: EventForm
) -> dict[str, Any]:
    """Write the events table. Return what `ingest` counted, with what the filters dropped."""
    dropped: Counter[str] = Counter()
    written = EventForm(
        referents=False, keep_narrators=form.keep_narrators, keep_noun_events=form.keep_noun_events
    )
    with table_writer(events, EVENTS) as writer:
        for chunk in filtered(mentions, written, dropped):
            writer.write_table(chunk.select(EVENTS.names).cast(EVENTS))
        counted = with_drops(ingested, dropped)
        if not counted["events"]["kept"]:
            detail = ", ".join(f"{count} as {reason}" for reason, count in dropped.items())
            raise UserError(
                f"The corpus gave no events: the filters dropped every mention ({detail}). Check "
                "that it is English prose, and corpus.format and corpus.text_column. "
                "`eventlm extract --all CORPUS` shows what is found."
            )
    return counted


def with_drops(ingested: dict[str, Any], dropped: Counter[str]) -> dict[str, Any]:
    mentions = ingested["mentions"]
    return {
        **{key: value for key, value in ingested.items() if key != "mentions"},
        "events": {
            "extracted": mentions["extracted"],
            "kept": mentions["kept"] - dropped.total(),
            "dropped": dict(sorted((dropped + Counter(mentions["dropped"])).items())),
        },
    }


def filtered(mentions: Path, form: EventForm, dropped: Counter[str]) -> Iterator[pa.Table]:
    """The events of a mentions table, in chunks of whole documents, and each text once."""
    columns = [name for name in MENTIONS.names if not name.endswith(_UNREAD)]
    for chunk in whole_documents(mentions, MENTIONS, CHUNK_MENTIONS, columns):
        if copies := int((is_copy := _true(chunk["copy"])).sum()):
            dropped["copy"] += copies
            chunk = chunk.filter(~is_copy)
        if len(chunk):
            yield passed(judge(chunk, form), dropped)


def passed(judged: pa.Table, dropped: Counter[str]) -> pa.Table:
    """The rows with no reason to drop them, numbered afresh within each sentence."""
    for each in pc.value_counts(judged["reason"].drop_null()).to_pylist():
        dropped[each["values"]] += each["counts"]
    kept = judged.filter(judged["reason"].is_null())
    rows = np.arange(len(kept))
    position = rows - np.maximum.accumulate(np.where(_opens_sentence(kept), rows, 0))
    return _with(kept, position=pa.array(position, pa.int32()))


def judge(mentions: pa.Table, form: EventForm) -> pa.Table:
    """Whole sentences' mentions with their words in `form`, and the `reason` to drop each, if any.

    Filters run after pronoun resolution, so "arrested them" can pass, and before lemmatisation.
    """
    words = {role: mentions[role] for role in ROLES}
    if form.referents:
        words = {role: pc.coalesce(mentions[f"{role}_referent"], words[role]) for role in ROLES}
    words["subject"] = pc.coalesce(words["subject"], mentions["subject_lemma"], ADDRESSEE)
    tests = _tests(_with(mentions, **words), form)
    is_judged = ~_is_in(mentions["source"], ["sequence"])  # ready-made events pass as given
    failed = np.select(list(tests.values()), range(len(tests)), -1)
    failed[~is_judged] = -1
    is_repeat, is_conjunct = _repeats(mentions, is_judged & (failed < 0))
    failed[is_repeat] = len(tests)
    if form.lemmas:
        words = {role: pc.coalesce(_lemmas(mentions, role, form), words[role]) for role in ROLES}
        words["verb"] = pc.coalesce(mentions["lemma"], mentions["verb"])
    return _with(
        mentions,
        **{**words, "object": words["object"].fill_null(NULL)},
        negated=pc.equal(mentions["status"], "negated"),
        conjunct=pa.array(is_conjunct),
        reason=pa.array([*tests, "repeated_predicate"]).take(pa.array(failed, mask=failed < 0)),
    )


def _tests(mentions: pa.Table, form: EventForm) -> dict[str, np.ndarray]:
    """Which rows each filter drops. A row is counted under the first that does."""
    verb, subject, obj = (mentions[slot] for slot in ("verb", "subject", "object"))
    has_preposition, has_object = (_true(mentions[s].is_valid()) for s in ("preposition", "object"))
    kind = mentions["object_kind"]
    # North Korea and South Korea share a head word, and are two things.
    are_two_names = _true(pc.not_equal(mentions["subject_entity"], mentions["object_entity"]))
    are_two_names &= _is_in(kind, ["name"]) & _is_in(mentions["subject_kind"], ["name"])
    pronouns = _PRONOUNS if form.keep_narrators else _PRONOUNS + _NARRATORS
    return {
        "noun_event": _is_in(mentions["source"], ["noun"]) & (not form.keep_noun_events),
        "auxiliary": _is_in(verb, AUXILIARIES),
        "said": _is_in(verb, ["said"]),
        "bare_preposition": _is_in(verb, PREPOSITIONS),
        "clause_object": ~has_object & _is_in(kind, ["clause"]),
        "no_object": ~has_object & (not form.keep_objectless),
        "date": _is_in(kind, ["time"]),
        "amount": _is_in(kind, ["amount"]),
        "common_verb": ~has_preposition & _is_in(verb, _BARE_VERBS),
        "other_preposition": has_preposition & ~_is_in(mentions["preposition"], PREPOSITIONS),
        "subject_is_object": _true(pc.equal(subject, obj)) & ~are_two_names,
        "apostrophe": _true(pc.match_substring(subject, "'")) | _true(pc.match_substring(obj, "'")),
        "pronoun": _is_in(subject, pronouns) | _is_in(obj, pronouns),
    }


def _repeats(mentions: pa.Table, is_left: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which rows reuse a predicate of their sentence, and which do so only as its conjuncts."""
    rows = np.flatnonzero(is_left)
    verb, status, preposition = (
        _codes(mentions[c])[rows] for c in ("verb", "status", "preposition")
    )
    sentence = np.cumsum(_opens_sentence(mentions))[rows]
    # The key includes the status, so "did not win, then won" is no repeat.
    keys = (sentence * (verb.max(initial=0) + 1) + verb) * (status.max(initial=0) + 1) + status
    _, firsts, group = np.unique(keys, return_index=True, return_inverse=True)
    is_later = firsts[group] != np.arange(len(rows))
    is_coordinated = _true(mentions["conjunct"])[rows] & (preposition == preposition[firsts[group]])
    is_repeat, is_conjunct = np.zeros((2, len(mentions)), bool)
    is_repeat[rows], is_conjunct[rows] = is_later & ~is_coordinated, is_later & is_coordinated
    return is_repeat, is_conjunct


def _lemmas(mentions: pa.Table, role: str, form: EventForm) -> pa.ChunkedArray:
    own = mentions[f"{role}_lemma"]
    if not form.referents:
        return own
    return pc.if_else(mentions[f"{role}_referent"].is_valid(), mentions[f"{role}_head_lemma"], own)


def _opens_sentence(rows: pa.Table) -> np.ndarray:
    return changes(rows["document_number"].to_numpy()) | changes(rows["sentence"].to_numpy())


def _with(table: pa.Table, **columns: pa.Array) -> pa.Table:
    return pa.table({**{name: table[name] for name in table.column_names}, **columns})


def _codes(column: pa.ChunkedArray) -> np.ndarray:
    return pc.index_in(column, column.unique()).to_numpy().astype(np.int64)


def _is_in(column: pa.ChunkedArray, words: Iterable[str]) -> np.ndarray:
    return _true(pc.is_in(column, pa.array(list(words), pa.string())))


def _true(marks: pa.ChunkedArray) -> np.ndarray:
    return marks.fill_null(False).to_numpy().astype(bool)
