"""Bytes to text, and text fit to store."""

import re
from contextlib import suppress

import chardet
from chardet.registry import lookup_encoding

from cases.files.errors import Unreadable

_LIKELY = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "cp1251", "cp1252")
# Programs put these labels on Windows-1252 and UTF-8 alike.
_EMPTY_LABELS = (None, "ascii", "iso8859-1", "utf-8")
# chardet takes a text that begins with "BM" or "OTTO" for a picture or a font.
_FIRST_WORD = re.compile(rb"\A[A-Za-z]{2,}")
_LINE_ENDS = ("\r\n", "\r", "\v", "\f", "\x85", "\u2028", "\u2029")
_COLOUR_CODE = r"\x1b\[[0-9;]*m"
_UNSTORABLE = re.compile(_COLOUR_CODE + "|[\x00-\x08\x0e-\x1f\x7f\ufeff\ufffe\uffff\ud800-\udfff]")


def decode(content: bytes, label: str = "") -> str:
    """`label` is the charset that a mail or a web page declares."""
    declared = lookup_encoding(label)
    likely = _LIKELY if declared in _EMPTY_LABELS else ("utf-8", str(declared))
    # All of the file is examined: its only £ may be on the last line.
    encoding = chardet.detect(
        _FIRST_WORD.sub(b"", content),
        include_encodings=likely,
        no_match_encoding=likely[-1],
        max_bytes=len(content) or 1,
        compat_names=False,
    )["encoding"]
    if encoding:
        with suppress(UnicodeDecodeError):
            return content.decode(encoding)
    raise Unreadable(
        "The file looks like binary data, or its text is damaged. "
        "Open it in the program that made it, and save it as UTF-8 text, CSV or PDF."
    )


def storable(text: str) -> str:
    """Give every line a plain ending, and drop what a database or a page cannot hold."""
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    return _UNSTORABLE.sub("", text)


def one_line(text: str) -> str:
    return _UNSTORABLE.sub("", " ".join(text.split()))
