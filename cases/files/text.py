"""Bytes to text, and text fit to store."""

import re

import chardet

from cases.files.errors import Unreadable

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_LINE_ENDS = ("\r\n", "\r", "\v", "\f", "\x85", "\u2028", "\u2029")
_COLOUR_CODE = r"\x1b\[[0-9;]*m"
_UNSTORABLE = re.compile(_COLOUR_CODE + "|[\x00-\x08\x0e-\x1f\x7f\ufeff\ufffe\uffff\ud800-\udfff]")


def decode(content: bytes) -> str:
    # All of the file is examined: its only £ may be on the last line.
    encoding = chardet.detect(
        content, include_encodings=_ENCODINGS, max_bytes=len(content), compat_names=False
    )["encoding"]
    if encoding is None:
        raise Unreadable(
            "The file holds binary data, not text. Open it in the program that made it "
            "and save it as PDF, CSV or plain text."
        )
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as fault:
        raise Unreadable(
            "The file's characters are damaged or in an unusual encoding. Save it again as UTF-8."
        ) from fault


def storable(text: str) -> str:
    """Give every line a plain ending, and drop what a database or a page cannot hold."""
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    return _UNSTORABLE.sub("", text)
