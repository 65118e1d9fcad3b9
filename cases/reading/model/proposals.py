"""Turn a reply into proposed facts. Nothing here judges them: that is the recheck's job."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any

from cases.reading.document import Document
from cases.reading.model.schema import Cited, Escalation, Payment, Statement
from cases.reading.model.stored import StoredReply
from ladder import kinds
from ladder.facts import Basis, Doubt, Fact, Facts
from ladder.kinds import KINDS, Kind
from ladder.money import Money
from ladder.periods import Period, Unit
from ladder.reasons import Cause
from ladder.values import CommissionBase, CommissionRate, Credit, Demand

_AMOUNT = re.compile(r"((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?) ?([a-z]{3})")
_PERIOD = re.compile(r"(\d+) (?:calendar )?(day|working day|week|month)s?")
_RATE = re.compile(r"(\d+(?:\.\d+)?) ?% of (booking|refund)")
_SET_ASIDE: dict[str, tuple[tuple[Cause, Kind[Any]], ...]] = {
    "commission": ((Cause.MODEL_ONLY, kinds.COMMISSION_TERM),),
    "timing": (
        (Cause.MODEL_ONLY, kinds.PASS_THROUGH_WINDOW),
        (Cause.MODEL_ONLY, kinds.CLAIM_WINDOW),
    ),
    "payment": ((Cause.MODEL_ONLY, kinds.CREDIT),),
    "not-money": ((Cause.MODEL_ONLY, kinds.CREDIT), (Cause.NOT_MONEY, kinds.CREDIT)),
}


def proposed_facts(content: str, document: Document) -> Facts:
    """Raises ValueError for content that is not a reply.

    An impossible value or sentence number becomes a REJECTED doubt. A sentence that the model
    set aside becomes a MODEL_ONLY doubt: its word that the sentence holds no such fact.
    """
    reply = StoredReply.model_validate_json(content)
    stated, doubts = [], []
    for kind, entry, read in _entries(reply):
        if (sentence := reply.cited(entry, document)) is None:
            doubts.append(Doubt(Cause.REJECTED, kind))
            continue
        try:
            value = sentence.words if kind is kinds.PROMISE else read()
        except ValueError:
            doubts.append(Doubt(Cause.REJECTED, kind, sentence.quote))
        else:
            stated.append(Fact(kind, value, sentence.quote, basis=Basis.MODEL))
    for aside in reply.facts:
        if aside.kind == "set_aside" and (sentence := reply.cited(aside, document)):
            meanings = _SET_ASIDE.get(_plain(aside.value), ())
            doubts += [Doubt(cause, kind, sentence.quote) for cause, kind in meanings]
    return Facts(tuple(dict.fromkeys(stated)), tuple(dict.fromkeys(doubts)))


def _entries(reply: StoredReply) -> Iterator[tuple[Kind[Any], Cited, Callable[[], Any]]]:
    for statement in reply.facts:
        # A model that has nothing to say of a kind may still list it, with no value.
        if statement.kind != "set_aside" and (statement.value or statement.kind == "promise"):
            kind = _kind_of(statement)
            yield kind, statement, partial(_value, kind, statement.value)
    yield from ((kinds.CREDIT, each, partial(_credit, each)) for each in reply.credits)
    yield from ((kinds.DEMAND, each, partial(_demand, each)) for each in reply.demands)


def _kind_of(statement: Statement) -> Kind[Any]:
    if statement.kind == "settlement":
        return kinds.DUPLICATE if _plain(statement.value) == "duplicate" else kinds.MONEY_LEFT
    return KINDS[statement.kind]


def _value(kind: Kind[Any], written: str) -> object:
    if kind.holds is str:
        return _line(written)
    return _READERS.get(kind.holds, kind.holds)(_plain(written))


def _parts(form: re.Pattern[str], written: str) -> tuple[str, ...]:
    if match := form.fullmatch(written):
        return match.groups()
    raise ValueError(f"{written} is not written as the instructions ask")


def _money(written: str) -> Money:
    figure, currency = _parts(_AMOUNT, written)
    return Money.of(figure.replace(",", ""), currency.upper())


def _period(written: str) -> Period:
    count, unit = _parts(_PERIOD, written)
    return Period(int(count) * 7) if unit == "week" else Period(int(count), Unit(f"{unit}s"))


def _rate(written: str) -> CommissionRate:
    per_cent, base = _parts(_RATE, written)
    return CommissionRate(Decimal(per_cent), CommissionBase(base))


def _has_left(written: str) -> bool:
    if written not in {"sent", "not-sent", "duplicate"}:
        raise ValueError(f"{written} is nothing that a settlement record says")
    return written != "not-sent"


_READERS: dict[type, Callable[[str], object]] = {
    Money: _money,
    Period: _period,
    CommissionRate: _rate,
    date: date.fromisoformat,
    bool: _has_left,
}


def _credit(entry: Payment) -> Credit:
    amount, reference = _money(_plain(entry.amount)), _line(entry.reference)
    credit = partial(Credit, amount, reference, on_guests_word=entry.guests_word)
    with suppress(ValueError):
        return credit(date.fromisoformat(entry.date))
    return credit()


def _demand(entry: Escalation) -> Demand:
    return Demand(_line(entry.approver), _line(entry.reason))


def _line(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())


def _plain(text: str) -> str:
    return _line(text).lower()
