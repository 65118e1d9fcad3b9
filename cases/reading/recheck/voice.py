"""Whose words a note gives: the property's own, or an outsider's that it passes on."""

import re

from cases.reading.document import Document, Sentence
from cases.reading.recheck.places import may_supply
from ladder import kinds
from ladder.facts import Facts

_OUTSIDERS = (
    "agent|agency|intermediary|operator|ota|partner|they|their|guest|customer|client|sender"
)
_SPEAKS = (
    r"say|said|claim(?:s|ed)|writes|wrote|state[sd]|insist|assert|alleg|repl|told|tells|ask|want"
    r"|promis|assur|guarantee|advis|confirm|expect|e?mail(?:s|ed)|messag"
)
_PASSED_ON = re.compile(r"\b(?:forwarded|pasted|according to|unverified|unsigned)\b", re.I)
_QUOTATION_MARK = re.compile('["“”]')


class Voices:
    def __init__(self, document: Document, facts: Facts) -> None:
        names = facts.values(kinds.INTERMEDIARY_NAME) + facts.values(kinds.GUEST_NAME)
        known = [re.escape(word) for name in names for word in re.findall(r"\w{4,}", name)[:1]]
        outsider = "|".join([_OUTSIDERS, *known])
        self._document = document
        # "The agency says" is a report; in "told the guest it would" the guest is not speaking.
        self._reports = re.compile(
            rf"(?:^|[,;:]|\b(?:and|but|that))\W*(?:the\s+)?(?:{outsider})\S*\s+(?:\S+\s+){{0,3}}?"
            rf"(?:{_SPEAKS})",
            re.I,
        )

    def is_ours(self, sentence: Sentence, up_to: int | None = None) -> bool:
        """Whether the property is speaking, as far as this offset into the sentence."""
        words = sentence.words[:up_to]
        return not (
            sentence.quoted
            or not may_supply(sentence, kinds.DEMAND, self._document)
            or self._reports.search(words)
            or _PASSED_ON.search(words)
            or self._is_inside_quotation(sentence)
        )

    def _is_inside_quotation(self, sentence: Sentence) -> bool:
        """Begun in an earlier sentence, left open by this one, or introduced by a colon."""
        earlier = [
            each for each in self._document.part(sentence.part) if each.number < sentence.number
        ]
        before = sum(len(_QUOTATION_MARK.findall(each.words)) for each in earlier)
        within = len(_QUOTATION_MARK.findall(sentence.words))
        introduced = any(
            each.words.endswith(":")
            and (self._reports.search(each.words) or _PASSED_ON.search(each.words))
            for each in earlier
        )
        return bool(before % 2 or within % 2 or _QUOTATION_MARK.match(sentence.words) or introduced)
