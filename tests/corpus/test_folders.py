"""Corpora of many files: strays, mixed encodings, and several inputs."""

import gzip
import io
import json
import tarfile
import tempfile
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from corpus.reading import read
from corpus.saving import zipped
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from eventlm.corpus.census import Account, census_of
from eventlm.corpus.reader import read_corpus
from eventlm.corpus.settings import ReaderSettings
from eventlm.errors import UserError

TEXT = "Zoë didn\u2019t sign."
READ = ["Zoë didn't sign."]


@pytest.fixture
def mixed(tmp_path):
    (tmp_path / "a.txt").write_bytes(TEXT.encode())
    (tmp_path / "b.txt").write_bytes(TEXT.encode("cp1252"))
    (tmp_path / "c.txt").write_bytes(TEXT.encode("utf-8-sig"))
    return tmp_path


def test_the_one_file_in_another_encoding_is_named_with_safe_advice(mixed):
    with pytest.raises(
        UserError, match=r"b\.txt, line 1: .*Save this one file as UTF-8.*every file"
    ):
        read(mixed)
    assert read(mixed, skipped=[]) == [("a.txt", READ), ("c.txt", READ)]


def test_the_odd_files_encoding_does_not_corrupt_the_others(mixed):
    assert [text for _, text in read(mixed, encoding="cp1252")] == [READ] * 3


STRAYS = {
    "metadata.csv": b"file,author\na.txt,Lee\n",
    "metadata.json": b'{\n  "source": "web"\n}',
    "paper.pdf": b"%PDF-1.4\n\xff",
    "photo.jpg": b"\xff\xd8\xff",
    "sheet.xlsx": b"PK\3\4",
    "sitemap.xml": b"<urlset/>",
}


@pytest.mark.parametrize("name", STRAYS)
def test_a_stray_file_stops_the_run_or_is_skipped_and_listed(tmp_path, name):
    (tmp_path / "z.txt").write_bytes(TEXT.encode())
    (tmp_path / name).write_bytes(STRAYS[name])
    with pytest.raises(UserError, match=f"{name}.*--skip-errors"):
        read(tmp_path)
    skipped = []
    assert read(tmp_path, skipped=skipped) == [("z.txt", READ)]
    assert [record.file for record in skipped] == [str(tmp_path / name)]


# Each file's content, and what becomes of each document in it.
FATES = {
    "a.txt": ("Rain fell.", ["kept"]),
    "copy.txt": ("Rain fell.", ["kept"]),
    "License/a.txt": ("It froze.", ["kept"]),
    "...And Then It Rained.txt": ("It rained.", ["kept"]),
    ".45 Caliber.txt": ("He fired.", ["kept"]),
    "long.txt": ("The sun shone on the town. " * 100, ["kept"]),
    "blank.txt": (" \n", ["empty"]),
    "de.txt": ("Die Polizei hat einen Mann festgenommen.", ["not_english"]),
    "rows.csv": ("id,text\n1,It broke.\n2,\n3,a,b\n1,We came.", ["kept", "empty", "malformed"]),
    "same/rows.jsonl": ('{"id": 9, "text": "It rang."}\n{', ["kept", "malformed"]),
    "same/twice.jsonl": ('{"id": 9, "text": "It rang."}', ["kept"]),
    "photo.jpg": ("\0", ["malformed"]),
    "inner.zip": ("", ["malformed"]),
    **dict.fromkeys(
        ("README.md", "a.txt~", "x/.DS_Store", ".git/refs/a", "__MACOSX/._a b.txt", "~$a.docx"),
        ("x", ["stray_file"]),
    ),
}


