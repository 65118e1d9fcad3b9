"""Recognise a heading by its words, whatever its spelling, case, numbering or decoration."""

import re

from cases.reading.layout.vocabulary import vocabulary, words_of
from ladder.kinds import Part

# A heading names its part with one of these. The first part that it names wins.
_NAMES = {
    Part.NOTES: vocabulary("notes correspondence comments remarks observations communications"),
    Part.INTAKE: vocabulary("intake register registration"),
    Part.EVIDENCE: vocabulary("evidence downstream proof confirmations advices"),
    Part.TERMS: vocabulary("terms agreement contract clauses provisions contractual"),
    Part.SETTLEMENT: vocabulary("remittance settlement upstream remitted"),
    Part.AUTHORISATION: vocabulary("authorisation authority approval authorised"),
}
# Its other words are all among these.
_FILLERS = vocabulary(
    """
    a and the of on to for from in with our its this any other further additional general
    refund case file record details summary status history log entry information extract excerpt
    documented relevant applicable key signed distribution agency agent intermediary ota partner
    guest property hotel payment paid credit received internal staff desk conditions supporting
    """
)
_HEADING_WORDS = _FILLERS.union(*_NAMES.values())
_NUMBERING = re.compile(
    r"^\W*(?:(?:section|part|item|step)\s+\w{1,5}\b|\d+(?:\.\d+)*|(?:[ivx]{1,4}|[a-h])\s*[-–—.):\]])",
    re.I,
)
_ASIDE = re.compile(r"(?<=\w)\s*\([^()]*\)\W*$")
_LONGEST_HEADING = 120


def heading_part(line: str) -> Part | None:
    """The part that a line announces, if it is a heading and nothing more."""
    if len(line) > _LONGEST_HEADING:
        return None
    title = _ASIDE.sub("", _NUMBERING.sub("", line))
    words = words_of(title)
    if not _HEADING_WORDS.issuperset(words) or re.search(r"\d|:\s*\w", title):
        return None
    if title.rstrip().endswith((".", ",")) and not (title.isupper() or title != line):
        return None
    return part_named(words)


def part_named(words: list[str]) -> Part | None:
    return next((part for part, names in _NAMES.items() if not names.isdisjoint(words)), None)
