"""Bytes to text, and text fit to store."""

import re

import chardet

from cases.files import limits
from cases.files.errors import Unreadable

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# On short Western text, chardet picks a Central European or Cyrillic page a third of the time.
# So each is a candidate only where Windows-1252 would give something that no Western word has.
_LIKELY_WHERE = {
    "cp1250": re.compile(
        rb"(?=[\x80-\xff])(?:[\x8d\x8f\x9d]"  # unassigned
        rb"|[\xa3\xa5\xaf\xb3\xbc][a-z\xe0-\xff]{2}"  # £ucja
        rb"|(?<=[a-z\xe0-\xff]{2})[\xb3\xb9\xbe\xbf]|(?<=[A-Za-z])[\xb3\xb9\xbf][a-z]"  # Pawe³
        rb"|[\x8c\x9c][b-df-hj-np-tw\xe6]|\xf1[cs]|(?<=i)\xe6(?![a-z])"  # Œliwiñski, Mariæ
        rb"|\xf8[\xe1\xed]|[\xec\xf9][a-z]|\xf5(?!e)"  # Jiøí, Zdenìk, Gyõzõ
        rb"|\xc8[aeiou\xe1\xed]|\xe8[aiou\xe1\xed])"  # Èerný
    ),
    "cp1251": re.compile(rb"[\xc0-\xff]{4}"),
}
_LINE_ENDS = ("\r\n", "\r", "\v", "\f", "\x85", "\u2028", "\u2029")
_COLOUR_CODE = r"\x1b\[[0-9;]*m"
_UNSTORABLE = re.compile(_COLOUR_CODE + "|[\x00-\x08\x0e-\x1f\x7f\ufeff\ufffe\uffff\ud800-\udfff]")


def decode(content: bytes) -> str:
    opening = content[: limits.MEGABYTE]
    likely = [*_ENCODINGS, *(page for page, sign in _LIKELY_WHERE.items() if sign.search(opening))]
    # All of the file is examined: its only £ may be on the last line.
    encoding = chardet.detect(
        content, include_encodings=likely, max_bytes=len(content), compat_names=False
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


def one_line(text: str) -> str:
    return _UNSTORABLE.sub("", " ".join(text.split()))
