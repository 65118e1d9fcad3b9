"""Tell the name of a column from a value or a title."""

import re
import unicodedata
from collections.abc import Sequence

from cases.assets import fixture

# Amounts, dates and references have digits like these; "Address 2" and "VAT 20%" do not.
VALUE = re.compile(r"^\W*\d[\W\d]*$|\d{3}|\d[.,/:-]\d")

_LISTED = {
    kind: tuple(words.split()) for kind, words in fixture("imports/header_words.toml").items()
}


def names_money(cell: str) -> bool:
    return _names("money", cell)


def known_headings(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if _names("money", cell) or _names("other", cell))


def header_score(cells: Sequence[str]) -> int:
    values = sum(1 for cell in cells if VALUE.search(cell))
    names = sum(1 for cell in cells if any(map(str.isalpha, cell)) and not VALUE.search(cell))
    # "Property:" introduces a value, unless every column is headed that way.
    captions = sum(1 for cell in cells if cell.endswith(":"))
    return names - values - (captions if captions < names else 0)


def _names(kind: str, cell: str) -> bool:
    plain = unicodedata.normalize("NFKD", cell[:200].casefold()).encode("ascii", "ignore")
    words = re.findall("[a-z]+", plain.decode())
    return any(word in _LISTED[kind] or word.endswith(_LISTED[f"{kind}_endings"]) for word in words)
