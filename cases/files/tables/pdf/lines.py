"""A page as lines of phrases, each with its place."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from pdfplumber.page import Page
from pdfplumber.utils.clustering import cluster_objects

from cases.files.text import one_line

_UNIT = r"(?:[A-Z]{3}|[A-Z]{0,2}[$€£¥₹]|CR|DR|kr\.?|zł|Kč|Ft)"
_DECIMAL = r"(?:\d{1,3}(?:[ .,'’]\d{3})+|\d+)[.,]\d{2,3}"
_SIGNED = rf"[-+−–(]? ?(?:{_UNIT} ?)?[-+−–(]?(?:%s)[-)]?(?: ?{_UNIT}){{0,2}}\)?"
AMOUNT = re.compile(_SIGNED % _DECIMAL)
NUMBER = re.compile(_SIGNED % rf"{_DECIMAL}|\d[\d .,'’]*")
ENDING_AMOUNT = re.compile(rf"(?<![^ :]){AMOUNT.pattern}$")
AMOUNT_WITHIN = re.compile(r"(?<![\d.,/])\d[\d.,]*[.,]\d\d(?![.,/]?\d| ?%)")

_PAGE_NUMBER = re.compile(
    r"\b(?:page|seite|p[aá]gina|p[aá]g\.?|blad|blatt) ?:? ?\d+\b"
    r"|^[- ]*\d{1,3}[- ]*$|(?:^|[^\d/ ] )\d{1,3} ?/ ?\d{1,3}$",
    re.IGNORECASE,
)
# In widths of the line's average letter, which a space never exceeds.
_PHRASE_GAP = 1.15
_MARGIN = 0.1


@dataclass(frozen=True, slots=True)
class Phrase:
    """Words that stand close together. `words` is empty where there is only one."""

    text: str
    left: float
    right: float
    words: tuple["Phrase", ...] = ()

    @classmethod
    def of(cls, words: Sequence["Phrase"]) -> "Phrase":
        if len(words) == 1:
            return words[0]
        text = " ".join(word.text for word in words)
        return cls(text, words[0].left, words[-1].right, tuple(words))


@dataclass(frozen=True, eq=False)
class Line:
    """`gap` is the space above it, in heights of its type. `walls` are the rules that cross it."""

    phrases: tuple[Phrase, ...]
    font: str
    gap: float
    under_rule: bool
    walls: tuple[float, ...]
    in_margin: bool

    @property
    def texts(self) -> list[str]:
        return [phrase.text for phrase in self.phrases]

    @property
    def text(self) -> str:
        return " ".join(self.texts)

    @property
    def has_amount(self) -> bool:
        return bool(AMOUNT_WITHIN.search(self.text)) or any(map(AMOUNT.fullmatch, self.texts))

    @property
    def numbers_the_page(self) -> bool:
        return bool(_PAGE_NUMBER.search(self.text)) and not self.has_amount


def page_lines(page: Page) -> list[Line]:
    # Following the flow keeps text that overruns its cell from mingling with the next cell's.
    found = page.filter(_is_level).extract_words(
        use_text_flow=True, return_chars=True, x_tolerance_ratio=0.15
    )
    # Some writers print text twice to make it bold.
    words = {(word["text"], round(word["x0"] / 2), round(word["top"] / 2)): word for word in found}
    rules = [edge["top"] for edge in page.horizontal_edges if edge["width"] > 15]
    uprights = page.vertical_edges
    lines = []
    last_top = last_bottom = -float(page.height)
    for group in cluster_objects(list(words.values()), _middle, tolerance=2.5):
        group.sort(key=lambda word: word["x0"])
        top, bottom = min(word["top"] for word in group), max(word["bottom"] for word in group)
        middle = (top + bottom) / 2
        walls = sorted({edge["x0"] for edge in uprights if edge["top"] < middle < edge["bottom"]})
        lines.append(
            Line(
                phrases=_phrases(group, walls),
                font=group[0]["chars"][0]["fontname"],
                gap=(top - last_bottom) / max(bottom - top, 1),
                under_rule=any((last_top + last_bottom) / 2 < rule < middle for rule in rules),
                walls=tuple(walls),
                in_margin=not _MARGIN < middle / page.height < 1 - _MARGIN,
            )
        )
        last_top, last_bottom = top, bottom
    return lines


def _is_level(thing: dict[str, Any]) -> bool:
    """A watermark runs across the table at a slant."""
    along, up, *_ = thing.get("matrix", (1, 0))
    return bool(abs(up) < 0.1 * abs(along))


def _middle(word: dict[str, Any]) -> float:
    return float(word["top"] + word["bottom"]) / 2


def _phrases(group: list[dict[str, Any]], walls: list[float]) -> tuple[Phrase, ...]:
    words = [
        Phrase(one_line(unicodedata.normalize("NFC", word["text"])), word["x0"], word["x1"])
        for word in group
    ]
    letter = sum(word.right - word.left for word in words) / sum(len(w["text"]) for w in group)
    runs = [[words[0]]]
    for before, word in pairwise(words):
        walled = any(before.right - 1 <= wall <= word.left + 1 for wall in walls)
        if walled or not -1 < word.left - before.right <= _PHRASE_GAP * letter:
            runs.append([])
        runs[-1].append(word)
    return tuple(map(Phrase.of, runs))
