"""Automatic clause numbers, which Word does not store but counts as it shows a document."""

import re
from collections import defaultdict
from string import ascii_lowercase

from cases.files.documents.word_styles import OFF, Element, Styles, W, child, value

_LEVELS = range(9)
_ROMAN = {
    **{"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50},
    **{"xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1},
}
_LARGEST_IN_LETTERS = 3999


class Numbering:
    def __init__(self, part: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._lists = _by_id(part, "num", "numId")
        self._schemes = _by_id(part, "abstractNum", "abstractNumId")
        # Lists of one scheme count on from each other, unless one says where it starts.
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str, int]] = set()

    def count(self, paragraph_format: Element | None, style: str | None) -> str:
        """The number or bullet of the next paragraph, if it has one."""
        list_id = value(paragraph_format, "numPr", "numId") or self._list_of(style)
        if list_id not in self._lists or (scheme := self._scheme(list_id)) is None:
            return ""
        depth = int(value(paragraph_format, "numPr", "ilvl") or self._depth_of(style, scheme))
        overrides = _by_id(self._lists[list_id], "lvlOverride", "ilvl")
        levels = _by_id(scheme, "lvl", "ilvl") | {
            key: level
            for key, override in overrides.items()
            if (level := child(override, "lvl")) is not None
        }

        def setting(level: int, name: str) -> str:
            return value(levels.get(str(level)), name) or ""

        def start(level: int) -> int:
            override = value(overrides.get(str(level)), "startOverride")
            return int(override or setting(level, "start") or 0)

        counts = self._counts[scheme]
        if (list_id, depth) not in self._begun and value(
            overrides.get(str(depth)), "startOverride"
        ):
            counts.pop(depth, None)
        self._begun.add((list_id, depth))
        counts[depth] = counts[depth] + 1 if depth in counts else start(depth)
        for level in _LEVELS:
            if level < depth:
                counts.setdefault(level, start(level))
            elif level > depth and depth < int(setting(level, "lvlRestart") or level):
                counts.pop(level, None)

        def spell(place: re.Match[str]) -> str:
            level = int(place[1]) - 1
            is_legal = (setting(depth, "isLgl") or "off") not in OFF
            notation = "decimal" if is_legal else setting(level, "numFmt")
            return _spelled(counts.get(level, start(level)), notation)

        if setting(depth, "numFmt") == "bullet":
            return "-"
        return re.sub(r"%([1-9])", spell, setting(depth, "lvlText"))

    def _list_of(self, style: str | None) -> str:
        return self._styles.setting(style, "pPr", "numPr", "numId") or ""

    def _scheme(self, list_id: str) -> Element | None:
        scheme = self._schemes.get(value(self._lists[list_id], "abstractNumId") or "")
        if linked := value(scheme, "numStyleLink"):
            owner = self._lists.get(self._list_of(linked))
            return self._schemes.get(value(owner, "abstractNumId") or "")
        return scheme

    def _depth_of(self, style: str | None, scheme: Element) -> str:
        named = {
            value(level, "pStyle"): key for key, level in _by_id(scheme, "lvl", "ilvl").items()
        }
        depths = (named[each] for each in self._styles.lineage(style) if each in named)
        return next(depths, None) or self._styles.setting(style, "pPr", "numPr", "ilvl") or "0"


def _by_id(parent: Element | None, name: str, key: str) -> dict[str, Element]:
    children = () if parent is None else parent.iterchildren(W + name)
    return {each.get(W + key): each for each in children}


def _spelled(number: int, notation: str) -> str:
    if notation == "none":
        return ""
    if not (notation.endswith(("Letter", "Roman")) and 0 < number <= _LARGEST_IN_LETTERS):
        return f"{number:02}" if notation == "decimalZero" else str(number)
    if notation.endswith("Letter"):
        rounds, place = divmod(number - 1, len(ascii_lowercase))
        letters = ascii_lowercase[place] * (rounds + 1)
    else:
        letters = ""
        for numeral, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            letters += numeral * times
    return letters.upper() if notation.startswith("upper") else letters
