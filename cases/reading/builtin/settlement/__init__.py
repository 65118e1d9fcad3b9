"""The settlement record: whether money left, when and how much, and whether it had left before."""

import re
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from cases.reading.builtin.context import Context
from cases.reading.builtin.familiarity import foreign_language, unknown_words
from cases.reading.builtin.findings import (
    GUESSED,
    WORTH_A_LOOK,
    Findings,
    amount_found,
    amounts_in_field,
    amounts_in_prose,
    gather,
    unread,
    unsure,
)
from cases.reading.builtin.line import Line
from cases.reading.builtin.settlement.outcomes import Outcome, outcome_of, with_witness
from cases.reading.classifier import Verdict
from cases.reading.layout.fields import Label
from cases.reading.layout.meaning import SAID_IN, Says, meaning_of
from cases.values.mentions.references import shape_of
from ladder import kinds
from ladder.facts import Doubt, Fact
from ladder.kinds import Part
from ladder.money import Money
from ladder.reasons import Cause

_FAILED = (Says.RETURNED, Says.RESENT)
# Too short a number to pass for a reference anywhere else.
_SHORT_RUN = re.compile(r"\b(?:run|batch|cycle) (?:no\.? ?|#)?(\d\d?)\b(?![-/.]\w)", re.I)


def read_settlement(
    context: Context, authorisation: str | None, authorised: Money | None
) -> Findings:
    """`authorisation` is the reference of the case's own, and `authorised` its amount."""
    lines = [
        line
        for line in context.lines(Part.AUTHORISATION, Part.SETTLEMENT)
        if (line.part is Part.SETTLEMENT or (context.is_loose and _mentions_a_remittance(line)))
        and line.days_elapsed is None
        and not line.is_question
    ]
    fields = list(filter(_is_amount_field, lines))
    prose = [
        line
        for line in lines
        if not (_is_amount_field(line) or _cites_another(line, authorisation))
    ]
    for line in prose:
        if language := foreign_language(line):
            yield Doubt(Cause.OTHER_LANGUAGE, kinds.MONEY_LEFT, line.quote, detail=language)
            return
    yield from _Record(prose, fields, context, authorisation, authorised).read()


