"""Corpora of many files: strays, mixed encodings, and several inputs."""

import gzip
import json
import zipfile

import pytest
from corpus.reading import read
from pydantic import ValidationError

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
