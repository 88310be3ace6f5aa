"""Every format gives the same text, and the office formats refuse what they cannot read."""

import csv
import io
import json
import os
import subprocess
import sys
import zipfile
import zlib
from datetime import datetime

import pandas as pd
import pytest
from corpus import saving
from corpus.reading import documents, read
from corpus.test_limits import CAPPED

from eventlm.corpus import office
from eventlm.errors import UserError

STORIES = [
    ["A storm hit the coast, and the river flooded the old town.", "Zoë didn't leave her house."],
    ["Police arrested two men after a guard found the open safe.", "A judge freed them."],
    ["The baker mixed the dough and heated the oven before dawn.", "She sold the bread."],
]
TEXTS = ["\n\n".join(story) for story in STORIES]
TABLE = pd.DataFrame({"text": TEXTS, "year": [2001, None, 2003]})


def tagged(story, opening, closing):
    return opening + "".join(f"<p>{paragraph}</p>" for paragraph in story) + closing


def delimited(delimiter, encoding):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter).writerows([["text"], *([text] for text in TEXTS)])
    return stream.getvalue().encode(encoding)


ONE_STORY = {
    "txt": "\n\n".join,
    "text": lambda story: "\r\n\r\n".join(story).encode("utf-16"),
    "md": "\n\n".join,
    "html": lambda story: tagged(story, "<title>x</title>", "").encode("cp1252"),
    "tei": lambda story: tagged(story, "<TEI><text>", "</text></TEI>"),
    "xml": lambda story: tagged(story, '<nitf><block class="full_text">', "</block></nitf>"),
    "sgml": lambda story: tagged(story, '<DOC id="a">\n<TEXT>', "</TEXT></DOC>"),
    "docx": saving.word_file,
    "epub": saving.ebook,
    "pdf": saving.pdf_file,
}
TABLES = {
    "a.csv": lambda: delimited(";", "utf-8-sig"),
    "a.tsv": lambda: delimited("\t", "utf-16"),
    "a.xlsx": lambda: saving.workbook(
        notes=[["about"]], data=[["Tales"], [], ["Text"], *([t] for t in TEXTS)]
    ),
    "a.parquet": TABLE.to_parquet,
    "a.jsonl": lambda: TABLE.to_json(orient="records", lines=True),
    "columns.json": TABLE.to_json,
    "index.json": lambda: TABLE.to_json(orient="index"),
    "nan.json": lambda: json.dumps(TABLE.to_dict("records")),
    "status.json": lambda: json.dumps({"text": "OK", "articles": [{"text": t} for t in TEXTS]}),
}


@pytest.mark.parametrize("suffix", ONE_STORY)
def test_a_story_in_a_file(tmp_path, suffix):
    for story in STORIES:
        [(_, found)] = read(tmp_path / f"a.{suffix}", ONE_STORY[suffix](story))
        assert found == story


@pytest.mark.parametrize("name", TABLES)
def test_stories_in_a_table(tmp_path, name):
    assert [found for _, found in read(tmp_path / name, TABLES[name]())] == STORIES


def test_an_articles_comments_are_not_its_records(tmp_path):
    article = {"text": TEXTS[0], "comments": [{"text": TEXTS[1] * 2}]}
    assert read(tmp_path / "a.json", json.dumps(article)) == [("a.json:1", STORIES[0])]


def test_several_text_columns_are_read_in_order(tmp_path, cli):
    table = "body,id,title\nA judge freed them.,a,Police arrested two men.\nKim sold it.,b,\n"
    assert read(tmp_path / "a.csv", table, text_column=["title", "body"]) == [
        ("a", ["Police arrested two men.", "A judge freed them."]),
        ("b", ["Kim sold it."]),
    ]
    options = "--text-column", "title", "--text-column", "body"
    rows = map(json.loads, cli("extract", tmp_path / "a.csv", *options, "--all").splitlines())
    assert [row["verb"] for row in rows] == ["arrested", "freed", "sold"]


def test_a_workbook_has_its_cells_as_metadata_and_names_its_sheets(tmp_path):
    rows = [["id", "text", "day"], [7, TEXTS[0], datetime(2016, 3, 4)]]
    [found] = documents(tmp_path / "a.xlsx", saving.workbook(a=rows))
    assert (found.id, found.metadata) == ("7", {"day": "2016-03-04"})
    with pytest.raises(UserError, match=r'several sheets.*"north", "south"'):
        read(tmp_path / "a.xlsx", saving.workbook(north=rows, south=rows))
    with pytest.raises(UserError, match=r'no column "body" \(it has: id, text, day'):
        read(tmp_path / "a.xlsx", saving.workbook(a=rows), text_column="body")


