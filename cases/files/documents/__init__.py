"""Read a case file, an agreement or a mail as text."""

from cases.files import limits
from cases.files.documents.content import (
    DocumentText,
    MailHeaders,
    Scan,
    checked_text,
    decode_within_limit,
)
from cases.files.documents.pages import join_pages
from cases.files.documents.scans.ocr import Ocr
from cases.files.entries import check_size, extension
from cases.files.errors import Unreadable
from cases.files.formats import Format, identify
from cases.files.isolation import run_isolated

__all__ = ["DOCUMENT_EXTENSIONS", "DocumentText", "MailHeaders", "Ocr", "Scan", "read_document"]

_FORMAT_BY_EXTENSION = {
    ".txt": Format.TEXT,
    ".pdf": Format.PDF,
    ".docx": Format.DOCX,
    ".eml": Format.EML,
    ".msg": Format.MSG,
    ".html": Format.HTML,
    ".htm": Format.HTML,
    **dict.fromkeys([".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".heic"], Format.PICTURE),
}
DOCUMENT_EXTENSIONS = tuple(_FORMAT_BY_EXTENSION)

_TEXTUAL = {Format.TEXT, Format.HTML, Format.EML}
_PAGED = {Format.PDF, Format.PICTURE}
_PARSERS = {
    Format.PICTURE: f"{__name__}.pictures:read",
    Format.PDF: f"{__name__}.pdf:read",
    Format.DOCX: f"{__name__}.word:read",
    Format.EML: f"{__name__}.eml:read",
    Format.MSG: f"{__name__}.outlook:read",
    Format.HTML: f"{__name__}.webpage:read",
}


def read_document(name: str, content: bytes, ocr: Ocr | None = None) -> DocumentText:
    """Raises Unreadable. The text is empty only for a mail with a subject or attachments."""
    check_size(len(content))
    kind = _format_to_read(name, content)
    if kind is Format.TEXT:
        return DocumentText(checked_text(decode_within_limit(content)))
    if kind is Format.EML and len(content) > limits.MAX_MAIL_BYTES:
        raise Unreadable(
            f"The mail is larger than {limits.MAX_MAIL_BYTES // limits.MEGABYTE} MB. "
            "Save its text and its attachments as separate files, and upload those."
        )
    parsed = run_isolated(
        _PARSERS[kind],
        content,
        seconds=limits.MAX_DOCUMENT_SECONDS,
        memory=limits.MAX_DOCUMENT_PARSER_BYTES,
    )
    document: DocumentText = join_pages(content, parsed, ocr or Ocr()) if kind in _PAGED else parsed
    return document


def _format_to_read(name: str, content: bytes) -> Format:
    found = identify(content)
    if found is Format.WORKBOOK:
        raise Unreadable(
            "The file is a spreadsheet, not a document. Import it as a register or a statement."
        )
    if found is Format.OTHER_DOCUMENT:
        raise Unreadable(f"The file is {found.value}. Save it as DOCX or PDF and upload that.")
    suffix = extension(name)
    named = _FORMAT_BY_EXTENSION.get(suffix, found)
    # A mail or a web page need not announce itself, so a name may say what the bytes do not.
    if found is named or (found is Format.TEXT and named in _TEXTUAL):
        return named
    if found in _TEXTUAL and named is Format.TEXT:
        return found
    fitting = next(ending for ending, kind in _FORMAT_BY_EXTENSION.items() if kind is found)
    raise Unreadable(
        f"The name ends in {suffix}, but the file is not {named.value}: it looks like "
        f"{found.value}. Get a fresh copy, or rename it to end in {fitting}."
    )
