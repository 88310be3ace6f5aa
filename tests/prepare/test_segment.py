from collections import Counter

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write_events

from eventlm.errors import UserError
from eventlm.extraction.mentions import MENTIONS
from eventlm.prepare import filters
from eventlm.prepare.chunks import whole_documents
from eventlm.prepare.segment import SegmentSettings, segment, write_splits
from eventlm.tables import EVENTS, SEQUENCES, SLOTS, SPLITS, open_table, write_table


def chunks_of(folder, rows, size=10_000):
    return whole_documents(write_events(folder / "events.parquet", rows), EVENTS, size)


def sentences_of_sequences(folder, rows, size=10_000, **changes):
    dropped, settings = Counter(), SegmentSettings(**changes)
    chunks = segment(chunks_of(folder, rows, size), settings, dropped)
    lists = [events for table, _ in chunks for events in table["events"].to_pylist()]
    return [[event["sentence"] for event in events] for events in lists], +dropped


def document(sentences, number=0, **columns):
    return [{"document_number": number, "sentence": each, **columns} for each in sentences]


def test_a_segment_is_four_sentences_with_events_and_the_last_may_be_shorter(tmp_path):
    found, _ = sentences_of_sequences(tmp_path, document([0, 0, 2, 3, 7, 8, 9]))
    assert found == [[0, 0, 2, 3, 7], [8, 9]]


def test_the_literal_reading_counts_empty_sentences(tmp_path):
    rows = document([0, 0, 2, 3, 7, 8, 9])
    found, dropped = sentences_of_sequences(tmp_path, rows, count_empty_sentences=True)
    assert (found, dropped) == ([[0, 0, 2, 3], [8, 9]], {"sequence_too_short": 1})


def test_eleven_events_are_split_evenly_or_dropped(tmp_path):
    assert sentences_of_sequences(tmp_path, document([0] * 11))[0] == [[0] * 6, [0] * 5]
    dropped = sentences_of_sequences(tmp_path, document([0] * 11), overflow="drop")
    assert dropped == ([], {"sequence_too_long": 11})


def test_the_papers_drop_negations_particles_and_conjuncts(tmp_path):
    rows = document([0, 0]) + document([1], negated=True)
    rows += document([2], particle="out") + document([3], conjunct=True)
    assert sentences_of_sequences(tmp_path, rows)[0] == [[0, 0, 2, 3]]
    found, _ = sentences_of_sequences(tmp_path, rows, keep_particles=False, keep_conjuncts=False)
    assert found == [[0, 0]]


@pytest.mark.slow
@given(st.lists(st.lists(st.integers(0, 12), min_size=1, max_size=30), min_size=1, max_size=5))
def test_chunks_change_nothing_and_every_event_is_accounted_for(tmp_path_factory, documents):
    folder = tmp_path_factory.mktemp("chunks")
    rows = [row for n, sentences in enumerate(documents) for row in document(sorted(sentences), n)]
    found, dropped = sentences_of_sequences(folder, rows)
    assert sum(map(len, found)) + dropped.total() == len(rows)
    assert sentences_of_sequences(folder, rows, 7) == (found, dropped)


def split_documents(folder, count, **columns):
    rows = [row for number in range(count) for row in document(range(12), number, **columns)]
    write_splits(chunks_of(folder, rows), folder, SegmentSettings(), Counter())
    return [set(pq.read_table(folder / f"{s}.parquet")["document"].to_pylist()) for s in SPLITS]


def test_no_document_is_in_two_splits_or_moves_when_the_corpus_grows(tmp_path):
    before, after = split_documents(tmp_path, 50), split_documents(tmp_path, 100)
    assert sum(map(len, after)) == len(set.union(*after)) == 100
    assert all(old < new for old, new in zip(before, after, strict=True))


def test_a_ready_made_split_is_kept(tmp_path):
    rows = [
        row for n, split in enumerate(SPLITS) for row in document([0] * (n + 2), n, split=split)
    ]
    counts = write_splits(chunks_of(tmp_path, rows), tmp_path, SegmentSettings(), Counter())
    assert [counts[split]["events"] for split in SPLITS] == [2, 3, 4]


def test_too_few_documents_for_the_splits(tmp_path):
    with pytest.raises(UserError, match=r"too few sequences.*Add documents"):
        split_documents(tmp_path, 1)


