"""What reading a document gives."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from cases.files import limits
from cases.files.entries import Entry
from cases.files.errors import Unreadable
from cases.files.text import decode, storable

_MOST_BYTES_IN_A_CHARACTER = 4
# A fax header, a date of receipt or a signing service puts up to this many on a scan.
STAMP_WORDS = 40
# A reader puts this before a superscript.
RAISED = "\ufdd0"


@dataclass(frozen=True)
class MailHeaders:
    """Each text is one line, and empty where the mail lacks it. The date has a time zone."""

    sender: str
    subject: str
    date: datetime | None


@dataclass(frozen=True)
class Page:
    """Of a PDF or a picture file. A scan's `text` is what it has besides the picture."""

    text: str = ""
    is_scan: bool = False
    has_text_layer: bool = False  # the scanner did the OCR, and `text` is all of the page
    has_unread_picture: bool = False


@dataclass(frozen=True)
class Scan:
    """A stretch of a text that OCR read from one page. `key` finds the page's picture."""

    key: str
    label: str
    start: int
    end: int


@dataclass(frozen=True)
class DocumentText:
    """`warnings` name parts of the file that `text` lacks, such as a page that is illegible."""

    text: str
    attachments: tuple[Entry, ...] = ()
    mail: MailHeaders | None = None
    warnings: tuple[str, ...] = ()
    scans: tuple[Scan, ...] = ()


def checked_text(raw: str, warnings: Sequence[str] = ()) -> str:
    """The `warnings` say why there may be none."""
    check_length(len(raw))
    text = storable(raw)
    if not text.strip():
        why = " ".join(warnings) or "Check that it is the right file."
        raise Unreadable(f"The file has no text in it. {why}")
    return text


def with_superscripts_apart(text: str) -> str:
    """A footnote's number is no part of the figure before it."""
    return re.sub(rf"(?<=\d){RAISED}(?=\d)", " ^", text).replace(RAISED, "")


def decode_within_limit(content: bytes) -> str:
    check_encoded_length(content)
    return decode(content)


def check_encoded_length(content: bytes) -> None:
    """Refuse a text that is too long in any encoding, without the cost of decoding it."""
    check_length(len(content) // _MOST_BYTES_IN_A_CHARACTER)


def check_length(characters: int) -> None:
    if characters > limits.MAX_TEXT_CHARACTERS:
        raise Unreadable(
            f"The document is longer than {limits.MAX_TEXT_CHARACTERS:,} characters. "
            "Upload only the part that matters."
        )
