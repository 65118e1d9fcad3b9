"""Whether money has left the property. What is scheduled, failed or came back has not."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import dropwhile

from cases.reading.builtin.context import Context
from cases.reading.builtin.findings import LIKELY, UNSURE, Finding, certainty_from, unread
from cases.reading.builtin.line import Line
from cases.reading.builtin.settlement.entries import STAYED, Entry
from cases.reading.builtin.settlement.timing import dated
from cases.reading.layout.meaning import Says
from ladder import kinds
from ladder.facts import Doubt, Fact
from ladder.money import Money
from ladder.reasons import Cause

# Chances that the money stayed, in a record that seems to say it left.
_WORTH_A_LOOK = 0.2
_TOO_LIKELY = 0.4
_OF_ANOTHER_PAYMENT = frozenset({Says.RESENT, Says.DUPLICATE, Says.DUPLICATED_LATER})


def read_departure(
    entries: list[Entry], fields: list[Line], amounts: list[Fact[Money]], context: Context
) -> Finding | None:
    """An amount remitted, or a count of days since the remittance, is a second witness."""
    sum_stated = any(fact.value.minor for fact in amounts)
    seems_sent = sum_stated or bool(context.calendar.counted_from)
    entries = _without_earlier_attempts(entries, context)
    last = _last_word(entries, seems_sent=seems_sent)
    if last and last.stayed:
        return _stayed(last, entries, seems_sent=seems_sent)
    if not seems_sent and not fields and (hint := _hint_that_it_stayed(entries)):
        return Fact(kinds.MONEY_LEFT, False, hint.line.quote, UNSURE)
    if last:
        left = _left(last, entries, seems_sent=seems_sent)
        # An amount field may be filled in before the money goes.
        is_borne_out = last.tells_of_paying or context.calendar.counted_from
        return left if is_borne_out else replace(left, certainty=min(left.certainty, LIKELY))
    if sum_stated:
        return Fact(kinds.MONEY_LEFT, True, fields[0].quote, UNSURE if entries else LIKELY)
    if any(entry.says is Says.NO_RECORD for entry in entries):
        return None
    if fields and (amounts or fields[0].meaning.means("not")):
        return Fact(kinds.MONEY_LEFT, False, fields[0].quote, LIKELY)
    lines = [*(entry.line for entry in entries), *fields]
    return unread(kinds.MONEY_LEFT, lines[0]) if lines else None


def _without_earlier_attempts(entries: list[Entry], context: Context) -> list[Entry]:
    """A record may give the payment first, and only then recall an attempt that failed before."""
    kept, paid_on = [], None
    for entry in entries:
        days = [day for day, _ in dated([entry], context) if day]
        if entry.left and days:
            paid_on = paid_on or max(days)
        recalls = (
            max(days) < paid_on if days and paid_on else entry.meaning.means("earlier_attempt")
        )
        if not (paid_on and entry.stayed and recalls):
            kept.append(entry)
    return kept


def _last_word(entries: list[Entry], *, seems_sent: bool) -> Entry | None:
    """The entry that says where the money is now. A record is written in order of time."""
    last = None
    for entry in entries:
        if last is None:
            decides = entry.left or entry.stayed
        elif last.stayed:
            is_dated_payment = entry.says is Says.SENT and bool(entry.meaning.dates)
            is_borne_out = seems_sent or entry.tells_of_paying
            decides = entry.says is Says.RESENT or (is_dated_payment and is_borne_out)
        else:
            was_paid = seems_sent or last.tells_of_paying
            decides = entry.stayed and (entry.meaning.affirms("fail", "return") or not was_paid)
        if decides:
            last = entry
    return last


def _hint_that_it_stayed(entries: list[Entry]) -> Entry | None:
    """A record of a payment names its amount. In one that does not, a lesser sign will do."""
    if any(entry.meaning.amounts or entry.says is Says.NO_RECORD for entry in entries):
        return None
    hints = [entry for entry in entries if entry.chance(*STAYED) > _WORTH_A_LOOK]
    return max(hints, key=lambda entry: entry.chance(*STAYED), default=None)


def _stayed(last: Entry, entries: list[Entry], *, seems_sent: bool) -> Fact[bool]:
    agreeing = [entry for entry in entries if entry.stayed]
    chance = max(entry.chance(*STAYED) for entry in agreeing)
    came_back = any(entry.meaning.affirms("fail", "return") for entry in agreeing)
    paid = any(entry.left and entry.tells_of_paying for entry in entries)
    contradicted = (seems_sent or paid) and not came_back
    certainty = certainty_from(chance, corroborated=not seems_sent)
    doubtful = contradicted or chance < 1 - _TOO_LIKELY
    plainest = max(agreeing, key=lambda entry: (entry.meaning.means("not", "fail"), entry is last))
    return Fact(kinds.MONEY_LEFT, False, plainest.line.quote, UNSURE if doubtful else certainty)


def _left(last: Entry, entries: list[Entry], *, seems_sent: bool) -> Fact[bool]:
    since = entries[entries.index(last) :]
    risk = max(entry.chance(*STAYED, Says.NO_RECORD) for entry in since)
    certainty = certainty_from(1 - risk, corroborated=seems_sent)
    failed = any(entry.meaning.affirms("fail") and entry.says is not Says.RESENT for entry in since)
    is_particular = any(entry.meaning.amounts for entry in entries) and any(
        entry.meaning.dates for entry in entries
    )
    is_in_prospect = risk > _WORTH_A_LOOK and last.meaning.affirms("future")
    if risk > _TOO_LIKELY or not (seems_sent or is_particular):
        certainty = UNSURE
    elif failed or is_in_prospect:
        certainty = min(certainty, LIKELY)
    return Fact(kinds.MONEY_LEFT, True, last.line.quote, certainty)


def stray_remarks(entries: list[Entry], departure: Fact[bool]) -> Iterator[Doubt]:
    """No claim rests on a record that says more, after its payment, than we can account for."""
    for entry in dropwhile(lambda each: each.line.quote != departure.quote, entries):
        meaning = entry.meaning
        is_explained = entry.clears_a_repeat or entry.says in _OF_ANOTHER_PAYMENT
        gives_details = meaning.amounts or meaning.references or meaning.dates
        is_familiar = gives_details or meaning.means("stood", "receive", "only")
        is_payment = entry.line.quote == departure.quote
        if not is_explained and (
            meaning.means("not", "amiss", "part") or not (is_payment or is_familiar)
        ):
            yield Doubt(Cause.STRAY_REMARK, kinds.MONEY_LEFT, entry.line.quote)
