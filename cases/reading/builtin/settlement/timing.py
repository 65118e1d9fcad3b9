"""The date of the remittance under review, among the others that a record may give."""

from datetime import date

from cases.reading.builtin.context import Context
from cases.reading.builtin.findings import LIKELY, SURE, UNSURE, Finding, unread
from cases.reading.builtin.settlement.entries import Entry
from cases.reading.layout.meaning import Meaning, Says
from cases.values.mentions.dates import DateMention
from ladder import kinds
from ladder.facts import Fact

_ONLY_DATE = 0.97


def read_date(entries: list[Entry], context: Context) -> Finding | None:
    for day, entry in dated(entries, context):
        if day in context.calendar.counted_from:
            return Fact(kinds.REMITTED_ON, day, entry.line.quote, SURE)
    payments = [entry for entry in entries if entry.left]
    # The sentence that names the sum is the payment's own; others tell what became of it.
    payments.sort(key=lambda entry: not entry.meaning.amounts)
    candidates = dated(payments, context) or dated(entries, context)
    if not candidates:
        # A count of days shows that there is a date, in a form that we did not recognise.
        counted = entries and context.calendar.counted_from
        return unread(kinds.REMITTED_ON, entries[0].line) if counted else None
    days: dict[date, Entry] = {}
    for day, entry in candidates:
        if day is None:
            return unread(kinds.REMITTED_ON, entry.line)
        days.setdefault(day, entry)
    tried_before = any(
        each.says in {Says.DUPLICATE, Says.RESENT, Says.RETURNED} for each in entries
    )
    chosen = max(days) if tried_before else next(iter(days))
    certainty = (
        UNSURE if context.calendar.counted_from else _ONLY_DATE if len(days) == 1 else LIKELY
    )
    return Fact(kinds.REMITTED_ON, chosen, days[chosen].line.quote, certainty)


def dated(entries: list[Entry], context: Context) -> list[tuple[date | None, Entry]]:
    """Each date mentioned, with its entry. One that the file leaves ambiguous is None."""
    return [
        (context.calendar.day_in_case(day), entry)
        for entry in entries
        for day in entry.meaning.dates
        if not _is_the_registers(day, entry.meaning)
    ]


def _is_the_registers(day: DateMention, meaning: Meaning) -> bool:
    """As in "paid on 3 May, and put on the refund register on 9 May"."""
    is_last_of_several = len(meaning.dates) > 1 and day is meaning.dates[-1]
    lead_up = meaning.words_between(0, day.start)[-2:] if is_last_of_several else ()
    return any(word.means("register") for word in lead_up)
