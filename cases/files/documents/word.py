"""The text of a Word document, a paragraph or a table row to a line."""

import io
import re
from collections.abc import Iterator
from zipfile import ZipFile

from docx2python import docx2python

from cases.files import limits
from cases.files.documents.content import DocumentText, check_length, checked_text
from cases.files.errors import Unreadable

# docx2python writes pictures, note marks and link targets into the text.
_PLACEHOLDERS = re.compile(
    r"----Image alt text---->[^<]*<|----(?:[\w./]*media/[^\s]+?|(?:foot|end)note\d+)----"
    r'|<a href="[^"]*">|</a>'
)
_MOVED_AWAY = re.compile(rb"<w:moveFrom(?: [^>]*)?(?<!/)>.*?</w:moveFrom>", re.DOTALL)
_TEXT = re.compile(rb"<w:t(?: [^>]*)?>([^<]*)")
_NON_BREAKING_HYPHEN = re.compile(rb"<w:noBreakHyphen ?/>")


def read(content: bytes) -> DocumentText:
    with docx2python(_as_word_shows_it(content), duplicate_merged_cells=False) as document:
        tables = document.header + document.body + document.footnotes + document.endnotes
        text = "\n".join(_lines(tables + document.footer))
    return DocumentText(checked_text(_PLACEHOLDERS.sub("", text)))


def _as_word_shows_it(content: bytes) -> io.BytesIO:
    """docx2python would read moved text twice and drop non-breaking hyphens."""
    copy = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as source, ZipFile(copy, "w") as target:
        members = [each for each in source.infolist() if each.filename.endswith((".xml", ".rels"))]
        if sum(member.file_size for member in members) > limits.MAX_WORD_XML_BYTES:
            raise Unreadable(
                "The document's text and formatting unpack to more than "
                f"{limits.MAX_WORD_XML_BYTES // limits.MEGABYTE} MB. "
                "Save it as PDF and upload that."
            )
        for member in members:
            part = _MOVED_AWAY.sub(b"", source.read(member))
            check_length(sum(len(run.decode(errors="ignore")) for run in _TEXT.findall(part)))
            target.writestr(member.filename, _NON_BREAKING_HYPHEN.sub(b"<w:t>-</w:t>", part))
    return copy


def _lines(tables: list[list[list[list[str]]]]) -> Iterator[str]:
    # Ordinary paragraphs arrive as a table with one cell.
    for table in tables:
        for row in table:
            yield "\t".join("\n".join(paragraphs) for paragraphs in row)
