"""Word lists, and the one spelling under which a word is looked up in them."""

import re
from functools import lru_cache

from cases.assets import fixture

LAYOUT = "reading/layout.toml"

_WORD = re.compile(r"[^\W\d_]+")
_POSSESSIVE = re.compile(r"['’]s\b|\(s\)")


def words_of(text: str) -> list[str]:
    """Lower case, British spelling and no plural, so that a list needs each word once."""
    return list(map(_plain, _WORD.findall(_POSSESSIVE.sub("", text.casefold()))))


def word_list(words: str) -> frozenset[str]:
    return frozenset(words_of(words))


def word_lists(section: str) -> dict[str, frozenset[str]]:
    """Those of one section of `fixtures/reading/layout.toml`."""
    return {name: word_list(words) for name, words in fixture(LAYOUT)[section].items()}


@lru_cache(maxsize=8192)
def _plain(word: str) -> str:
    word = word.replace("iz", "is")
    return word[:-1] if len(word) > 3 and word.endswith("s") and word[-2] not in "su" else word
