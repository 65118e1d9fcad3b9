"""Tell what a file holds from its bytes, whatever it is called."""

import re
from enum import Enum

from cases.files.errors import Unreadable


class Format(Enum):
    """Each value is how a message names the format."""

    TEXT = "plain text"
    HTML = "a web page"
    EML = "a mail"
    MSG = "an Outlook mail"
    PDF = "a PDF"
    DOCX = "a Word document"
    OTHER_DOCUMENT = "a document in DOC, RTF or OpenDocument format"
    WORKBOOK = "a spreadsheet"
    ZIP = "a zip"
    PICTURE = "a picture"
    WINMAIL = "Outlook's winmail.dat"
    LOCKED = "an Office file with a password"


PASSWORD_REFUSAL = (
    "The file is protected by a password. Open it, save a copy without one and upload that."
)
WINMAIL_REFUSAL = (
    "The mail's content is packed inside winmail.dat, which only Outlook can open. "
    "Save the mail from Outlook as a .msg file, or ask the sender to send it again as HTML."
)
_NEVER_READABLE = {
    Format.LOCKED: PASSWORD_REFUSAL,
    Format.WINMAIL: WINMAIL_REFUSAL,
    Format.PICTURE: (
        "The file is a picture, with no text to read. "
        "Upload the original document, or a PDF made with text recognition (OCR)."
    ),
    Format.ZIP: (
        "The file is a zip, or a damaged Office file. Unpack it, or save a fresh copy, "
        "and upload the result."
    ),
}

WINMAIL_SIGNATURE = b"\x78\x9f\x3e\x22"
ZIP_SIGNATURE = b"PK\x03\x04"
_COMPOUND_SIGNATURE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

# Containers are told apart by the names of their parts. Order matters: a mail can hold
# a document, and a document a workbook.
_ZIP_PARTS = {
    b"word/document": Format.DOCX,
    b"xl/workbook": Format.WORKBOOK,
    b"workbook.xml.rels": Format.WORKBOOK,
    b"opendocument.spreadsheet": Format.WORKBOOK,
    b"opendocument.text": Format.OTHER_DOCUMENT,
}
_COMPOUND_PARTS = {
    "__properties_version".encode("utf-16-le"): Format.MSG,
    "EncryptedPackage".encode("utf-16-le"): Format.LOCKED,
    "WordDocument".encode("utf-16-le"): Format.OTHER_DOCUMENT,
    "Workbook".encode("utf-16-le"): Format.WORKBOOK,
    "Book".encode("utf-16-le"): Format.WORKBOOK,
}
_OPENINGS = {
    Format.EML: rb"(?i)(?:(?:[\w-]+:|[ \t])[^\n]*\n)*(?:MIME-Version|Message-ID|Content-Type):",
    Format.PDF: rb"(?s)(?:.{0,1000}[\r\n]|\xef\xbb\xbf)?%PDF-\d",
    Format.OTHER_DOCUMENT: rb"\{\\rtf",
    Format.WINMAIL: re.escape(WINMAIL_SIGNATURE),
    Format.PICTURE: rb"(?s)\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP|.{4}ftyphei",
    Format.HTML: rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|table)\b",
}


def identify(content: bytes) -> Format:
    """Raises Unreadable for what neither a document nor a table can be read from."""
    found = _format_of(content)
    if found in _NEVER_READABLE:
        raise Unreadable(_NEVER_READABLE[found])
    return found


def _format_of(content: bytes) -> Format:
    if content.startswith(ZIP_SIGNATURE):
        return next((kind for part, kind in _ZIP_PARTS.items() if part in content), Format.ZIP)
    if content.startswith(_COMPOUND_SIGNATURE):
        for part, kind in _COMPOUND_PARTS.items():
            if part in content:
                return kind
        raise Unreadable("The file is a damaged or unknown Office file. Save a fresh copy.")
    opening = content[:32_768]
    return next((kind for kind, mark in _OPENINGS.items() if re.match(mark, opening)), Format.TEXT)
