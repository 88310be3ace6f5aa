"""The first pass: near copies, metadata and splits."""

import random
from datetime import date, datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from corpus.reading import census, documents

from eventlm.corpus.metadata import write_documents
from eventlm.corpus.records import Document
from eventlm.extraction.mentions import (
    MENTIONS,
    Mention,
    Origin,
    Participant,
    mention_rows,
    table_of,
)
from eventlm.prepare.splits import splits_for
from eventlm.tables import write_table

WORDS = "the man sold a boat and she bought his old red house by that river with money".split()


def story(seed, words=300):
    return random.Random(seed).choices(WORDS, k=words)


def hashes_of(found, max_characters=None):
    return [each.split_hash for each in census(found, max_characters)[0]]


def clusters_of(texts):
    found = [Document(str(n), " ".join(text)) for n, text in enumerate(texts)]
    return [each.cluster for each in census(found)[0]]


def test_near_copies_share_a_split_and_others_do_not():
    wire, footer = story(0), story(1, 30)
    edited = [word if n % 40 else "changed" for n, word in enumerate(wire)]
    texts = [wire, edited, wire[:150], *(story(n) + footer for n in range(2, 60))]
    hashes = hashes_of([Document(str(n), " ".join(text)) for n, text in enumerate(texts)])
    assert len(set(hashes[:3])) == 1 and len(set(hashes)) == len(texts) - 2
    assert hashes[0] == hashes_of([Document("alone", " ".join(wire))])[0]


@pytest.mark.parametrize(("words", "every"), [(20, 1), (100, 1), (100, 4)])
def test_a_shared_footer_changes_no_cluster(words, every):
    texts = [story(n, words) for n in range(160)]
    texts += [[*story(999, 80), f"telling{n}"] for n in range(40)]
    assert clusters_of(texts) == [*range(160), *[160] * 40]
    footed = [text + story(-500, 60) * (n % every == 0) for n, text in enumerate(texts)]
    assert clusters_of(footed) == clusters_of(texts)


def test_a_text_under_another_id_is_a_copy_and_under_its_own_a_duplicate():
    given = [("a", "Rain fell."), ("b", "Sun shone."), ("c", "rain  FELL."), ("a", "Rain fell.")]
    kept, counts = census([Document(*each) for each in given])
    assert [(k.document.id, k.copy_of, k.cluster) for k in kept] == [
        ("a", None, 0),
        ("b", None, 1),
        ("c", 0, 0),
    ]
    assert counts == {"read": 4, "kept": 3, "dropped": {"duplicate": 1}, "copies": 1}


NOTES = [(7, "9:00", "", "It broke."), (8, "9:05", "x", "It rang."), (7, "9:30", "y", "We came.")]


@pytest.mark.parametrize("suffix", ["csv", "json", "parquet"])
def test_rows_that_share_an_id_are_one_document(tmp_path, suffix):
    rows = [*NOTES, NOTES[2], (7, "9:50", "z", "It broke.")]
    table = pd.DataFrame(rows, columns=["ticket", "time", "desk", "note"])
    for name in "ab":
        getattr(table, f"to_{suffix}")(tmp_path / f"{name}.{suffix}")
    found = documents(tmp_path, text_column="note", id_column="ticket")
    cases = [("7", "It broke.\n\nWe came.\n\nIt broke."), ("8", "It rang.")]
    assert [(each.id, each.text) for each in found] == cases * 2
    assert found[0].metadata == {"time": "9:00", "desk": "y"}
    assert census(found)[1]["joined_rows"] == 6


