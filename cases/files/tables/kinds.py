"""Tell the exports that have readers of their own from other text, by how they open."""

import re
from enum import Enum

_OPENING_BYTES = 64 * 1024


class Kind(Enum):
    """Each value is the kind's reader, which runs in a child process."""

    CAMT = "cases.files.tables.bank.camt:read"
    MT940 = "cases.files.tables.bank.swift:read"
    OPERA_XML = "cases.files.tables.opera.xml_journal:read"


_SIGNS = {
    Kind.CAMT: re.compile(r"<.*?<(?:\w+:)?BkToCstmrStmt\b", re.DOTALL),
    Kind.OPERA_XML: re.compile(r"(?=<).*?<FINJRNLBYTRANS\b", re.DOTALL),
    # A few lines of envelope may come first.
    Kind.MT940: re.compile(r"(?:.*\n){0,12}?(?:.*\{4:)?:20:(?:.*\n){1,12}?:60[FM]?:[CD]\d{6}"),
}


def opening_of(content: bytes) -> str:
    """The first lines, with their ASCII right in any encoding. Other letters may be wrong."""
    opening = content[:_OPENING_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \r\n")
    text = re.sub(r"\r\n?", "\n", opening.decode("latin-1"))
    return text if len(content) <= _OPENING_BYTES else text.rpartition("\n")[0] or text


def kind_of(opening: str) -> Kind | None:
    return next((kind for kind, sign in _SIGNS.items() if sign.match(opening)), None)
