"""The text of a Word document, a paragraph or a table row to a line."""

import io
import re
from collections.abc import Iterator
from zipfile import ZipFile

from docx2python import docx2python

from cases.intake.documents.content import DocumentText, checked_text

# docx2python writes pictures, note marks and link targets into the text.
_PLACEHOLDERS = re.compile(
    r"----Image alt text---->[^<]*<|----(?:[\w./]*media/[^\s]+?|(?:foot|end)note\d+)----"
    r'|<a href="[^"]*">|</a>'
)
_MOVED_AWAY = re.compile(rb"<w:moveFrom(?: [^>]*)?(?<!/)>.*?</w:moveFrom>", re.DOTALL)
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
        for name in source.namelist():
            if name.endswith((".xml", ".rels")):
                part = _MOVED_AWAY.sub(b"", source.read(name))
                target.writestr(name, _NON_BREAKING_HYPHEN.sub(b"<w:t>-</w:t>", part))
    return copy


def _lines(tables: list[list[list[list[str]]]]) -> Iterator[str]:
    # Ordinary paragraphs arrive as a table with one cell.
    for table in tables:
        for row in table:
            yield "\t".join("\n".join(paragraphs) for paragraphs in row)
