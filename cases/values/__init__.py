"""Amounts, dates, rates and references, read from a column of cells."""

from cases.values.amounts import parse_money
from cases.values.cells import NumberWithUnit, WorkbookDate, WorkbookNumber
from cases.values.columns import Answers, Choice, NeedsAnswer, Parsed, Question
from cases.values.dates import parse_dates
from cases.values.percentages import parse_percentages
from cases.values.rates import parse_rates
from cases.values.words import parse_references, parse_text, parse_yes_no

__all__ = [
    "Answers",
    "Choice",
    "NeedsAnswer",
    "NumberWithUnit",
    "Parsed",
    "Question",
    "WorkbookDate",
    "WorkbookNumber",
    "parse_dates",
    "parse_money",
    "parse_percentages",
    "parse_rates",
    "parse_references",
    "parse_text",
    "parse_yes_no",
]
