"""A file's lines, without their margins, and which of them could be headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cases.reading.layout.fields import label_of
from cases.reading.layout.headings import heading_part, run_in_heading
from ladder.facts import Quote
from ladder.kinds import Part

_LINE = re.compile(r"^(?P<margin>(?:[^\S\n]|[>|\ufeff])*+)(?P<words>[^\n]*)", re.M)
_CONTENT = re.compile(r"[^\W_]|[£€¥₹]")


@dataclass(frozen=True, slots=True)
class Block:
    """One line or several. `spaced` marks one below an empty or ruled line, `quoted` one in
    someone's quoted mail, and `runs_in` a heading that shares its line with text."""

    quote: Quote
    heading: Part | None
    quoted: bool
    spaced: bool
    runs_in: bool = False


def lines_of(text: str) -> Iterator[Block]:
    spaced = True
    for match in _LINE.finditer(text):
        words, start = match["words"].rstrip(), match.start("words")
        if not _CONTENT.search(words):
            spaced = True
            continue
        quoted, end = ">" in match["margin"], start + len(words)
        part = heading_part(words)
        if not part and (caption := run_in_heading(words)) and not label_of(words):
            quote = Quote(caption, start, start + len(caption))
            yield Block(quote, heading_part(caption), quoted, spaced, runs_in=True)
            words, spaced = words.removeprefix(caption).lstrip(), False
        yield Block(Quote(words, end - len(words), end), part, quoted, spaced)
        spaced = False
