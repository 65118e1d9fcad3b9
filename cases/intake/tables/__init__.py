"""Read registers and statements: first a file as tables, then each column as values."""

from cases.intake.tables.amounts import parse_money
from cases.intake.tables.columns import Answers, Choice, NeedsAnswer, Parsed, Question
from cases.intake.tables.dates import parse_dates
from cases.intake.tables.files import TABLE_EXTENSIONS, read_tables
from cases.intake.tables.percentages import parse_percentages
from cases.intake.tables.table import Row, Table, WorkbookDate, WorkbookNumber
from cases.intake.tables.words import parse_references, parse_text, parse_yes_no

__all__ = [
    "TABLE_EXTENSIONS",
    "Answers",
    "Choice",
    "NeedsAnswer",
    "Parsed",
    "Question",
    "Row",
    "Table",
    "WorkbookDate",
    "WorkbookNumber",
    "parse_dates",
    "parse_money",
    "parse_percentages",
    "parse_references",
    "parse_text",
    "parse_yes_no",
    "read_tables",
]
