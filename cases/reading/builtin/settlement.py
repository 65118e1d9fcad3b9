"""The settlement record: whether money left, when and how much, and whether it had left before."""

from dataclasses import dataclass
from datetime import date

from cases.reading.builtin.context import Context, Line
from cases.reading.builtin.findings import (
    LIKELY,
    SURE,
    UNSURE,
    Findings,
    amount_found,
    amounts_in_field,
    certainty_from,
    unread,
    unsure,
)
from cases.reading.layout.fields import Label
from cases.reading.layout.gist import Gist, Says, gist_of
from ladder import kinds
from ladder.facts import Fact
from ladder.kinds import Part
from ladder.money import Money

_LEFT = (Says.SENT, Says.RESENT, Says.DUPLICATE, Says.DUPLICATED_LATER)
_STAYED = (Says.UNSENT, Says.RETURNED)
_PAYING = ("pay", "remit", "channel", "credit", "retry", "receive", "whole", "stood")
# In so few words, "not yet" can only be about the payment.
_CURT = 5
_WORTH_A_LOOK = 0.2


@dataclass(frozen=True, slots=True)
class _Entry:
    line: Line
    chances: dict[Says, float]
    speaks_of_a_repeat: bool

    @property
    def says(self) -> Says:
        return max(self.chances, key=self.chances.__getitem__)

    def chance(self, *readings: Says) -> float:
        return sum(self.chances[says] for says in readings)


def read_settlement(context: Context, authorisation: str | None) -> Findings:
    lines = context.lines(Part.SETTLEMENT)
    lines = [line for line in lines if line.days_elapsed is None and not line.is_question]
    fields = [line for line in lines if _is_amount_field(line)]
    stated = [found for line in fields for found in amounts_in_field(kinds.REMITTED, line, context)]
    yield from stated
    entries = [_entry(line, authorisation) for line in lines if not _is_amount_field(line)]
    amounts = [found for found in stated if isinstance(found, Fact)]
    sum_stated = any(fact.value.minor for fact in amounts)
    last = _last_word(entries, seems_sent=sum_stated or bool(context.counted_from))
    if last is None:
        yield from _without_a_verdict(entries, fields, sum_stated=sum_stated)
    elif last.says in _STAYED:
        yield _stayed(last, entries, context, sum_stated=sum_stated)
    else:
        yield _left(last, entries, corroborated=sum_stated or bool(context.counted_from))
        payments = [entry for entry in entries if entry.says in _LEFT]
        yield from _remitted_on(payments, entries, context)
        yield from _duplicate(payments, entries, context)
        yield from _amounts_in_prose(payments, amounts, context)


def _is_amount_field(line: Line) -> bool:
    return (
        line.label is Label.REMITTED
        and not line.gist.dates
        and line.field is not None
        and (bool(line.gist.amounts) or "amount" in line.field.caption.casefold())
    )


def _entry(line: Line, authorisation: str | None) -> _Entry:
    gist = line.gist
    if authorisation and not gist.means("authorise"):
        gist = gist_of(gist.text.replace(authorisation, f"authorisation {authorisation}"))
    denies_failure = gist.means("fail", "return") and not gist.affirms("fail", "return")
    about_payment = gist.means(*_PAYING) or len(gist.words) <= _CURT
    denies_payment = gist.means("not") and about_payment and not denies_failure
    # A reading other than a plain payment needs a word in the sentence to bear it out.
    grounds = {
        Says.UNSENT: denies_payment or gist.affirms("future", "still", "fail"),
        Says.RETURNED: denies_payment or gist.affirms("fail", "return"),
        Says.RESENT: gist.affirms("retry", "twice", "fail", "other"),
        Says.DUPLICATE: _speaks_of_a_repeat(gist),
        Says.DUPLICATED_LATER: gist.means("later", "already", "other"),
        Says.NO_RECORD: gist.means("not", "unknown"),
    }
    groundless = [says for says, borne_out in grounds.items() if not borne_out]
    return _Entry(line, gist.chances_in(Part.SETTLEMENT, groundless), grounds[Says.DUPLICATE])


def _speaks_of_a_repeat(gist: Gist) -> bool:
    worded = gist.affirms("already", "twice") or (gist.affirms("other") and gist.means("authorise"))
    return worded and not gist.means("none_found", "elsewhere")


def _last_word(entries: list[_Entry], *, seems_sent: bool) -> _Entry | None:
    """The entry that says where the money is now. A record is written in order of time."""
    last = None
    for entry in entries:
        gist = entry.line.gist
        if last is None:
            settles_it = entry.says in _LEFT + _STAYED
        elif last.says in _STAYED:
            settles_it = entry.says is Says.RESENT or (entry.says is Says.SENT and bool(gist.dates))
        else:
            undone = gist.affirms("fail", "return") or not seems_sent
            settles_it = entry.says in _STAYED and undone
        if settles_it:
            last = entry
    return last