def edited(content, old, new):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    old, new = old.encode(), new.encode()
    assert any(old in each for each in members.values())
    return saving.zipped({name: each.replace(old, new) for name, each in members.items()})


def test_a_merged_cell_is_in_each_of_its_rows_and_an_error_is_missing(tmp_path):
    rows = [["text", "site"], ["A.", "north"], ["B."], ["C.", "#N/A"], ["D."]]
    merge = '</sheetData><mergeCells><mergeCell ref="B2:B3"/></mergeCells>'
    found = documents(tmp_path / "a.xlsx", edited(saving.workbook(a=rows), "</sheetData>", merge))
    assert [each.metadata["site"] for each in found] == ["north", "north", "", ""]


def test_a_workbook_that_cannot_be_read_says_how_to_save_it(tmp_path):
    usual = "schemas.openxmlformats.org/officeDocument/2006"
    strict = edited(TABLES["a.xlsx"](), usual, "purl.oclc.org/ooxml/officeDocument")
    with pytest.raises(UserError, match=r"Strict Open XML.*save it as"):
        read(tmp_path / "a.xlsx", strict)
    formulas = saving.workbook(a=[["note", "text"], ["It fell.", "=A2"]])
    with pytest.raises(UserError, match=r"formulas with no stored value.*save it as"):
        read(tmp_path / "a.xlsx", formulas)
    with pytest.warns(match="formulas with no stored value"):
        assert read(tmp_path / "a.xlsx", text_column="note") == [("a.xlsx:2", ["It fell."])]


@pytest.mark.parametrize(
    "unseen",
    [
        "<w:del><w:r><w:delText>freed</w:delText></w:r></w:del>",
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>freed</w:t></w:r>",
        '<w:r><w:rPr><w:strike w:val="true"/></w:rPr><w:t>freed</w:t></w:r>',
        '<w:r><w:rPr><w:rStyle w:val="Gone"/></w:rPr><w:t>freed</w:t></w:r>',
    ],
)
def test_a_word_file_reads_as_it_prints_with_its_changes_accepted(tmp_path, unseen):
    added = '<w:ins><w:r><w:rPr><w:strike w:val="0"/></w:rPr><w:t>arrested</w:t></w:r></w:ins>'
    style = '<w:style w:styleId="Gone"><w:rPr><w:dstrike/></w:rPr></w:style>'
    image = '<Relationship Id="i" Type="x/image" Target="NULL"/>'
    content = saving.word_file(["Police CHANGE a man."])
    content = edited(content, "CHANGE", f"</w:t></w:r>{unseen}{added}<w:r><w:t>")
    content = edited(content, "</w:styles>", f"{style}</w:styles>")
    content = edited(content, "</Relationships>", f"{image}</Relationships>")
    assert read(tmp_path / "a.docx", content)[0][1] == ["Police arrested a man."]


def test_an_ebooks_chapters_are_found_by_their_links(tmp_path):
    page = '<span epub:type="pagebreak">12</span><span role="doc-pagebreak"/>'
    note = '<a epub:type="noteref" href="#n">1</a>'
    chapter = f"<html><body><p>He flew the {page}airplane.{note}</p></body></html>"
    book = saving.ebook(["Unused."], **{"Chapter 1.xhtml": chapter})
    found = read(tmp_path / "a.epub", edited(book, "c9.xhtml", "Chapter%201.xhtml"))
    assert found[0][1] == ["He flew the airplane."]
    with pytest.raises(UserError, match=r"chapter lost\.xhtml is missing"):
        read(tmp_path / "a.epub", edited(book, "c9.xhtml", "lost.xhtml"))


@pytest.mark.parametrize(
    ("name", "body"),
    [("a.xhtml", "<![CDATA[Rain]]> fell."), ("a.xhtml", "Rain<br>fell."), ("a.html", "Rain fell.")],
)
def test_an_empty_element_of_xhtml_ends_at_once(tmp_path, name, body):
    page = f'<html><head><title/><script src="a" /></head><body><p>{body}</p></body></html>'
    assert read(tmp_path / name, page)[0][1] == ["Rain fell."]


