"""Columns of dates."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, tzinfo

from cases.values import date_spellings
from cases.values.cells import WorkbookDate
from cases.values.columns import (
    NO_ANSWERS,
    Answers,
    BadCell,
    Choice,
    NeedsAnswer,
    Parsed,
    Question,
    parse_each,
    tidy,
)
from cases.values.date_spellings import CERTAIN, DAY_FIRST, MONTH_FIRST, YEAR_FIRST, Readings

_ORDER_NAMES = {DAY_FIRST: "day first", MONTH_FIRST: "month first", YEAR_FIRST: "year first"}
_MONTHS = 12


def parse_dates(
    cells: Sequence[str],
    *,
    zone: tzinfo | None = None,
    neighbours: Iterable[str] = (),
    answers: Answers = NO_ANSWERS,
) -> Parsed[date]:
    """Read dates, dropping any time of day. Raises NeedsAnswer.

    With `zone`, an ISO time stamp that carries an offset gives its date in that zone.
    `neighbours` are the table's other dates, which settle the order when this column cannot.
    """
    tidied = [tidy(cell) for cell in cells]
    texts = {cell: _date_part(cell, zone) for cell in dict.fromkeys(tidied) if cell}
    readings = {text: date_spellings.readings(text) for text in dict.fromkeys(texts.values())}
    in_figures = {text: found for text, found in readings.items() if found and CERTAIN not in found}
    try:
        order = _day_month_order(in_figures, NO_ANSWERS)
    except NeedsAnswer:
        custom = {"date_order": DAY_FIRST} if all(map(date_spellings.is_dotted, in_figures)) else {}
        order = _order_shown(neighbours) or _day_month_order(in_figures, {**custom, **answers})
    serials = {text: day for text in readings if (day := date_spellings.serial_date(text))}

    def parse(_position: int, cell: str) -> date:
        text = texts[cell]
        found = readings[text]
        if day := serials.get(text) or found.get(CERTAIN) or found.get(order):
            return day
        if not found.keys() - {YEAR_FIRST}:
            raise BadCell("is not a possible date: write it like 2026-09-23")
        if order:
            raise BadCell(f"does not fit this column, whose dates are {_ORDER_NAMES[order]}")
        return next(iter(found.values()))

    notes = [
        f"Numbers were read as a spreadsheet's dates: “{text}” is {_spoken(day)}."
        for text, day in list(serials.items())[:1]
    ]
    if _looks_half_converted(tidied, in_figures):
        notes.append(
            "Some dates are text and the rest are the workbook's own. Excel does this when it "
            "opens a file with day and month the other way round, and swaps the ones it converts. "
            "Check them, or upload the original export."
        )
    return replace(parse_each(tidied, parse), notes=tuple(notes))


def _date_part(cell: str, zone: tzinfo | None) -> str:
    text = date_spellings.without_time(cell)
    if zone and text != cell:
        with suppress(ValueError, OverflowError):
            if (moment := datetime.fromisoformat(cell)).tzinfo:
                return moment.astimezone(zone).date().isoformat()
    return text


def _day_month_order(in_figures: dict[str, Readings], answers: Answers) -> str:
    """The order that the column follows, or "" if no cell depends on one."""
    orders = [DAY_FIRST, MONTH_FIRST]
    if _may_be_year_first(list(in_figures.values())):
        orders.append(YEAR_FIRST)
    column = {
        text: options
        for text, found in in_figures.items()
        if (options := {order: found[order] for order in orders if order in found})
    }
    fitting = [order for order in orders if all(order in found for found in column.values())]
    if len(fitting) == 1:
        return fitting[0]
    for text, found in column.items():
        choices = {order: found[order] for order in fitting or found}
        if len(set(choices.values())) > 1:
            return Question(
                topic="date_order",
                text=f"What date is “{text}”?",
                example=text,
                choices=tuple(
                    Choice(order, f"{_spoken(day)} ({_ORDER_NAMES[order]})")
                    for order, day in choices.items()
                ),
            ).answer_from(answers)
    return fitting[0] if fitting else ""


def _order_shown(cells: Iterable[str]) -> str:
    texts = {date_spellings.without_time(tidy(cell)) for cell in cells}
    fitting = [found.keys() - {YEAR_FIRST} for found in map(date_spellings.readings, texts)]
    shown = {order for orders in fitting if len(orders) == 1 for order in orders} - {CERTAIN}
    return shown.pop() if len(shown) == 1 else ""


def _may_be_year_first(column: list[Readings]) -> bool:
    """Almost any 23/09/26 could be. Days vary more than years do, which tells the two apart."""
    if not all(YEAR_FIRST in found for found in column):
        return False
    dates = [found[YEAR_FIRST] for found in column]
    return len({day.year for day in dates}) <= len({day.day for day in dates})


def _looks_half_converted(cells: Sequence[str], in_figures: dict[str, Readings]) -> bool:
    native = [date.fromisoformat(cell[:10]) for cell in cells if isinstance(cell, WorkbookDate)]
    return (
        bool(native and in_figures)
        and all(day.day <= _MONTHS for day in native)
        and not any(DAY_FIRST in found and MONTH_FIRST in found for found in in_figures.values())
    )


def _spoken(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
