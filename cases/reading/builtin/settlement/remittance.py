"""The remittance that left: its date and amount, and whether it had left before."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

from cases.reading.builtin.context import Context
from cases.reading.builtin.findings import (
    GUESSED,
    WORTH_A_LOOK,
    Findings,
    amount_found,
    amounts_in_prose,
    unread,
    unsure,
)
from cases.reading.builtin.settlement.entries import Entry
from cases.reading.builtin.settlement.outcomes import with_witness
from cases.reading.layout.meaning import Says
from cases.values.mentions.references import shape_of
from ladder import kinds
from ladder.facts import Fact
from ladder.money import Money


@dataclass
class Remittance:
    entries: list[Entry]
    context: Context

    @cached_property
    def payment(self) -> Entry:
        return likeliest(self.entries, Says.SENT, Says.RESENT)

    def repeats(self, chance: float) -> Findings:
        """A missed duplicate could become a wrongful demand, so any trace of one is shown."""
        line, days = likeliest(self.entries, Says.DUPLICATE).line, sorted(filter(None, self._sent))
        if len(days) > 1 and self._counted == days[0]:
            # Only the later remittance is the duplicate, and that is not the one under review.
            return
        runs = {run for entry in self.entries for run in entry.runs}
        is_twice = len(days) > 1 or len(runs) > len(set(map(shape_of, runs)))
        has_traces = is_twice and not self._tells(Says.RETURNED, Says.RESENT, Says.DUPLICATED_LATER)
        chance = with_witness(chance) if has_traces else chance
        if chance > 1 - chance:
            # It gives up any claim, so it must be as sure as a claim is.
            certainty = round(chance, 2) if 1 - chance < WORTH_A_LOOK else GUESSED
            yield Fact(kinds.DUPLICATE, True, line.quote, certainty)
        elif has_traces or chance > WORTH_A_LOOK:
            yield unsure(kinds.DUPLICATE, line)

    def day(self) -> Findings:
        """Of the remittance under review: the last, unless a later one repeats it."""
        days = self._sent or dict.fromkeys(self.payment.days, self.payment) or self._dated
        is_counted = bool(self.context.calendar.counted_from)
        if self._counted:
            yield Fact(kinds.REMITTED_ON, self._counted, self._dated[self._counted].line.quote)
        elif None in days or (is_counted and not days):
            yield unread(kinds.REMITTED_ON, days.get(None, self.payment).line)
        elif days:
            day = (min if self._tells(Says.DUPLICATED_LATER) else max)(filter(None, days))
            is_plain = 1 in {len(self._dated), len(self._sent)} or self._tells(Says.DUPLICATE)
            certainty = 1.0 if is_plain and not is_counted else GUESSED
            yield Fact(kinds.REMITTED_ON, day, days[day].line.quote, certainty)

    def amount(self, in_field: Money | None, authorised: Money | None) -> Findings:
        """A field outranks prose, which may be quoting a whole batch, but prose can cast doubt."""
        line, lines = self.payment.line, [entry.line for entry in self.entries]
        named = set(map(self.context.money, line.meaning.amounts))
        if in_field:
            if named and in_field not in named:
                yield unsure(kinds.REMITTED, line)
        elif len(named) == 1:
            yield amount_found(kinds.REMITTED, line.meaning.amounts[0], line, self.context, 1)
        elif found := list(amounts_in_prose(kinds.REMITTED, "remitted", lines, self.context)):
            yield from found
        elif authorised and self.context.is_loose:
            yield Fact(kinds.REMITTED, authorised, line.quote, GUESSED)

    def run(self) -> Findings:
        if len(self.payment.runs) == 1:
            yield Fact(kinds.SETTLEMENT_REFERENCE, min(self.payment.runs), self.payment.line.quote)

    @cached_property
    def _dated(self) -> dict[date | None, Entry]:
        return {day: entry for entry in reversed(self.entries) for day in entry.days}

    @cached_property
    def _sent(self) -> dict[date | None, Entry]:
        return {day: entry for entry in reversed(self.entries) for day in entry.sent_on}

    @cached_property
    def _counted(self) -> date | None:
        """The day from which the file itself counts the days elapsed, if the record has it."""
        return next((day for day in self._dated if day in self.context.calendar.counted_from), None)

    def _tells(self, *readings: Says) -> bool:
        return any(entry.says.label in readings for entry in self.entries)


def likeliest(entries: list[Entry], *readings: Says) -> Entry:
    return max(entries, key=lambda entry: entry.says.sum(*readings))
