"""Telling a person's name from a role, a team, a company or a machine."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

from cases.assets import fixture

_WORDS = {kind: frozenset(words.split()) for kind, words in fixture("reading/names.toml").items()}
_MAKES_A_THING = _WORDS["companies"] | _WORDS["machines"]
_NEVER_IN_A_NAME = _WORDS["roles"].union(
    _WORDS["teams"], _WORDS["placeholders"], _WORDS["openers"], _WORDS["calendar"]
)
TITLES = sorted(_WORDS["titles"])
_TITLE = "|".join(TITLES)
_LONGEST_NAME = 6

_TOKEN = re.compile(rf"(?i:\b(?:{_TITLE})\.)|\b[^\W\d_]\.|\w+(?:(?:-|['’](?!s\b))\w+)*|\S")


@dataclass(frozen=True, slots=True)
class NameMention:
    name: str
    start: int
    end: int


def names_in(text: str) -> list[str]:
    """A name has two parts or more: a lone capitalised word could as well be a team or a firm."""
    return [mention.name for mention in name_mentions(" ".join(text.split()))]


def name_mentions(line: str) -> Iterator[NameMention]:
    for could_be_name, tokens in groupby(_TOKEN.finditer(line), key=_could_be_in_a_name):
        run = list(tokens)
        if could_be_name and not _is_a_thing(run):
            yield from _names_among(line, run)


def without_firm(line: str, names: Sequence[str]) -> str:
    """The line with "Agent" for the intermediary, so that no reading hangs on its name."""
    pattern = _firm_pattern(tuple(names))
    return pattern.sub("Agent", line) if pattern else line


@lru_cache(maxsize=64)
def _firm_pattern(names: tuple[str, ...]) -> re.Pattern[str] | None:
    """A firm goes by its whole name, or by as many of its first words as are distinctive."""
    spelt = [re.sub(r"\.[a-z]+\b", "", name).removeprefix("The ").split() for name in names]
    openings = {" ".join(words[:length]) for words in spelt for length in range(1, len(words) + 1)}
    common = _NEVER_IN_A_NAME | _MAKES_A_THING | _WORDS["titles"] | {"first", "st"}
    usable = sorted(
        (each for each in openings if each.lower() not in common), key=len, reverse=True
    )
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, usable))})(?!\w)") if usable else None


def _could_be_in_a_name(token: re.Match[str]) -> bool:
    word = token[0]
    return word in _WORDS["particles"] or (word[0].isupper() and not any(map(str.isdigit, word)))


def _is_a_thing(run: list[re.Match[str]]) -> bool:
    """The last word decides: "Harbour Lights Travel", but "Hotel Manager Ada Byrne"."""
    last = run[-1][0].lower().rpartition("-")[2]
    return last in _MAKES_A_THING or last in _WORDS["teams"]


def _names_among(line: str, run: list[re.Match[str]]) -> Iterator[NameMention]:
    for common, tokens in groupby(run, key=_is_common_word):
        parts = list(tokens)
        capitalised = [part[0] for part in parts if part[0] not in _WORDS["particles"]]
        spelt_out = [word for word in capitalised if len(word.rstrip(".")) > 1]
        if not common and 2 <= len(capitalised) <= _LONGEST_NAME and spelt_out:
            start, end = parts[0].start(), parts[-1].end()
            yield NameMention(line[start:end], start, end)


def _is_common_word(token: re.Match[str]) -> bool:
    word = token[0].lower().rpartition("-")[2]
    return word in _NEVER_IN_A_NAME or word in _MAKES_A_THING
