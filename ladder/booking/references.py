"""References as they are compared: whatever their punctuation, or a spreadsheet did to them."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from itertools import pairwise

from ladder.names import fold

# Marks the key of a number that a spreadsheet has rounded, as in 4.471E+09.
ROUNDED = "~"
LONGEST_KEY = 100
MOST_KEYS_IN_A_TEXT = 200

_SCIENTIFIC = re.compile(r"([1-9](?:[.,][0-9]{1,14})?)E\+([0-9]{1,2})", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"X+|NA|NIL|NONE|NULL|TB[ACD]|UNKNOWN|NONREF|NOTPROVIDED|SN|ND|9{5,}")
_WORD = re.compile(r"[^\W_](?:[\w./-]*[^\W_])?")
_LETTERS_AROUND = re.compile(r"^[^\W\d_]+[._-]|[._-][^\W\d_]+$")
_YEAR = re.compile(r"199\d|20\d\d")
_LONGEST_PREFIX = 4
_SHORTEST_IN_TEXT = 4
_SHORTEST_CODE = 6


@lru_cache(maxsize=2**14)
def key_of(reference: str) -> str:
    """Empty for a placeholder. Keys are stored, so a change here needs a migration."""
    if rounded := _SCIENTIFIC.fullmatch(reference):
        return f"{ROUNDED}{rounded[1].replace(',', '.')}E{int(rounded[2])}"
    key = re.sub(r"[\W_]", "", fold(reference)).upper()[:LONGEST_KEY]
    key = key.lstrip("0") if key.isdecimal() else key
    return "" if _PLACEHOLDER.fullmatch(key) else key


def words_in(text: str) -> list[str]:
    """The whole words of a text that could be references, in their order."""
    return [word for word in _WORD.findall(text) if _could_be_one(word)]


def keys_in(text: str) -> frozenset[str]:
    """Also of a word joined to a label, as in "REF/4471", or split from its prefix: "RF 26/1"."""
    words = _WORD.findall(text)[:MOST_KEYS_IN_A_TEXT]
    found = [*words, *(piece for word in words if "/" in word for piece in word.split("/"))]
    found += [bare for word in found if (bare := _LETTERS_AROUND.sub("", word, 1)) != word]
    found += [
        prefix + word
        for prefix, word in pairwise(words)
        if len(prefix) <= _LONGEST_PREFIX and prefix.isupper() and word[0].isdigit()
    ]
    return frozenset(key_of(word) for word in found if _could_be_one(word)) - {""}


def _could_be_one(word: str) -> bool:
    if any(map(str.isdigit, word)):
        return len(word) >= _SHORTEST_IN_TEXT and not _YEAR.fullmatch(word)
    return len(word) >= _SHORTEST_CODE and word.isalpha() and word.isupper()


def rounds_to(key: str, rounded: str) -> bool:
    number = Decimal(rounded.removeprefix(ROUNDED))
    precision = Context(len(number.as_tuple().digits), ROUND_HALF_UP)
    return key.isascii() and key.isdecimal() and precision.create_decimal(key) == number


def contradict(one: str, other: str) -> bool:
    """Two different numbers of one series. Another system's number says nothing against ours."""
    ours, theirs = key_of(one), key_of(other)
    return bool(ours and theirs) and ours != theirs and _series(ours) == _series(theirs)


def _series(key: str) -> str | int:
    return len(key) if key.isdecimal() else re.sub(r"\d+", "#", key)
