"""The settlement record: whether money left, when and how much, and whether it had left before."""

from cases.reading.builtin.context import Context
from cases.reading.builtin.familiarity import foreign_language, unknown_words
from cases.reading.builtin.findings import GUESSED, Findings, amounts_in_field, gather, unread
from cases.reading.builtin.line import Line
from cases.reading.builtin.settlement.entries import Entry, entries_of, mentions_a_remittance
from cases.reading.builtin.settlement.outcomes import Outcome, outcome_of
from cases.reading.builtin.settlement.remittance import Remittance, likeliest
from cases.reading.layout.fields import Label
from cases.reading.layout.meaning import SAID_IN, Says
from ladder import kinds
from ladder.assurance import SURE_ENOUGH_TO_CLAIM
from ladder.facts import Doubt, Fact
from ladder.kinds import Part
from ladder.money import Money
from ladder.reasons import Cause


def read_settlement(
    context: Context, authorisation: str | None, authorised: Money | None
) -> Findings:
    """`authorisation` is the reference of the case's own, and `authorised` its amount."""
    lines = _record(context)
    fields = list(filter(_is_amount_field, lines))
    prose = [line for line in lines if not _is_amount_field(line)]
    stated = gather(
        each for line in fields for each in amounts_in_field(kinds.REMITTED, line, context)
    )
    yield from stated.stated
    yield from stated.doubts
    for line in prose:
        if language := foreign_language(line):
            yield Doubt(Cause.OTHER_LANGUAGE, kinds.MONEY_LEFT, line.quote, detail=language)
            return
    entries = list(entries_of(prose, authorisation, context))
    has_a_sum = any(each.minor for each in stated.values(kinds.REMITTED)) if fields else None
    seems_sent = bool(context.calendar.counted_from) or has_a_sum
    outcome = outcome_of((entry.says for entry in entries), seems_sent)
    left, remittance = outcome.sum(Outcome.SENT, Outcome.SENT_TWICE), Remittance(entries, context)
    if outcome.label == Outcome.UNKNOWN and has_a_sum is not None:
        is_plain = not (entries or has_a_sum)
        yield Fact(kinds.MONEY_LEFT, has_a_sum, fields[0].quote, 1.0 if is_plain else GUESSED)
        yield from remittance.day() if entries and has_a_sum else ()
    elif outcome.label == Outcome.UNKNOWN:
        says_so = any(entry.says.label == Says.NO_RECORD for entry in entries)
        if prose and not (says_so and outcome.probability >= SURE_ENOUGH_TO_CLAIM):
            yield unread(kinds.MONEY_LEFT, prose[0])
    elif outcome[Outcome.STAYED] > left:
        quote = likeliest(entries, Says.UNSENT, Says.RETURNED).line.quote
        yield Fact(kinds.MONEY_LEFT, False, quote, round(outcome[Outcome.STAYED], 2))
    else:
        yield Fact(kinds.MONEY_LEFT, True, remittance.payment.line.quote, round(left, 2))
        yield from remittance.repeats(outcome[Outcome.SENT_TWICE] / left)
        yield from remittance.day()
        yield from remittance.amount(stated.latest(kinds.REMITTED), authorised)
        yield from remittance.run()
        yield from _stray_remarks(entries)


def _record(context: Context) -> list[Line]:
    """Where parts are guessed, a sentence that also authorises the refund may have gone there."""
    return [
        line
        for line in context.lines(Part.AUTHORISATION, Part.SETTLEMENT)
        if (line.part is Part.SETTLEMENT or (context.is_loose and mentions_a_remittance(line)))
        and line.days_elapsed is None
        and not line.is_question
    ]


def _is_amount_field(line: Line) -> bool:
    if line.field is None or line.label is not Label.REMITTED or line.meaning.dates:
        return False
    return bool(line.meaning.amounts) or "amount" in line.field.caption.casefold()


def _stray_remarks(entries: list[Entry]) -> Findings:
    """No claim rests on a record that says more, beside its payment, than we have words for."""
    for entry in entries:
        if unknown_words(entry.line, *SAID_IN[Part.SETTLEMENT]) and not entry.sent_on:
            yield Doubt(Cause.STRAY_REMARK, kinds.MONEY_LEFT, entry.line.quote)
