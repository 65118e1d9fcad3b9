"""The register's own entries: when the case reached it, and whether it flags a demand."""

import re

from cases.reading.builtin.context import Context
from cases.reading.builtin.findings import Findings, unread
from cases.reading.builtin.line import Line
from cases.reading.layout.fields import Label
from cases.values.mentions.periods import periods_in
from ladder import kinds
from ladder.facts import Fact
from ladder.kinds import Part
from ladder.periods import Unit

_DAYS = re.compile(r"(?<![\d.,-])(\d{1,4}) (?:calendar )?day", re.I)
_NAMED_LAGS = {"same day": 0, "day of the": 0, "next day": 1, "following day": 1, "day after": 1}
_DENIALS = frozenset({"n", "false", "0", ""})


def read_intake(context: Context) -> Findings:
    for line in context.lines(Part.HEADER, Part.INTAKE):
        if line.label is Label.DEMAND_FLAG or (line.part is Part.INTAKE and _flags_a_demand(line)):
            denied = line.field is not None and line.field.value.casefold() in _DENIALS
            yield Fact(kinds.DEMAND_FLAGGED, not (denied or line.meaning.means("not")), line.quote)
        elif line.label is Label.INTAKE or (not line.label and _tells_of_intake(line)):
            yield from _arrival(line, context)


def _tells_of_intake(line: Line) -> bool:
    """In the header only a whole sentence does: a title may name the register and a date too."""
    is_sentence = line.meaning.text.endswith(".") and line.meaning.means("register")
    return line.part is Part.INTAKE or (
        is_sentence and line.meaning.chance_of(Part.INTAKE) > line.meaning.chance_of(Part.HEADER)
    )


def _flags_a_demand(line: Line) -> bool:
    return line.meaning.means("demand") and line.meaning.means("flag")


def _arrival(line: Line, context: Context) -> Findings:
    if (lag := _lag(line.meaning.text)) is not None:
        yield Fact(kinds.INTAKE_LAG, lag, line.quote)
    elif line.meaning.dates:
        day = context.calendar.day_in_case(line.meaning.dates[-1])
        yield Fact(kinds.INTAKE_ON, day, line.quote) if day else unread(kinds.INTAKE_ON, line)


def _lag(text: str) -> int | None:
    if figure := _DAYS.search(text):
        return int(figure[1])
    for phrase, lag in _NAMED_LAGS.items():
        if f"the {phrase}" in text:
            return lag
    return next((period.count for period in periods_in(text) if period.unit is Unit.DAYS), None)
