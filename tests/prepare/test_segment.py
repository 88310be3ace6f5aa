from collections import Counter

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import TINY, write_events

from eventlm.errors import UserError
from eventlm.prepare import segment as segmenting
from eventlm.prepare.segment import segment, write_splits
from eventlm.tables import SEQUENCES, SPLITS, open_table, write_table


def sentences_of_sequences(folder, rows, **changes):
    dropped, settings = Counter(), TINY.segment.model_copy(update=changes)
    chunks = segment(write_events(folder / "events.parquet", rows), settings, dropped)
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


@given(st.lists(st.lists(st.integers(0, 12), min_size=1, max_size=30), min_size=1, max_size=5))
def test_chunks_change_nothing_and_every_event_is_accounted_for(tmp_path_factory, documents):
    folder = tmp_path_factory.mktemp("chunks")
    rows = [row for n, sentences in enumerate(documents) for row in document(sorted(sentences), n)]
    found, dropped = sentences_of_sequences(folder, rows)
    assert sum(map(len, found)) + dropped.total() == len(rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(segmenting, "CHUNK_EVENTS", 7)
        assert sentences_of_sequences(folder, rows) == (found, dropped)


def split_documents(folder, count, **columns):
    rows = [row for number in range(count) for row in document(range(12), number, **columns)]
    write_splits(write_events(folder / "events.parquet", rows), folder, TINY.segment)
    return [set(pq.read_table(folder / f"{s}.parquet")["document"].to_pylist()) for s in SPLITS]


def test_no_document_is_in_two_splits_or_moves_when_the_corpus_grows(tmp_path):
    before, after = split_documents(tmp_path, 50), split_documents(tmp_path, 100)
    assert sum(map(len, after)) == len(set.union(*after)) == 100
    assert all(old < new for old, new in zip(before, after, strict=True))


def test_a_ready_made_split_is_kept(tmp_path):
    rows = [
        row for n, split in enumerate(SPLITS) for row in document([0] * (n + 2), n, split=split)
    ]
    counts = write_splits(write_events(tmp_path / "events.parquet", rows), tmp_path, TINY.segment)
    assert [counts[split]["events"] for split in SPLITS] == [2, 3, 4]


def test_too_few_documents_for_the_splits(tmp_path):
    with pytest.raises(UserError, match=r"too few sequences.*Add documents"):
        split_documents(tmp_path, 1)


def test_a_table_of_a_newer_format_is_refused(tmp_path):
    newer = SEQUENCES.with_metadata({**SEQUENCES.metadata, b"eventlm.version": b"99"})
    write_table(tmp_path / "t.parquet", newer.empty_table())
    with pytest.raises(UserError, match="format version 99"):
        open_table(tmp_path / "t.parquet", SEQUENCES)
