"""What one sentence of a settlement record says."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from cases.reading.builtin.context import Context
from cases.reading.builtin.line import Line
from cases.reading.classifier import Verdict
from cases.reading.layout.meaning import Says, meaning_of
from cases.values.mentions.references import shape_of
from ladder.kinds import Part

# Too short a number to pass for a reference anywhere else.
_SHORT_RUN = re.compile(r"\b(?:run|batch|cycle) (?:no\.? ?|#)?(\d\d?)\b(?![-/.]\w)", re.I)

Days = list[date | None]


@dataclass(frozen=True, slots=True)
class Entry:
    """Money left on the days `sent_on`. A day that the file leaves ambiguous is None."""

    line: Line
    says: Verdict
    days: Days
    sent_on: Days
    runs: set[str]


def entries_of(lines: list[Line], authorisation: str | None, context: Context) -> Iterator[Entry]:
    """Leaves out another refund's payment, and a failed attempt recalled after the payment."""
    paid_on = date.min
    for line in lines:
        entry = _entry(line, authorisation, context)
        last_day = max(filter(None, entry.days), default=None)
        if entry.says.label == Says.SENT:
            paid_on = max(paid_on, last_day or paid_on)
        is_failure = entry.says.label in {Says.RETURNED, Says.RESENT}
        is_superseded = is_failure and last_day and last_day < paid_on
        if not (is_superseded or _cites_another(entry, authorisation)):
            yield entry


def mentions_a_remittance(line: Line) -> bool:
    return bool(line.meaning.in_role(line.meaning.dates, "remitted"))


def _entry(line: Line, authorisation: str | None, context: Context) -> Entry:
    meaning, day = line.meaning, context.calendar.day_in_case
    runs = {mention.text for mention in meaning.in_role(meaning.references, "run")}
    return Entry(
        line,
        _says(line, authorisation, context),
        list(map(day, meaning.dates)),
        list(map(day, meaning.in_role(meaning.dates, "remitted"))),
        runs.union(_SHORT_RUN.findall(meaning.text)) - {authorisation},
    )


def _says(line: Line, authorisation: str | None, context: Context) -> Verdict:
    """The classifier sees no reference's text, so it is told which is the authorisation."""
    meaning, text = line.meaning, line.meaning.text
    for mention in meaning.references:
        if mention.text == authorisation and "authori" not in text.casefold():
            meaning = meaning_of(f"{text[: mention.start]}authorisation {text[mention.start :]}")
    odds = meaning.says_in(Part.SETTLEMENT).probabilities
    if context.is_loose and not mentions_a_remittance(line):
        # It may belong to another part, and then says nothing of the money.
        here = meaning.chance_of(Part.SETTLEMENT)
        odds[Says.SETTLEMENT_ASIDE] += sum(map(meaning.chance_of, Part)) / here - 1
    return Verdict.of(odds)


def _cites_another(entry: Entry, authorisation: str | None) -> bool:
    """Whether it gives an authorisation of the same series as the case's, and not the case's."""
    meaning = entry.line.meaning
    if not authorisation or authorisation.isdigit() or authorisation in meaning.text:
        return False
    others = (each for each in meaning.references if each.text not in entry.runs)
    return any(mention.shape == shape_of(authorisation) for mention in others)
