import bz2
import csv
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard
from corpus.reading import read
from hypothesis import assume, given
from hypothesis import strategies as st

from eventlm.corpus.formats import READERS
from eventlm.corpus.normalise import text_hash
from eventlm.corpus.records import MAX_RECORD_CHARACTERS, Document, Malformed
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source
from eventlm.errors import UserError

EXPECTED = [("a", ["Zoë didn't win, sadly."]), ("b", ["Rain fell."])]
CSV = 'id,text\na,"Zoë didn\'t win, sadly."\nb,Rain fell.\n'
RECORDS = [{"id": name, "text": text} for name, (text,) in EXPECTED]
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)
NITF = """<?xml version="1.0"?><!DOCTYPE nitf SYSTEM "nitf.dtd" [{entities}]>
<nitf><head><docdata><doc-id id-string="7"/></docdata></head><body>
<block class="lead_paragraph"><p>Rain fell.</p></block>
<block class="full_text"><p>Rain fell.{use}</p><p>Smith &amp; Co closed.</p></block>
</body></nitf>"""


SAVED = {
    "clean.csv": CSV,
    "bom.csv": "\ufeff" + CSV,
    "crlf.csv": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    "semicolons.csv": "id;text\na;Zoë didn't win, sadly.\nb;Rain fell.\n",
    "header.csv": CSV.replace("id,text", " ID , Text "),
    "empty_rows.csv": CSV.replace("\nb", "\n\n,\nb") + ",\n",
    "title.csv": "Articles of 2020,\n\n" + CSV,
    "curly.csv": CSV.replace("'", "\u2019"),
    "decomposed.csv": CSV.replace("ë", "e\u0308"),
    "wrapped.csv": CSV.replace("didn't win", "didn't\nwin"),
    "tabs.tsv": "id\ttext\na\tZoë didn't win, sadly.\nb\tRain fell.",
    "clean.jsonl": JSONL,
    "UPPER.JSONL": "\ufeff" + JSONL.replace("\n", "\r\n\r\n"),
    "excel.tsv": CSV.replace(",", "\t").replace("\t sadly", ", sadly").encode("utf-16"),
    "notepad.csv": ("\ufeff" + CSV.replace("\n", "\r\n")).encode("utf-16-be"),
    "powershell.jsonl": JSONL.encode("utf-16"),
    "array.json": json.dumps(RECORDS),
    "indented.json": json.dumps(RECORDS, indent=2, ensure_ascii=False).encode("utf-16"),
    "array.jsonl": "\ufeff\n" + json.dumps(RECORDS),
    "wrapped.json": json.dumps({"total": 2, "tags": ["x"], "articles": RECORDS}),
    "wrapped_indented.json": json.dumps({"articles": RECORDS}, indent="\t"),
    "wrapped_by_hand.json": '{"articles": [\n' + ",\n".join(map(json.dumps, RECORDS)) + "\n]}",
    "jq.json": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "appended.json": "".join(json.dumps([record]) + "\n" for record in RECORDS),
    "packed.json.gz": gzip.compress(json.dumps(RECORDS).encode()),
    "packed.jsonl.gz": gzip.compress(JSONL.encode()),
    "packed.csv.bz2": bz2.compress(CSV.encode()),
    "packed.csv.xz": lzma.compress(CSV.encode()),
    "packed.jsonl.zst": zstandard.compress(JSONL.encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, name):
    assert read(tmp_path / name, SAVED[name]) == EXPECTED


def test_a_cell_that_mentions_the_column_is_not_the_header(tmp_path):
    content = 'id,text\na,Rain.\nb,"Write\nby phone, text, or mail"\n'
    assert read(tmp_path / "a.csv", content) == [
        ("a", ["Rain."]),
        ("b", ["Write by phone, text, or mail"]),
    ]
    assert read(tmp_path / "a.csv", "Text\n\n" + CSV) == EXPECTED


def test_quotes_in_an_unquoted_tsv_join_no_rows(tmp_path):
    content = 'id\ttext\na\t"Go, he said.\nb\tRain.\nc\tHe is 6\'2"\n'
    with pytest.raises(UserError, match="line 2: a quote opens here and closes on line 4"):
        read(tmp_path / "a.tsv", content)


def test_an_archive_in_an_archive_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("b.zip", b"")
    with pytest.raises(UserError, match="another archive"):
        read(tmp_path)


def test_parquet_with_named_columns(tmp_path):
    table = pa.table({"key": ["a", "b"], "body": [text for _, (text,) in EXPECTED]})
    pq.write_table(table, tmp_path / "news.parquet")
    assert read(tmp_path / "news.parquet", text_column="body", id_column="key") == EXPECTED


def test_a_folder_is_read_in_order_without_its_stray_files(tmp_path):
    (tmp_path / ".DS_Store").write_bytes(b"\0\1\xff")
    (tmp_path / "b.txt").write_text("Rain\nfell.\n\nIt stopped.")
    (tmp_path / "a.txt").write_text("Sun shone.")
    assert read(tmp_path) == [("a.txt", ["Sun shone."]), ("b.txt", ["Rain fell.", "It stopped."])]


def test_archives_are_read_and_never_unpacked(tmp_path):
    article = NITF.format(entities="", use="").encode()
    with tarfile.open(tmp_path / "01.tgz", "w:gz") as archive:
        entry = tarfile.TarInfo("01/7.xml")
        entry.size = len(article)
        archive.addfile(entry, io.BytesIO(article))
    with zipfile.ZipFile(tmp_path / "02.zip", "w") as archive:
        archive.writestr("news.csv", CSV)
        archive.writestr("__MACOSX/._news.csv", b"\0")
    assert read(tmp_path) == [("7", ["Rain fell.", "Smith & Co closed."]), *EXPECTED]
    assert len(list(tmp_path.iterdir())) == 2


def test_a_declared_entity_gives_its_text_and_no_file_is_read(tmp_path):
    (tmp_path / "other").write_text("outside")
    entities = f'<!ENTITY a "inside"><!ENTITY b SYSTEM "{(tmp_path / "other").as_uri()}">'
    [(_, text)] = read(tmp_path / "7.xml", NITF.format(entities=entities, use="&a;&b;&eacute;"))
    assert text == ["Rain fell.insideé", "Smith & Co closed."]


@pytest.mark.parametrize(
    ("name", "format"), [("apw.gz", "gigaword"), ("afp_eng_199405.gz", "auto")]
)
def test_gigaword_keeps_stories_only(tmp_path, name, format):
    story = '<DOC id="{}" type="{}">\n<HEADLINE>No</HEADLINE>\n<TEXT>\n{}\n</TEXT>\n</DOC>\n'
    sgml = story.format("A", "story", "<P>\nA &amp; B\nmerged.\n</P>\n<P>\nRain fell.\n</P>")
    sgml += story.format("B", "advis", "Editors: a list.")
    assert read(tmp_path / name, gzip.compress(sgml.encode()), format=format) == [
        ("A", ["A & B merged.", "Rain fell."]),
        ("B", []),
    ]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-32-le"])
def test_another_encoding_is_named_and_then_a_parameter(tmp_path, encoding):
    with pytest.raises(UserError, match=r"news\.csv, line \d: .*corpus\.encoding"):
        read(tmp_path / "news.csv", CSV.encode(encoding))
    assert read(tmp_path / "news.csv", encoding=encoding) == EXPECTED


def test_a_very_long_cell_is_read_whole(tmp_path):
    text = "Rain fell. " * 100_000
    assert read(tmp_path / "long.csv", f"id,text\na,{text}\n", max_document_characters=None) == [
        ("a", [text.strip()])
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,body\n1,x\n", r'no column "text" \(it has: id, body\).*corpus\.text_column'),
        ("a.csv", "Text,TEXT\nx,y\n", "2 columns"),
        ("a.csv", "id,text\n1,a, b\n", "line 2: 3 cells"),
        ("a.jsonl", '{"text": "x"}\n{"text": \n', r"a\.jsonl, line 2"),
        ("a.jsonl", '{"text": 5}\n', "holds int"),
        ("a.json", '[{"text": "x"}, {"text": 5}]', "record 2: the text column holds int"),
        ("a.json", '[{"text": "x"}, {"text": nan}]', "record 2: not JSON .*nan"),
        ("a.json", '[{"text": "x"}, {"text": "y', "record 2: not JSON .*Unterminated string"),
        ("a.json", '[\n{"text": "é"}]'.encode("cp1252"), "line 2: this is not valid utf-8"),
        ("a.json", '["x"]', "record 1: expected a JSON object"),
        ("a.json", '[{"body": "x"}]', r'no column "text" \(it has: body\)'),
        ("a.xlsx", b"PK\3\4\0", "damaged"),
        ("renamed.csv", b"PK\3\4\0", "is a workbook"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1\xb1", "is a workbook"),
        ("a.docx", b"PK\3\4\0", "damaged"),
        ("a.txt", b"%PDF-1.4", "is a PDF"),
        ("a.jsonl.gz", gzip.compress(JSONL.encode())[:-12], "damaged"),
        ("a.parquet", "not parquet", "damaged"),
        ("a.xml", "<nitf><p></nitf>", "not well-formed"),
        ("a.odt", "x", r"corpus\.format"),
        ("absent.txt", None, "does not exist"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_mistake_is_named(tmp_path, name, content, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path / name, content)


def test_a_record_past_the_limit_is_refused(tmp_path):
    with pytest.raises(UserError, match="over the limit"):
        read(tmp_path / "a.txt", "x" * (MAX_RECORD_CHARACTERS + 1))


def test_skipping_lists_the_bad_record_and_loses_no_other(tmp_path):
    skipped = []
    broken = CSV.replace("\nb", '\nx,"never closed\nb')
    assert read(tmp_path / "a.csv", broken, skipped) == EXPECTED
    assert [record.line for record in skipped] == [3]


def test_duplicates_share_a_hash_whatever_their_case_and_spacing():
    assert (
        text_hash("Rain didn\u2019t\nfall.") == text_hash(" rain didn't  FALL.") != text_hash("x")
    )


@given(st.lists(st.text('ab ,;"\n\t', min_size=1).map("w{}".format)), st.sampled_from(",;\t"))
def test_any_table_that_csv_writes_reads_back(texts, delimiter):
    assume(delimiter != "\t" or not any({"\t", "\n"} <= set(text) for text in texts))  # ambiguous
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    source = Source("t", "t", ".csv", io.BytesIO(stream.getvalue().encode()), "utf-8")
    assert [d.text for d in READERS["csv"](source, ReaderSettings(path="t"))] == texts


PIECES = [
    *("\n", "\t", "|", ",", '"', " ", "1", "0.5", "text", "{", "}", ":", "(", ")", "; ", "\xff"),
    *("<DOC>", "</DOC>", "<TEXT>", "|TUP|", "|SENT|", "<TUP>", "0.5: (", "Relation(a,List())"),
    *("[", "]", "<p>", "</p>", "<br>", "&#0;", "&amp;", "\x1b[", "\x0c", "*", "_", "---", "```"),
]


@pytest.mark.parametrize("name", READERS)
@given(st.lists(st.sampled_from(PIECES), max_size=40))
def test_no_input_crashes_a_reader(name, pieces):
    source = Source("t", "t", "", io.BytesIO("".join(pieces).encode("latin-1")), "utf-8")
    try:
        records = list(READERS[name](source, ReaderSettings(path="t")))
    except UserError as error:
        assert str(error).startswith("t")
    else:
        assert all(isinstance(record, (Document, Malformed)) for record in records)