def test_a_documents_parts_share_a_split(tmp_path):
    for seed in (0, 1):
        (tmp_path / f"{seed}.txt").write_text(" ".join(story(seed, 700)))
    hashes = hashes_of(documents(tmp_path), 1000)
    assert len(hashes) > 5 and len(set(hashes)) == 2 and hashes == sorted(hashes, key=hashes.index)


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        (["2016", 2017, "", 2018.0], [2016, 2017, None, 2018]),
        (["1.5", 2, float("nan")], [1.5, 2.0, None]),
        (["007", "12"], ["007", "12"]),
        (["2016-03-04", "3/14/16"], [date(2016, 3, 4), date(2016, 3, 14)]),
        (["4.3.2016", "14.03.2016"], [date(2016, 3, 4), date(2016, 3, 14)]),
        (["4 Mar 2016", "March 5, 2016", "2016/3/6"], [date(2016, 3, day) for day in (4, 5, 6)]),
        (["3/14/65", "14-Mar-65", "n/a"], [date(1965, 3, 14), date(1965, 3, 14), None]),
        (["Sept. 4, 2016", "4th September 2016"], [date(2016, 9, 4)] * 2),
        (["14/3/2016", "2016-03-04"], [date(2016, 3, 14), date(2016, 3, 4)]),
        (
            ["12/31/2015 21:00", "Thu, 31 Dec 2015 21:00:00 EST", "2015-12-31T21:00-05:00"],
            [datetime(2015, 12, 31, 21)] * 3,
        ),
        (["1.50", "2.25", "3", "NA"], [1.5, 2.25, 3.0, None]),
        (["1,234.5", "12"], [1234.5, 12.0]),
        (["1.234,5", "0,25"], [1234.5, 0.25]),
        (["\u22123", "(4)", "5-", "$1,200.50", "\uff17"], [-3.0, -4.0, -5.0, 1200.5, 7.0]),
        (["TRUE", "false"], [True, False]),
        *(
            (texts, texts)
            for texts in (
                ["91.1", "91.10", "91.100"],
                ["91.10", "91.3"],
                ["1.2.3", "1.2.4"],
                ["14/3/2016", "3/14/2016"],
                ["May", "March 5", "10:30"],
                ["NA", "US"],
                ["$5", "\xa35"],
                ["20160304-0012"],
            )
        ),
        (
            ["2016-03-04", "2016-03-04T10:00:00+01:00"],
            [datetime(2016, 3, 4), datetime(2016, 3, 4, 10)],
        ),
        ([True, None], [True, None]),
        ([["a", 1], "=1+1", 3], ['["a", 1]', "=1+1", "3"]),
    ],
)
def test_metadata_keeps_its_type(tmp_path, given, stored):
    column = stored_column(tmp_path, given)
    assert (column, list(map(type, column))) == (stored, list(map(type, stored)))


def stored_column(folder, values):
    found = [Document(str(n), f"Story {n}.", metadata={"x": v}) for n, v in enumerate(values)]
    write_documents(folder / "d.parquet", census(found)[0])
    return pq.read_table(folder / "d.parquet")["x"].to_pylist()


@pytest.mark.parametrize("given", [["3/4/2016", "5/6/2016"], ["1,234", "12"], ["1.500", "12"]])
def test_a_column_with_two_readings_is_text_and_says_so(tmp_path, given):
    with pytest.warns(match='"x" is kept as text'):
        assert stored_column(tmp_path, given) == given


def test_excels_count_of_days_is_a_date_in_a_column_that_is_called_one(tmp_path):
    found = documents(tmp_path / "a.csv", "text,Event_Date,zip\nIt fell.,42443,42443\n")
    write_documents(tmp_path / "d.parquet", census(found)[0])
    [row] = pq.read_table(tmp_path / "d.parquet").to_pylist()
    assert (row["Event_Date"], row["zip"]) == (date(2016, 3, 14), 42443)


def test_two_columns_of_one_name_are_both_kept(tmp_path):
    table = pa.table([["TX"], ["It fell."], ["open"]], names=["state", "text", "state"])
    pq.write_table(table, tmp_path / "a.parquet")
    (tmp_path / "b.csv").write_text("state,text,state\nTX,It fell.,open\n")
    assert [d.metadata for d in documents(tmp_path)] == [{"state": "TX", "state (2)": "open"}] * 2


def test_a_file_has_its_folder_and_a_row_its_other_columns(tmp_path):
    (tmp_path / "north").mkdir()
    (tmp_path / "north" / "a.csv").write_text("id,text,outlet\n1,Rain fell.,Herald\n")
    assert documents(tmp_path)[0].metadata == {"folder": "north", "outlet": "Herald"}


@pytest.mark.parametrize(
    ("books", "way"),
    [
        ([1] * 500, None),
        ([40, 30, 20, 9, 8], "text_hash"),
        ([30, 20], "document_number"),
        ([30], "document_number"),
    ],
)
def test_every_corpus_of_several_parts_fills_three_splits(tmp_path, books, way):
    rng, mention = random.Random(0), Mention(Participant("a"), Participant("b"), "met")
    hashes = [
        h
        for parts in books
        for h in [rng.randrange(2**63, 2**64) if way else rng.getrandbits(64)] * parts
    ]
    rows = [r for n, h in enumerate(hashes) for r in mention_rows(Origin("", n, h), 0, [mention])]
    write_table(tmp_path / "m.parquet", table := table_of(rows, MENTIONS))
    splits = splits_for(tmp_path / "m.parquet", 0.08, 0.08)
    chosen = splits.of(table)
    assert splits.column == way and np.bincount(chosen).min() > 0 and (chosen == 0).mean() > 0.7
    if way == "document_number":
        assert list(chosen) == sorted(chosen)
    else:
        assert len(set(zip(hashes, chosen, strict=True))) == len(books)
