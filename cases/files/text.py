"""Bytes to text, and text fit to store."""

import re
from contextlib import suppress
from functools import cache

import chardet
from chardet.registry import lookup_encoding

from cases.files.errors import Unreadable

_LIKELY = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1250", "cp1251", "cp1252")
# Programs put these labels on Windows-1252 and UTF-8 alike.
_EMPTY_LABELS = (None, "ascii", "iso8859-1", "utf-8")
# chardet takes a text that begins with "BM" or "OTTO" for a picture or a font.
_FIRST_WORD = re.compile(rb"\A[A-Za-z]{2,}")
_ISO_8859_PAGES = range(28591, 28606)
_OTHER_PAGES = {
    **{1200: "utf-16-le", 10000: "mac-roman", 20866: "koi8-r", 21866: "koi8-u"},
    **{38598: "iso8859-8", 51932: "euc-jp", 51949: "euc-kr", 54936: "gb18030"},
    **dict.fromkeys((50220, 50221, 50222), "iso2022-jp-ext"),
}
_LINE_ENDS = ("\r\n", "\r", "\v", "\f", "\x85", "\u2028", "\u2029")
_COLOUR_CODE = r"\x1b\[[0-9;]*m"
_UNSTORABLE = re.compile(_COLOUR_CODE + "|[\x00-\x08\x0e-\x1f\x7f\ufeff\ufffe\uffff\ud800-\udfff]")


def decode(content: bytes, label: str = "") -> str:
    """`label` is the charset that a mail or a web page declares."""
    declared = charset_named(label)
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


def charset_named(label: str) -> str | None:
    """Python's name for a charset, of which mail has many spellings, such as "cp-850"."""
    return lookup_encoding(label) or lookup_encoding(re.sub(r"[-_ ]", "", label))


@cache
def windows_charset(code_page: int) -> str:
    """Outlook and RTF know a charset by its number. One that Python lacks is taken as Western."""
    is_iso = code_page in _ISO_8859_PAGES
    label = f"iso8859-{code_page - 28590}" if is_iso else f"cp{code_page}"
    return charset_named(_OTHER_PAGES.get(code_page, label)) or "cp1252"


def storable(text: str) -> str:
    """Give every line a plain ending, and drop what a database or a page cannot hold."""
    for line_end in _LINE_ENDS:
        text = text.replace(line_end, "\n")
    return _UNSTORABLE.sub("", text)


def one_line(text: str) -> str:
    return _UNSTORABLE.sub("", " ".join(text.split()))
