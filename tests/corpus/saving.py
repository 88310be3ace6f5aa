"""Texts saved as ordinary programs save them. A text is a list of paragraphs."""

import io
import textwrap
import zipfile
import zlib

import docx
import openpyxl


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def word_file(text):
    document, saved = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "The council printed this page."
    for paragraph in text:
        document.add_paragraph(paragraph)
    document.save(saved)
    return saved.getvalue()


def zipped(members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


def ebook(text, **more):
    """A chapter for each paragraph, whose names sort against the order of reading."""
    names = [f"c{9 - n}" for n in range(len(text))]
    items = "".join(
        f'<item id="{n}" href="{n}.xhtml" media-type="application/xhtml+xml"/>' for n in names
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in names)
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": "<container "
        'xmlns="urn:oasis:names:tc:opendocument:xmlns:container">'
        '<rootfiles><rootfile full-path="a.opf" '
        'media-type="application/oebps-package+xml"/></rootfiles></container>',
        "a.opf": '<package version="3.0" xmlns="http://www.idpf.org/2007/opf" '
        'xmlns:dc="http://purl.org/dc/elements/1.1/"><metadata>'
        f"<dc:title>Tales</dc:title></metadata><manifest>{items}</manifest><spine>{spine}</spine>"
        "</package>",
    }
    for name, paragraph in zip(names, text, strict=True):
        members[f"{name}.xhtml"] = f"<html><title/><body><p>{paragraph}</p></body></html>"
    return zipped(members | more)


def pdf_of_streams(streams, trailer=b""):
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(streams)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(streams)}>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for n, stream in enumerate(streams):
        page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"{page}/Contents {5 + 2 * n} 0 R>>".encode())
        objects.append(
            b"<</Filter/FlateDecode/Length %d>>\nstream\n%s\nendstream" % (len(stream), stream)
        )
    content, places = b"%PDF-1.4\n", []
    for number, each in enumerate(objects, 1):
        places.append(len(content))
        content += b"%d 0 obj\n%s\nendobj\n" % (number, each)
    table = b"".join(b"%010d 00000 n \n" % place for place in places)
    size = len(objects) + 1
    ending = b"trailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF" % (
        size,
        trailer,
        len(content),
    )
    return content + b"xref\n0 %d\n0000000000 65535 f \n" % size + table + ending


def pdf_of_pages(pages, trailer=b""):
    streams = (
        "BT /F 11 Tf 14 TL 50 750 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        for lines in pages
    )
    return pdf_of_streams([zlib.compress(each.encode("cp1252")) for each in streams], trailer)


def pdf_file(text):
    """Two lines a page, so that a sentence runs past a running head."""
    lines = [line for paragraph in text for line in textwrap.wrap(paragraph, 44)]
    pages = [lines[start : start + 2] for start in range(0, len(lines), 2)]
    return pdf_of_pages(
        [["The council printed this page", *own, f"- {n} -"] for n, own in enumerate(pages, 1)]
    )
