"""The register's own entries: when the case reached it, and whether it flags a demand."""

import re

from cases.reading.builtin.context import Context
from cases.reading.builtin.findings import Findings, unread
from cases.reading.builtin.line import Line
from cases.reading.layout.fields import Label
from cases.reading.layout.meaning import Says
from cases.values.mentions.periods import periods_in
from ladder import kinds
from ladder.facts import Fact
from ladder.kinds import Part
from ladder.periods import Unit

_DAYS = re.compile(r"(?<![\d.,-])(\d{1,4}) (?:calendar )?day", re.I)
_NAMED_LAGS = {"same day": 0, "day of the": 0, "next day": 1, "following day": 1, "day after": 1}
_DENIALS = frozenset({"n", "no", "none", "false", "0", ""})
_FLAGS = (Says.DEMAND_FLAGGED, Says.DEMAND_UNFLAGGED)


def read_intake(context: Context) -> Findings:
    for line in context.lines(Part.HEADER, Part.INTAKE):
        is_intake = line.label is Label.INTAKE or (line.part is Part.INTAKE and not line.label)
        if line.label is Label.DEMAND_FLAG or (is_intake and _says(line) in _FLAGS):
            denied = line.field is not None and line.field.value.casefold() in _DENIALS
            is_flagged = not denied and _says(line) != Says.DEMAND_UNFLAGGED
            yield Fact(kinds.DEMAND_FLAGGED, is_flagged, line.quote)
        elif is_intake or (not line.label and _tells_of_intake(line)):
            yield from _arrival(line, context)


def _says(line: Line) -> str:
    return line.meaning.says_in(Part.INTAKE).label


def _tells_of_intake(line: Line) -> bool:
    """In the header only a whole sentence does: a title may name the register and a date too."""
    meaning = line.meaning
    return meaning.text.endswith(".") and max(Part, key=meaning.chance_of) is Part.INTAKE


def _arrival(line: Line, context: Context) -> Findings:
    meaning = line.meaning
    if (lag := _lag(meaning.text)) is not None:
        yield Fact(kinds.INTAKE_LAG, lag, line.quote)
    elif meaning.dates:
        mention = max(meaning.dates, key=lambda each: meaning.role_of(each)["registered"])
        day = context.calendar.day_in_case(mention)
        yield Fact(kinds.INTAKE_ON, day, line.quote) if day else unread(kinds.INTAKE_ON, line)


def _lag(text: str) -> int | None:
    if figure := _DAYS.search(text):
        return int(figure[1])
    for phrase, lag in _NAMED_LAGS.items():
        if f"the {phrase}" in text:
            return lag
    return next((period.count for period in periods_in(text) if period.unit is Unit.DAYS), None)
