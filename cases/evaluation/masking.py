"""Taking a guest out of a case file, which must still read as it did."""

import re
from collections.abc import Iterable
from itertools import cycle

from cases.reading.model.masking import mask
from cases.values.mentions.dates import date_mentions
from ladder.names import name_words

_STAND_INS = ("Avery", "Bexley", "Corin", "Darcy", "Emlyn", "Farley", "Greer", "Hollis")
_WORD = re.compile(r"[^\W\d_]+")
_TITLED = re.compile(r"\b(?:Mrs?|Ms|Miss|Mx)\.?((?: [A-ZÀ-Þ][\w'’-]+){1,3})")
_IBAN = re.compile(r"\b[A-Z]{2}\d{2}(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?\b")
_PERSONAL_FIELD = re.compile(
    r"\b((?:address|date of birth|passport|account (?:no|number))[\w .]{0,10}:\s*)\S.*", re.I
)
# In lower case, a shorter name is more likely a word: will, price, bill.
_UNMISTAKABLE_LENGTH = 6


class Disguise:
    """Each part of a name keeps one stand-in, so a reader can still tell who was paid."""

    def __init__(self, text: str, guests: Iterable[str]) -> None:
        words = (word for name in (*guests, *_TITLED.findall(text)) for word in name_words(name))
        self._stand_ins = dict(zip(dict.fromkeys(words), cycle(_STAND_INS)))

    def __call__(self, text: str) -> str:
        return "\n".join(map(self._line, text.split("\n")))

    def _line(self, line: str) -> str:
        line = mask(_PERSONAL_FIELD.sub(r"\1[hidden]", _IBAN.sub("[account]", line)))
        dates = [range(day.start, day.end) for day in date_mentions(line)]

        def replace(found: re.Match[str]) -> str:
            word = found[0]
            is_common = word.islower() and len(word) < _UNMISTAKABLE_LENGTH
            if is_common or any(found.start() in day for day in dates):
                return word
            return self._stand_ins.get("".join(name_words(word)), word)

        return _WORD.sub(replace, line)