def test_records_under_keys_may_be_empty(tmp_path):
    content = '{"a": {"body": "The baker sold a loaf."}, "b": {"body": ""}}'
    found = read(tmp_path / "a.json", content, text_column="body")
    assert [text for _, text in found] == [["The baker sold a loaf."], []]


@pytest.mark.parametrize("delimiter", [*",;\t", ", "])
def test_a_table_in_a_text_file_gives_its_rows(tmp_path, delimiter):
    table = "id,body\na,Rain fell.\nb,It froze.\n".replace(",", delimiter)
    rows = [("a", ["Rain fell."]), ("b", ["It froze."])]
    assert read(tmp_path / "a.txt", table, text_column="body") == rows
    with pytest.warns(match="--format"):
        read(tmp_path / "a.txt", text_column="story")
    assert len(read(tmp_path / "a.txt", "Write by phone, text, or mail.\nWe will, in time.")) == 1


def test_a_pdfs_pages_with_no_text_are_counted(tmp_path):
    with pytest.warns(match="20 of 21 pages have no text"):
        read(tmp_path / "a.pdf", saving.pdf_of_pages([["The yearly report"], *[[]] * 20]))


def test_a_running_head_differs_only_by_its_page_number(tmp_path):
    lines = [[f"The crash killed {n} passengers", f"on board flight {n * n}"] for n in range(3, 7)]
    pages = [[f"Crash report {n}", *own, f"{n} | Safety Board"] for n, own in enumerate(lines, 11)]
    [found] = documents(tmp_path / "a.pdf", saving.pdf_of_pages(pages))
    assert [*filter(None, found.text.splitlines())] == [line for own in lines for line in own]


def test_a_pdfs_broken_words_are_whole_and_a_scan_is_named(tmp_path):
    lines = ["On Monday night the police ar-", "rested the town's own long-", "serving mayor."]
    [(_, found)] = read(tmp_path / "a.pdf", saving.pdf_of_pages([lines]))
    assert found == ["On Monday night the police arrested the town's own long-serving mayor."]
    with pytest.raises(UserError, match="has no text, so it may be a scan"):
        read(tmp_path / "a.pdf", saving.pdf_of_pages([[]]))


def faulty_files():
    sound = {name: ONE_STORY[name](STORIES[0]) for name in ("docx", "epub", "pdf")}
    sound["xlsx"] = TABLES["a.xlsx"]()
    for suffix, content in sound.items():
        yield f"damaged.{suffix}", content[: len(content) // 2]
    for suffix in ("docx", "xlsx"):
        yield f"encrypted.{suffix}", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500)
    lock = {"META-INF/encryption.xml": '<encryption><CipherReference URI="c9.xhtml"/></encryption>'}
    yield "encrypted.epub", saving.ebook(STORIES[0], **lock)
    keys = b"/O<%s>/U<%s>" % (b"11" * 32, b"22" * 32)
    lock = b"/Encrypt<</Filter/Standard/V 1/R 2/P -4%s>>/ID[<00><00>]" % keys
    yield "encrypted.pdf", saving.pdf_of_pages([["Rain fell."]], lock)
    bomb = saving.zipped({"word/document.xml": bytes(10**8)})
    for suffix in ("docx", "epub", "xlsx"):
        yield f"limit.{suffix}", bomb
    yield "limit.pdf", saving.pdf_of_streams([zlib.compress(b" " * 10**8)] * 8)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_damaged_encrypted_or_oversized_file_is_refused_within_a_memory_cap(tmp_path):
    faulty = dict(faulty_files())
    for name, content in faulty.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "z.txt").write_text("Rain fell.")
    run = subprocess.run([sys.executable, "-c", CAPPED, tmp_path], capture_output=True, text=True)
    *skipped, kept = run.stdout.splitlines() or [run.stderr]
    assert kept == "1"
    reasons = dict(line.removeprefix(f"{tmp_path}/").split(": ", 1) for line in skipped)
    assert reasons.keys() == faulty.keys()
    assert all(name.partition(".")[0] in reason for name, reason in reasons.items()), reasons


def test_a_file_past_the_size_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(office, "MAX_FILE_BYTES", 100)
    with pytest.raises(UserError, match="over the limit"):
        read(tmp_path / "a.pdf", saving.pdf_file(STORIES[0]))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_file_whose_name_is_not_utf8_is_read(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.txt")).write_text("Rain fell.")
    assert read(tmp_path) == [("caf\\xe9.txt", ["Rain fell."])]
