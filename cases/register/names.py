"""Which property or intermediary a piece of text means."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Generic, TypeVar

from cases.models import Intermediary, Property
from cases.values.vocabulary import plain, words

P = TypeVar("P", Property, Intermediary)

# A shorter word or name turns up inside unrelated ones.
_TELLING_LENGTH = 4
_SQUASHED_LENGTH = 7


class Names(Generic[P]):
    """For a payee, a title or a remark, which seldom spell a name as it is on file."""

    def __init__(self, parties: Iterable[P]) -> None:
        self._spellings: list[tuple[str, P]] = [
            (name, party) for party in parties for name in map(_bare, party.spellings) if name
        ]
        self._by_word: dict[str, set[P]] = defaultdict(set)
        for name, party in self._spellings:
            for word in name.split():
                if len(word) >= _TELLING_LENGTH and not words("names").meaning(word):
                    self._by_word[word].add(party)
        self._found: dict[str, list[P]] = {}

    def only(self, text: str) -> P | None:
        found = self.within(text)
        return found[0] if len(found) == 1 else None

    def within(self, text: str) -> list[P]:
        if text not in self._found:
            self._found[text] = self._search(text)
        return self._found[text]

    def _search(self, text: str) -> list[P]:
        """Those named in full or, failing that, by a word that only one name has."""
        spaced = f" {plain(text)} "
        squashed = spaced.replace(" ", "")
        whole = [
            (name, party)
            for name, party in self._spellings
            if f" {name} " in spaced
            or (len(name) >= _SQUASHED_LENGTH and name.replace(" ", "") in squashed)
        ]
        longest = [party for name, party in whole if not any(_is_part(name, n) for n, _ in whole)]
        by_word = (self._by_word.get(word, set()) for word in spaced.split())
        return list(
            dict.fromkeys(longest or (next(iter(each)) for each in by_word if len(each) == 1))
        )


def _bare(name: str) -> str:
    """Without its legal form."""
    return re.sub(rf"(?: (?:{words('names').pattern('legal_form')}))+$", "", plain(name))


def _is_part(name: str, of: str) -> bool:
    return name != of and name in of
