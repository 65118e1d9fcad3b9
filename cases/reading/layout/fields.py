"""Labelled fields, such as "Amount remitted upstream: 412.00 USD", under any usual label."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from cases.assets import fixture
from cases.reading.layout.spelling import LAYOUT, word_list, word_lists, words_of


class Label(Enum):
    MAIL = auto()
    CASE = auto()
    PERIOD = auto()
    PROPERTY = auto()
    INTERMEDIARY = auto()
    BOOKING = auto()
    BOOKING_MODEL = auto()
    GUEST = auto()
    GUEST_PAID = auto()
    AUTHORISATION = auto()
    AUTHORISED = auto()
    COMMISSION = auto()
    REASON = auto()
    REMITTED = auto()
    CURRENCY = auto()
    AGREEMENT = auto()
    DEMAND_FLAG = auto()
    INTAKE = auto()


_WORDS = word_lists("fields")
_LABELS = {
    Label[label]: list(map(word_list, groups))
    for label, groups in fixture(LAYOUT)["labels"].items()
}
_FIELD = re.compile(
    r"[-*•|_\s]{0,8}(?P<label>[^\W\d][^:=|\t]{0,60}?)[*_]{0,2}"
    r"(?:\s*[:=|\t]|\s?\.{2,}:?|\s\.\s|\s[-–—]\s|\s{2,})[*_\s]*(?P<value>.*)",
    re.S,
)


@dataclass(frozen=True, slots=True)
class Field:
    """`label` is None for a caption that names nothing we read, such as "Subject"."""

    caption: str
    label: Label | None
    value: str


@lru_cache(maxsize=512)
def field_of(text: str) -> Field | None:
    match = _FIELD.match(text)
    if match is None:
        return None
    value = " ".join(match["value"].split()).strip("|*_ ")
    return Field(match["label"].strip(), _label(match["label"]), value)


def label_of(text: str) -> Label | None:
    field = field_of(text)
    return field.label if field else None


@lru_cache(maxsize=1024)
def _label(caption: str) -> Label | None:
    if any(map(str.isdigit, caption)):
        return None
    words = set(words_of(re.sub(r"\([^()]*\)", "", caption)))
    if len(words) == 1 and words <= _WORDS["mail_headers"]:
        return Label.MAIL
    for label, groups in _LABELS.items():
        if all(words & group for group in groups) and words <= _WORDS["fillers"].union(*groups):
            return label
    return None