def test_documents_of_one_event_each_are_named_as_the_cause(tmp_path):
    rows = [row for number in range(500) for row in document([0], number)]
    with pytest.raises(UserError, match=r"500 events .* segment\.min_events \(2\).* join them"):
        write_splits(chunks_of(tmp_path, rows), tmp_path, SegmentSettings(), Counter())


def test_a_table_of_a_newer_format_is_refused(tmp_path):
    newer = SEQUENCES.with_metadata({**SEQUENCES.metadata, b"eventlm.version": b"99"})
    write_table(tmp_path / "t.parquet", newer.empty_table())
    with pytest.raises(UserError, match="format version 99"):
        open_table(tmp_path / "t.parquet", SEQUENCES)


def sequences_of_mentions(folder, rows, **changes):
    """Each row is a sentence of its own. Sequences come back as lists of token forms."""
    plain = {"document": "d", "document_number": 0, "text_hash": 0, "position": 0}
    plain |= {"subject": "s", "object": "o", "status": "asserted", "source": "text"}
    plain |= {"conjunct": False, "long_relation": False}
    full = [{**plain, "sentence": n, "verb": f"v{n}", **row} for n, row in enumerate(rows)]
    write_table(folder / "mentions.parquet", pa.Table.from_pylist(full, MENTIONS))
    dropped, settings = Counter(), SegmentSettings(**{"referents": False} | changes)
    chunks = segment(
        filters.filtered(folder / "mentions.parquet", settings, dropped), settings, dropped
    )
    lists = [events for table, _ in chunks for events in table["events"].to_pylist()]
    return [
        [" ".join(event[slot] for slot in SLOTS[:3]) for event in each] for each in lists
    ], +dropped


STORY = [
    {"verb": "stole", "lemma": "steal", "subject": "thieves", "subject_lemma": "thief"},
    {"verb": "fled", "lemma": "flee", "object": None},
    {"verb": "sell", "status": "unrealised"},
    {
        "verb": "caught",
        "object": "them",
        "object_referent": "thieves",
        "object_head_lemma": "thief",
    },
]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"lemmas": True}, "steal thief o, sell s o"),
        ({"keep_objectless": True}, "stole thieves o, fled s _NULL_, sell s o"),
        ({"referents": True}, "stole thieves o, sell s o, caught s thieves"),
        ({"referents": True, "keep_unrealised": False}, "stole thieves o, caught s thieves"),
        ({"referents": True, "lemmas": True}, "steal thief o, sell s o, caught s thief"),
    ],
)
def test_each_key_changes_the_events_of_a_sequence(tmp_path, changes, expected):
    [found], dropped = sequences_of_mentions(tmp_path, STORY, **changes)
    assert ", ".join(found) == expected
    assert len(found) + dropped.total() == len(STORY)


def chain_rows(pairs, number=0):
    return [{"subject_entity": s, "object_entity": o, "document_number": number} for s, o in pairs]


def test_a_chain_follows_one_participant_through_either_role_within_a_document(tmp_path):
    rows = chain_rows([(0, 1), (2, None), (1, 3), (0, 4), (None, 1)]) + chain_rows([(1, 2)], 1)
    found, dropped = sequences_of_mentions(tmp_path, rows, kind="chain")
    assert found == [["v0 s o", "v3 s o"], ["v0 s o", "v2 s o", "v4 s o"]]
    assert dropped == {"sequence_too_short": 2}


entities = st.none() | st.integers(0, 3)


@pytest.mark.slow
@given(st.lists(st.lists(st.tuples(entities, entities), min_size=1, max_size=8), min_size=1))
def test_chains_are_each_entitys_events_and_none_comes_twice(tmp_path_factory, documents):
    rows = [row for number, pairs in enumerate(documents) for row in chain_rows(pairs, number)]
    by_entity = {}
    for n, row in enumerate(rows):
        for entity in {row["subject_entity"], row["object_entity"]} - {None}:
            by_entity.setdefault((row["document_number"], entity), []).append(f"v{n} s o")
    expected = {tuple(chain) for chain in by_entity.values() if len(chain) > 1}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(filters, "CHUNK_MENTIONS", 5)
        found, dropped = sequences_of_mentions(tmp_path_factory.mktemp("c"), rows, kind="chain")
    assert sorted(map(tuple, found)) == sorted(expected)
    assert len({event for chain in found for event in chain}) + dropped.total() == len(rows)
