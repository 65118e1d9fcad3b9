"""Recognise a heading by its words, whatever its spelling, case, numbering or decoration."""

import re

from cases.reading.layout.spelling import word_lists, words_of
from ladder.kinds import Part

_NAMES = {Part[part]: names for part, names in word_lists("parts").items()}
_WORDS = word_lists("headings")
_HEADING_WORDS = _WORDS["fillers"].union(*_NAMES.values())
# A quick test that spares most lines the rest.
_ANY_NAME = re.compile("|".join(sorted({name[:4] for names in _NAMES.values() for name in names})))
_NUMBERING = re.compile(
    r"^\W*(?:(?:section|part|item|step)\s+\w{1,5}\b|\d+(?:\.\d+)*"
    r"|(?:[ivx]{1,4}|[a-h])\s*[-–—.):\]]|(?-i:[IVX]{1,4}|[B-H])\s)",
    re.I,
)
_DECORATION = re.compile(r"([^\w\s]|_)\1{3,}")
_ASIDE = re.compile(r"(?<=\w)\s+\([^()]*\)\W*$")
_CAPTION = re.compile(r"(?:\w{1,4}[.)]\s+)?[^:.\n]{4,60}[:.][*_]*(?=\s+\S)")
_LONGEST_HEADING = 120
_MOST_WORDS = 5


def heading_part(line: str) -> Part | None:
    """The part that a line announces, if it is a heading and nothing more."""
    if not _ANY_NAME.search(line.casefold()):
        return None
    line = _DECORATION.sub(r"\1", line)
    if len(line) > _LONGEST_HEADING:
        return None
    title = _ASIDE.sub("", _NUMBERING.sub("", line))
    words = words_of(title)
    if not words or not _HEADING_WORDS.issuperset(words) or words[-1] in _WORDS["never_last"]:
        return None
    if re.search(r"\d|:\s*\w", title):
        return None
    if re.search(r"[.,;][\"'”’)]*$", title) and not (title.isupper() or _NUMBERING.match(line)):
        return None
    return part_named(words)


def run_in_heading(line: str) -> str:
    """A heading that opens a line of text, as in "IV. EVIDENCE. None so far.", or ""."""
    caption = _CAPTION.match(line)
    if caption is None or not (part := heading_part(caption[0])):
        return ""
    if part is Part.NOTES:
        # "Note:" introduces a remark within a part, and "Notes:" a part of its own.
        stands_out = bool(re.search(r"notes|correspondence|remarks", caption[0], re.I))
    else:
        stands_out = caption[0].isupper() and not line.isupper()
    return caption[0] if stands_out else ""


def could_be_heading(line: str) -> bool:
    """Whether a line has the look of a heading, whatever its words."""
    title = _NUMBERING.sub("", line)
    return 0 < len(words_of(title)) <= _MOST_WORDS and not re.search(r"\d|[.!,]|:\s*\w", title)


def part_named(words: list[str]) -> Part | None:
    return next((part for part, names in _NAMES.items() if not names.isdisjoint(words)), None)