def _without_a_verdict(entries: list[_Entry], fields: list[Line], *, sum_stated: bool) -> Findings:
    if sum_stated:
        yield Fact(kinds.MONEY_LEFT, True, fields[0].quote, UNSURE if entries else LIKELY)
    elif not any(entry.says is Says.NO_RECORD for entry in entries):
        for line in [*(entry.line for entry in entries), *fields][:1]:
            yield unread(kinds.MONEY_LEFT, line)


def _stayed(
    last: _Entry, entries: list[_Entry], context: Context, *, sum_stated: bool
) -> Fact[bool]:
    agreeing = [entry for entry in entries if entry.says in _STAYED]
    chance = max(entry.chance(*_STAYED) for entry in agreeing)
    came_back = any(entry.says is Says.RETURNED for entry in agreeing)
    seems_sent = sum_stated or bool(context.counted_from)
    certainty = certainty_from(chance, corroborated=not seems_sent)
    contradicted = seems_sent or any(entry.says in _LEFT for entry in entries)
    if (contradicted and not came_back) or chance < (0.8 if seems_sent else 0.5):
        certainty = UNSURE
    return Fact(kinds.MONEY_LEFT, False, last.line.quote, certainty)


def _left(last: _Entry, entries: list[_Entry], *, corroborated: bool) -> Fact[bool]:
    after = entries[entries.index(last) :]
    risk = max(entry.chance(*_STAYED, Says.NO_RECORD) for entry in after)
    certainty = certainty_from(1 - risk, corroborated=corroborated)
    if risk > 2 * _WORTH_A_LOOK:
        certainty = UNSURE
    elif risk > _WORTH_A_LOOK and any(entry.line.gist.means("fail", "future") for entry in after):
        certainty = min(certainty, LIKELY)
    return Fact(kinds.MONEY_LEFT, True, last.line.quote, certainty)


def _dated(entries: list[_Entry], context: Context) -> list[tuple[date | None, _Entry]]:
    return [
        (context.day_in_case(mention), entry)
        for entry in entries
        for mention in entry.line.gist.dates
    ]


def _remitted_on(payments: list[_Entry], entries: list[_Entry], context: Context) -> Findings:
    """The date is that of the remittance under review."""
    for day, entry in _dated(entries, context):
        if day in context.counted_from:
            yield Fact(kinds.REMITTED_ON, day, entry.line.quote, SURE)
            return
    payments = sorted(payments, key=lambda entry: -entry.line.gist.chance_of(Part.SETTLEMENT))
    dated = _dated(payments, context) or _dated(entries, context)
    days = {day: entry for day, entry in reversed(dated) if day}
    if not dated and not context.counted_from:
        return
    if not days or any(day is None for day, _ in dated):
        yield unread(kinds.REMITTED_ON, (dated[0][1] if dated else payments[0]).line)
        return
    repeated = any(entry.says in {Says.DUPLICATE, Says.RESENT} for entry in payments)
    failed = any(entry.says is Says.RETURNED for entry in entries)
    day = max(days) if repeated or failed else next(reversed(days))
    certainty = UNSURE if context.counted_from else 0.97 if len(days) == 1 else LIKELY
    yield Fact(kinds.REMITTED_ON, day, days[day].line.quote, certainty)


def _duplicate(payments: list[_Entry], entries: list[_Entry], context: Context) -> Findings:
    likeliest = max(entries, key=lambda e: (e.speaks_of_a_repeat, e.chance(Says.DUPLICATE)))
    chance = likeliest.chance(Says.DUPLICATE)
    days = {day for day, _ in _dated(payments, context) if day}
    is_first = len(days) > 1 and min(days) in context.counted_from
    has_rival = any(
        entry.says in {Says.DUPLICATED_LATER, Says.RETURNED, Says.RESENT} for entry in entries
    )
    if likeliest.says is Says.DUPLICATE and likeliest.speaks_of_a_repeat and not is_first:
        doubtful = has_rival or (chance < 0.7 and likeliest.line.gist.means("not"))
        certainty = certainty_from(chance, corroborated=len(payments) > 1 or len(days) > 1)
        yield Fact(
            kinds.DUPLICATE,
            True,
            likeliest.line.quote,
            UNSURE if doubtful or chance < 0.5 else certainty,
        )
    elif chance > (
        0.05 if likeliest.speaks_of_a_repeat and not has_rival else 2 * _WORTH_A_LOOK
    ) or (len(payments) > 1 and len(days) > 1 and not has_rival):
        yield unsure(kinds.DUPLICATE, likeliest.line)


def _amounts_in_prose(
    payments: list[_Entry], in_fields: list[Fact[Money]], context: Context
) -> Findings:
    """A field outranks prose, which may be quoting a whole batch, but prose can cast doubt."""
    priced = [entry.line for entry in payments if entry.line.gist.amounts]
    if not priced:
        return
    mentioned = {context.money(mention) for line in priced for mention in line.gist.amounts}
    if not in_fields:
        certainty = 0.95 if len(mentioned) == 1 else UNSURE
        yield amount_found(kinds.REMITTED, priced[0].gist.amounts[0], priced[0], context, certainty)
    elif in_fields[0].value not in mentioned:
        yield unsure(kinds.REMITTED, priced[0])
