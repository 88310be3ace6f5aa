"""Word files and e-books. Like workbooks, they are zip archives of XML."""

import posixpath
import re
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any
from urllib.parse import unquote

from eventlm.corpus.markup import Role, local_name, parsed_xml, running_text, xhtml_text
from eventlm.corpus.records import Document, Record
from eventlm.corpus.settings import ReaderSettings
from eventlm.corpus.source import Source, Unreadable, Unsuitable
from eventlm.corpus.sources import damaged
from eventlm.corpus.unpacking import CHUNK_BYTES, Bomb, check_expansion
from eventlm.errors import UserError

MAX_FILE_BYTES, MAX_UNPACKED_BYTES = 300_000_000, 500_000_000
MAX_DOCUMENT_BYTES = 40_000_000  # of markup, which is held whole
_MARKUP = (".xml", ".xhtml", ".html", ".htm", ".rels", ".opf")
_WORD_ROLES = {
    **dict.fromkeys(("del", "moveFrom", "Fallback", "pPr", "rt"), Role.OMITTED),
    "p": Role.VERBATIM,
}
_WORD_MARKS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LOCKS = "META-INF/encryption.xml"


def read_docx(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    """Its body as it reads with tracked changes accepted: no running heads, notes or comments."""

    def contents(element: Any) -> list[Any]:
        name = local_name(element)
        return [element.text or ""] if name == "t" else [_WORD_MARKS.get(name, ""), *element]

    def role(element: Any) -> Role:
        name = local_name(element)
        if name not in ("r", "p"):
            return _WORD_ROLES.get(name, Role.INLINE)
        style = _setting(element.find(f"{{*}}{name}Pr/{{*}}{name}Style"))
        is_hidden = _hides(element) or style in hiding
        return Role.OMITTED if is_hidden else _WORD_ROLES.get(name, Role.INLINE)

    with package(source) as archive:
        links = _xml(source, archive, "_rels/.rels")
        main = next(e.get("Target") for e in links if e.get("Type").endswith("/officeDocument"))
        has_styles = "word/styles.xml" in archive.namelist()
        styles = _xml(source, archive, "word/styles.xml") if has_styles else []
        hiding = {_setting(style, "styleId") for style in styles if _hides(style)}
        text = running_text(_xml(source, archive, main.lstrip("/")), contents, role)
    source.check_size(len(text))
    yield Document(source.label, text)


def _hides(run_or_style: Any) -> bool:
    return any(
        local_name(each) in ("vanish", "strike", "dstrike")
        and _setting(each) not in ("0", "false", "off")
        for each in run_or_style.iterfind("{*}rPr/*")
    )


def _setting(element: Any, name: str = "val") -> str | None:
    attributes = () if element is None else element.items()
    return next((value for key, value in attributes if key.endswith("}" + name)), None)


def read_epub(source: Source, settings: ReaderSettings) -> Iterator[Record]:
    with package(source) as archive:
        names = set(archive.namelist())
        # A book with no DRM may still list its fonts.
        if _LOCKS in names and re.search(rb'\.x?html?["\']', archive.read(_LOCKS)):
            raise Unsuitable(source.name, "is encrypted (DRM). Use a copy that is not")
        root = _xml(source, archive, "META-INF/container.xml").find(".//{*}rootfile")
        book = _xml(source, archive, root.get("full-path"))
        folder, chapters = posixpath.dirname(root.get("full-path")), {}
        links = {item.get("id"): item.get("href") for item in book.iter("{*}item")}
        for key in (each.get("idref") for each in book.iter("{*}itemref")):
            written = posixpath.normpath(posixpath.join(folder, links.get(key, key)))
            name = written if written in names else unquote(written)
            if name not in names:
                raise zipfile.BadZipFile(f"its chapter {name} is missing")
            if name not in chapters:
                chapters[name] = xhtml_text(_read(archive, name))
    title, author = (book.findtext(f".//{{*}}{tag}") for tag in ("title", "creator"))
    source.check_size(len(text := "\n\n".join(chapters.values())))
    yield Document(source.label, text, metadata={"title": title, "author": author})


def _xml(source: Source, archive: zipfile.ZipFile, name: str) -> Any:
    return parsed_xml(_read(archive, name), f"{source.name}/{name}")


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    _check_size(archive.getinfo(name).file_size, MAX_DOCUMENT_BYTES)  # whatever its suffix
    return archive.read(name)


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise Bomb(f"it unpacks to over the limit of {most // 10**6} MB. Split it")


@contextmanager
def whole_file(source: Source) -> Iterator[IO[bytes]]:
    """A seekable temporary copy. A library's error in the block is reported as a damaged file."""
    with tempfile.TemporaryFile() as file:
        while chunk := source.content.read(CHUNK_BYTES):
            if file.write(chunk) and file.tell() > MAX_FILE_BYTES:
                raise Bomb(f"it is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it")
        file.seek(0)
        try:
            yield file
        except (UserError, Bomb):
            raise
        except Exception as error:  # each library has its own family of errors
            raise Unreadable(*damaged(source.name, error)) from error


@contextmanager
def package(source: Source, most_markup: int = MAX_DOCUMENT_BYTES) -> Iterator[zipfile.ZipFile]:
    if source.content.head.startswith(b"\xd0\xcf\x11\xe0"):
        raise Unsuitable(
            source.name,
            "is encrypted with a password, or is in an older format under a new name. Open it, "
            "and save it again with no password",
        )
    with whole_file(source) as file, zipfile.ZipFile(file) as archive:
        members = archive.infolist()
        if any(each.flag_bits & 1 for each in members):
            raise Unsuitable(source.name, "is encrypted. Save it again with no password")
        check_expansion(total := sum(each.file_size for each in members), file.seek(0, 2))
        _check_size(total, MAX_UNPACKED_BYTES)
        markup = (each for each in members if each.filename.lower().endswith(_MARKUP))
        _check_size(sum(each.file_size for each in markup), most_markup)
        if broken := archive.testzip():  # also finds a member larger than it declares
            raise zipfile.BadZipFile(f"{broken} fails its checksum")
        yield archive