def tarred(members):
    saved = io.BytesIO()
    with tarfile.open(fileobj=saved, mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return saved.getvalue()


@pytest.mark.filterwarnings("ignore:.*not English")
@given(st.dictionaries(st.sampled_from(list(FATES)), st.sampled_from(["", "zip", "tar", "tgz"])))
def test_all_that_is_given_is_kept_or_counted_by_reason(places):
    places = {"long.txt": "", **places}
    expected = Counter(fate for name in places for fate in FATES[name][1])
    if {"same/rows.jsonl", "same/twice.jsonl"} <= places.keys():
        expected.update(kept=-1, duplicate=1)
    packers = {"zip": zipped, "tar": tarred, "tgz": lambda own: gzip.compress(tarred(own))}
    files = {name: FATES[name][0].encode() for name in places}
    for suffix, pack in packers.items():
        files[f"z.{suffix}"] = pack({n: files.pop(n) for n in places if places[n] == suffix})
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        listed = []
        account, settings = Account(listed.append), ReaderSettings(path=folder, on_error="skip")
        with census_of(read_corpus(settings, account.skip), account, 1000) as kept:
            assert len({each.first_part for each in kept}) == expected["kept"]
    counted = account.counted()
    assert {"kept": counted["kept"], **counted["dropped"]} == expected
    assert counted["read"] == expected.total() == counted["kept"] + len(listed)


@pytest.mark.parametrize("size", [4096, 4096 + 100, 4096 + 515])
def test_a_cut_tar_is_an_error(tmp_path, size):
    content = tarred({f"{n}.txt": b"Rain fell." for n in range(10)})
    with pytest.raises(UserError, match="damaged"):
        read(tmp_path / "a.tar", content[:size])


def test_two_members_of_one_name_are_both_read(tmp_path):
    with pytest.warns(match="Duplicate"), zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.txt", "Rain fell.")
        archive.writestr("a.txt", "It froze.")
    assert [text for _, text in read(tmp_path)] == [["Rain fell."], ["It froze."]]


def test_a_link_to_a_folder_above_is_not_followed(tmp_path):
    (tmp_path / "a.txt").write_text("Rain fell.")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert len(read(tmp_path)) == 1


def test_an_inner_archive_can_be_skipped(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("b.zip", b"")
        archive.writestr("c.txt", TEXT)
    assert read(tmp_path, skipped=[]) == [("a.zip/c.txt", READ)]


def test_the_records_before_a_truncation_are_kept(tmp_path):
    rows = "".join(json.dumps({"text": f"Story {n}."}) + "\n" for n in range(1000))
    skipped = []
    found = read(tmp_path / "a.jsonl.gz", gzip.compress(rows.encode())[:-100], skipped)
    assert 900 < len(found) < 1000
    assert "damaged" in skipped[0].reason


@pytest.mark.parametrize(
    ("name", "content", "format"),
    [
        ("a.jsonl", "one\ntwo\n", "auto"),
        ("a.json", '[{"body": "x"}]', "auto"),
        ("a.pdf", "%PDF-1.4", "auto"),
        ("a.txt", b"\xe9\n\xe8\n", "sentences"),
    ],
)
def test_skipping_every_record_is_a_failure(tmp_path, name, content, format):
    with pytest.raises(UserError, match=f"Every record of .* was skipped. The first: .*{name}"):
        read(tmp_path / name, content, [], format=format)


def test_several_inputs_are_read_in_order_under_distinct_ids(tmp_path):
    for name in ("news/a.txt", "news/blogs/a.txt", "posts/a.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "news/b.csv").write_text("id,text\n/blogs/a.txt,first\n1,second\n")
    more = {"blogs": str(tmp_path / "posts"), "again": str(tmp_path / "news/b.csv")}
    assert read(tmp_path / "news", more=more) == [
        ("a.txt", ["news/a.txt"]),
        ("//blogs/a.txt", ["first"]),
        ("1", ["second"]),
        ("/blogs/a.txt", ["news/blogs/a.txt"]),
        ("blogs/a.txt", ["posts/a.txt"]),
        ("again//blogs/a.txt", ["first"]),
        ("again/1", ["second"]),
    ]


def test_a_missing_input_is_named_before_anything_is_read(tmp_path):
    with pytest.raises(UserError, match=r"absent does not exist.*corpus\.more\.blogs"):
        read(tmp_path / "a.jsonl", "broken", more={"blogs": str(tmp_path / "absent")})


def test_an_inputs_name_is_a_plain_word():
    with pytest.raises(ValidationError, match="pattern"):
        ReaderSettings(path="a", more={"My/blogs": "b"})