@dataclass
class _Record:
    prose: list[Line]
    fields: list[Line]
    context: Context
    authorisation: str | None
    authorised: Money | None

    def read(self) -> Findings:
        stated = gather(
            each
            for line in self.fields
            for each in amounts_in_field(kinds.REMITTED, line, self.context)
        )
        yield from (*stated.stated, *stated.doubts)
        amounts = stated.values(kinds.REMITTED)
        has_a_sum = any(amount.minor for amount in amounts) if self.fields else None
        seems_sent = bool(self.context.calendar.counted_from) or has_a_sum
        outcome = outcome_of(map(self._says, self._without_earlier_attempts()), seems_sent)
        left = outcome.sum(Outcome.SENT, Outcome.SENT_TWICE)
        if outcome.label == Outcome.UNKNOWN:
            yield from self._untold(outcome, has_a_sum)
        elif outcome[Outcome.STAYED] > left:
            quote = self._likeliest(Says.UNSENT, Says.RETURNED).quote
            yield Fact(kinds.MONEY_LEFT, False, quote, round(outcome[Outcome.STAYED], 2))
        else:
            payment = self._likeliest(Says.SENT, Says.RESENT)
            yield Fact(kinds.MONEY_LEFT, True, payment.quote, round(left, 2))
            yield from self._repeats(outcome[Outcome.SENT_TWICE] / left)
            yield from self._date(payment)
            yield from self._amount(amounts, payment)
            yield from self._run(payment)
            yield from self._stray_remarks()

    def _untold(self, outcome: Verdict, has_a_sum: bool | None) -> Findings:
        """The prose says nothing of it, though an amount field may."""
        if has_a_sum is not None:
            certainty = GUESSED if self.prose or has_a_sum else 1.0
            yield Fact(kinds.MONEY_LEFT, has_a_sum, self.fields[0].quote, certainty)
            if has_a_sum and self.prose:
                yield from self._date(self.prose[0])
        elif self.prose and not (
            self._tells(Says.NO_RECORD) and outcome.probability > 1 - WORTH_A_LOOK
        ):
            yield unread(kinds.MONEY_LEFT, self.prose[0])

    def _repeats(self, chance: float) -> Findings:
        """A missed duplicate could become a wrongful demand, so any trace of one is shown."""
        line, days = self._likeliest(Says.DUPLICATE), sorted(filter(None, self._days))
        if len(days) > 1 and self._counted == days[0]:
            # Only the later remittance is the duplicate, and that is not the one under review.
            return
        is_explained = self._tells(*_FAILED, Says.DUPLICATED_LATER)
        has_traces = not is_explained and (len(days) > 1 or self._names_two_runs())
        chance = with_witness(chance) if has_traces else chance
        if chance > 1 - chance:
            # It gives up any claim, so it must be as sure as a claim is.
            certainty = round(chance, 2) if chance > 1 - WORTH_A_LOOK else GUESSED
            yield Fact(kinds.DUPLICATE, True, line.quote, certainty)
        elif has_traces or chance > WORTH_A_LOOK:
            yield unsure(kinds.DUPLICATE, line)

    def _date(self, payment: Line) -> Findings:
        """Of the remittance under review: the last, unless a later one repeats it."""
        every = self._dated(self.prose)
        days = self._days or self._dated([payment]) or every
        counted = self.context.calendar.counted_from
        if self._counted:
            yield Fact(kinds.REMITTED_ON, self._counted, every[self._counted].quote)
        elif None in days or (counted and not days):
            yield unread(kinds.REMITTED_ON, days.get(None, payment))
        elif days:
            day = (min if self._tells(Says.DUPLICATED_LATER) else max)(filter(None, days))
            is_plain = len(every) == 1 or len(self._days) == 1 or self._tells(Says.DUPLICATE)
            certainty = 1.0 if is_plain and not counted else GUESSED
            yield Fact(kinds.REMITTED_ON, day, days[day].quote, certainty)

    def _amount(self, in_fields: list[Money], payment: Line) -> Findings:
        """A field outranks prose, which may be quoting a whole batch, but prose can cast doubt."""
        named = [self.context.money(mention) for mention in payment.meaning.amounts]
        if self.fields:
            if in_fields and named and in_fields[0] not in named:
                yield unsure(kinds.REMITTED, payment)
        elif len(set(named)) == 1:
            yield amount_found(kinds.REMITTED, payment.meaning.amounts[0], payment, self.context, 1)
        elif found := list(amounts_in_prose(kinds.REMITTED, "remitted", self.prose, self.context)):
            yield from found
        elif self.authorised and self.context.is_loose:
            yield Fact(kinds.REMITTED, self.authorised, payment.quote, GUESSED)

    def _run(self, payment: Line) -> Findings:
        if len(runs := _runs(payment) - {self.authorisation or ""}) == 1:
            yield Fact(kinds.SETTLEMENT_REFERENCE, runs.pop(), payment.quote)

    def _stray_remarks(self) -> Findings:
        """No claim rests on a record that says more, beside its payment, than we know of."""
        for line in self.prose:
            has_details = line.meaning.amounts or line.meaning.dates or line.meaning.references
            if not has_details and unknown_words(line, *SAID_IN[Part.SETTLEMENT]):
                yield Doubt(Cause.STRAY_REMARK, kinds.MONEY_LEFT, line.quote)

    def _without_earlier_attempts(self) -> list[Line]:
        """A record may give the payment first, and only then recall an attempt that failed."""
        kept, paid_on = [], date.min
        for line in self.prose:
            says, days = self._says(line).label, list(filter(None, self._dated([line])))
            if says == Says.SENT:
                paid_on = max([paid_on, *days])
            if not (says in _FAILED and max(days, default=date.max) < paid_on):
                kept.append(line)
        return kept

    def _names_two_runs(self) -> bool:
        """Two numbers of one series, such as "SR-38" and "SR-40"."""
        runs = {run for line in self.prose for run in _runs(line)} - {self.authorisation or ""}
        return len(runs) > len(set(map(shape_of, runs)))

    @cached_property
    def _days(self) -> dict[date | None, Line]:
        """Those on which money is said to have left."""
        return self._dated(self.prose, "remitted")

    @cached_property
    def _counted(self) -> date | None:
        """The day that the file's own count of days runs from, if the record has it."""
        counted = self.context.calendar.counted_from
        return next((day for day in self._dated(self.prose) if day in counted), None)

    def _dated(self, lines: list[Line], role: str = "") -> dict[date | None, Line]:
        """Each day with the first line to give it. One that the file leaves ambiguous is None."""
        return {
            self.context.calendar.day_in_case(mention): line
            for line in reversed(lines)
            for mention in line.meaning.dates
            if not role or line.meaning.role_of(mention).label == role
        }

    def _tells(self, *readings: Says) -> bool:
        return any(self._says(line).label in readings for line in self.prose)

    def _likeliest(self, *readings: Says) -> Line:
        return max(self.prose, key=lambda line: self._says(line).sum(*readings))

    def _says(self, line: Line) -> Verdict:
        """The classifier sees no reference's text, so it is told which is the authorisation."""
        meaning = line.meaning
        for mention in meaning.references:
            if mention.text == self.authorisation and "authori" not in meaning.text.casefold():
                text, at = line.meaning.text, mention.start
                meaning = meaning_of(f"{text[:at]}authorisation {text[at:]}")
        odds = meaning.says_in(Part.SETTLEMENT).probabilities
        if self.context.is_loose and not _mentions_a_remittance(line):
            # It may belong to another part, and then says nothing of the money.
            elsewhere = sum(map(meaning.chance_of, Part)) / meaning.chance_of(Part.SETTLEMENT) - 1
            odds[Says.SETTLEMENT_ASIDE] += elsewhere
        return Verdict.of(odds)


def _runs(line: Line) -> set[str]:
    coded = line.meaning.in_role(line.meaning.references, "run")
    return {*(mention.text for mention in coded), *_SHORT_RUN.findall(line.meaning.text)}


def _mentions_a_remittance(line: Line) -> bool:
    """Where parts are guessed, a sentence that belongs to two is in only one."""
    return bool(line.meaning.in_role(line.meaning.dates, "remitted"))


def _is_amount_field(line: Line) -> bool:
    if line.field is None or line.label is not Label.REMITTED or line.meaning.dates:
        return False
    return bool(line.meaning.amounts) or "amount" in line.field.caption.casefold()


def _cites_another(line: Line, authorisation: str | None) -> bool:
    """Whether it gives an authorisation of the same series as the case's, and not the case's."""
    if not authorisation or authorisation.isdigit() or authorisation in line.meaning.text:
        return False
    shape = shape_of(authorisation)
    others = [mention for mention in line.meaning.references if mention.shape == shape]
    return bool(others) and not line.meaning.in_role(others, "run")
