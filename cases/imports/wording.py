"""The headings and words that exports use, as listed in `wording.toml`."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from cases.imports.fields import FIELDS
from cases.imports.models import Contents, Says
from cases.values import Answers, Choice, Parsed, Question
from cases.values.columns import BadCell, parse_each, tidy
from ladder.names import fold
from ladder.values import BookingModel

# A column with more unknown words than this is the wrong column, and not worth asking about.
MOST_QUESTIONS = 8

_SYNONYMS = {
    **dict.fromkeys(("reference", "number", "no", "nr", "num", "id", "#"), "ref"),
    **dict.fromkeys(("value", "total", "sum", "amt"), "amount"),
    **dict.fromkeys(("on", "at"), "date"),
    "%": "pct",
    "authorization": "authorisation",
    "authorized": "authorised",
}
_FILLERS = {"the", "of", "to", "s", "de", "del", "des", "di", "du", "la", "della"}

# Each meaning that a word can have: its value, and how to offer it to a person.
_UNKNOWN = {"unknown": (None, "Neither: treat it as unknown")}
_MEANINGS: dict[str, dict[str, tuple[Any, str]]] = {
    "booking_model": {
        "property-collect": (BookingModel.PROPERTY_COLLECT, "The property took the guest's money"),
        "agency-collect": (BookingModel.AGENCY_COLLECT, "The intermediary took the guest's money"),
        **_UNKNOWN,
    },
    "money_left": {
        "yes": (True, "The money has left the property"),
        "no": (False, "It has not left: it is scheduled, failed or came back"),
        **_UNKNOWN,
    },
    "outcome": {
        "paid": (Says.PAID, "The guest was credited"),
        "reversed": (Says.REVERSED, "A credit was taken back"),
        "nothing": (Says.NOTHING, "Neither: leave those rows out"),
    },
    "not_paid": {
        "yes": (True, "The guest has not been paid yet"),
        "no": (False, "It does not say that"),
    },
}


@cache
def _wording() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("wording.toml").read_text("utf-8"))


@lru_cache(maxsize=2**12)
def plain(cell: str) -> str:
    """A cell's words, so that "Credit_Note" is "credit note"."""
    return " ".join(re.findall(r"[^\W_]+", fold(cell))) or cell.strip()


def heading(name: str) -> frozenset[str]:
    """A heading's words, without a unit or a note in brackets."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\((?!%|\d)[^)]*\)", " ", name))
    words = re.findall(r"[^\W_]+|[%#]", fold(spaced))
    return frozenset(_SYNONYMS.get(word, word) for word in words) - _FILLERS


@cache
def headings_for(field: str, contents: Contents) -> list[frozenset[str]]:
    listed = [FIELDS[field].label, *_split(_wording()["headings"][field])]
    if contents == Contents.REMITTANCES:
        listed += _split(_wording()["remittance_headings"].get(field, ""))
    return list(map(heading, listed))


@cache
def payout_headings() -> set[frozenset[str]]:
    return set(map(heading, _split(_wording()["payouts"]["headings"])))


def payout_rows() -> list[str]:
    return _split(_wording()["payouts"]["rows"])


@cache
def row_words(sort: str) -> frozenset[str]:
    """The words that mark a "refund" row or a "total" row."""
    return frozenset(_split(_wording()["rows"][sort]))


@cache
def known_words(field: str) -> dict[str, str]:
    listed = _wording()["words"][field]
    return {word: meaning for meaning, words in listed.items() for word in _split(words)}


def parse_words(field: str, cells: Sequence[str], answers: Answers) -> Parsed[Any]:
    """Read a column of statuses or the like. Raises NeedsAnswer about a word that is new."""
    known, meanings = known_words(field), _MEANINGS[field]
    tidied = [tidy(cell) for cell in cells]
    strange = {plain(cell) for cell in set(tidied) if cell} - known.keys()

    def parse(_position: int, cell: str) -> Any:
        if meaning := known.get(plain(cell)):
            return meanings[meaning][0]
        if len(strange) > MOST_QUESTIONS:
            raise BadCell(f"is not a {FIELDS[field].label.lower()}: check the column's meaning")
        question = Question(
            topic=f"{field}:{plain(cell)}",
            text=f"What does “{cell[:60]}” mean?",
            example=cell[:60],
            choices=tuple(Choice(name, label) for name, (_, label) in meanings.items()),
        )
        return meanings[question.answer_from(answers)][0]

    return parse_each(tidied, parse)


def _split(listed: str) -> list[str]:
    return [" ".join(entry.split()) for entry in listed.split("|") if entry.strip()]
