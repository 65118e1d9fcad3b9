"""Labelled fields, such as "Amount remitted upstream: 412.00 USD", under any usual label."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from cases.reading.layout.spelling import word_list, words_of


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


# A label holds a word of each group, and no words besides but fillers. The first to fit wins.
_GROUPS = {
    Label.BOOKING_MODEL: ("model collect collection collected merchant type basis modality",),
    Label.COMMISSION: ("commission comm margin markup cut",),
    Label.REMITTED: ("remitted remittance upstream sent settled settlement transferred wired",),
    Label.GUEST_PAID: (
        "paid gross payment price charged prepaid pd collected",
        "guest customer traveller client pax gross",
    ),
    Label.AUTHORISED: (
        "authorised approved sanctioned granted refund",
        "authorised approved sanctioned granted amount amt sum value due",
    ),
    Label.AUTHORISATION: ("authorisation auth",),
    Label.REASON: ("reason",),
    Label.CURRENCY: ("currency",),
    Label.DEMAND_FLAG: ("demand escalation", "flag flagged"),
    Label.INTAKE: ("register registered intake",),
    Label.PERIOD: ("period quarter",),
    Label.AGREEMENT: ("agreement contract",),
    Label.CASE: ("case ticket",),
    Label.BOOKING: ("booking reservation locator res bkg",),
    Label.INTERMEDIARY: ("intermediary agent agency ota operator channel partner wholesaler",),
    Label.PROPERTY: ("property hotel",),
    Label.GUEST: ("guest customer traveller client",),
}
_FILLERS = word_list(
    """
    the this a an of on at by to for in our total amount amt sum value net rate refund name number
    no ref reference id code date since booking reservation guest lead property hotel travel tour
    intermediary agent agency ota payment time cancellation reporting accounting distribution
    channel platform from us added entered logged
    """
)
_MAIL_HEADERS = word_list("from to cc date sent subject re")
_LABELS = {label: [word_list(group) for group in groups] for label, groups in _GROUPS.items()}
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
    if len(words) == 1 and words <= _MAIL_HEADERS:
        return Label.MAIL
    for label, groups in _LABELS.items():
        if all(words & group for group in groups) and words <= _FILLERS.union(*groups):
            return label
    return None
