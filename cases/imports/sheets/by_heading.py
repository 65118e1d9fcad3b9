"""Which column a field takes, by the rules in `fixtures/imports/headings.toml`."""

from collections.abc import Sequence
from functools import cache

from cases.assets import fixture
from cases.imports.sheets.columns import Column
from cases.imports.sheets.fields import FIELDS, FIELDS_OF, Holds
from cases.models.imports import Contents
from cases.values.vocabulary import entries, plain

# For a field whose heading is not enough: the words that some of its values must be.
_VOUCHED_BY = {"type": "type", "direction": "direction", "booking_model": "booking_model"}


def labelled(columns: Sequence[Column], contents: Contents) -> list[tuple[str, Column]]:
    """A column headed as in our template is read as that, and its bad cells are refused."""
    labels = {plain(FIELDS[field].label): field for field in FIELDS_OF[contents]}
    named = ((labels.get(plain(column.name)), column) for column in columns)
    return [(field, column) for field, column in named if field and _fits_its_label(column, field)]


@cache
def rules_for(contents: Contents) -> dict[str, dict[str, str]]:
    listed = fixture("imports/headings.toml")
    rules: dict[str, dict[str, str]] = listed["any"] | listed[contents.value]
    return rules


def best_for(
    columns: Sequence[Column], field: str, rule: dict[str, str], turn: str
) -> Column | None:
    never = set(entries(rule.get("never", "")))
    for entry in entries(rule.get(turn, "")):
        wanted = set(entry.split()) - {"-"}
        fitting = [
            column
            for column in columns
            if wanted <= column.heading.ideas
            and (
                column.heading.qualifiers <= wanted
                if turn == "else"
                else not column.heading.ideas & never
            )
            and _suits(column, field, is_named=turn == "first")
        ]
        if fitting:
            return min(fitting, key=lambda column: _distance(column, wanted))
    return None


def is_headed_as(column: Column, field: str, contents: Contents) -> bool:
    wanted = {frozenset(entry.split()) for entry in entries(rules_for(contents)[field]["first"])}
    is_other = column.has_dates or column.heading.ideas & {"date", "ref"}
    return column.heading.qualifiers in wanted and not (is_other or column.heading.unknown_words)


def _fits_its_label(column: Column, field: str) -> bool:
    return field not in ("debit", "credit") and not (
        field == "commission" and not column.suits(Holds.MONEY)
    )


def _distance(column: Column, wanted: set[str]) -> tuple[object, ...]:
    found = column.heading
    beside = len(found.qualifiers - wanted) + found.unknown_words
    return not column.values, beside, bool(found.currency), not found.ideas


def _suits(column: Column, field: str, *, is_named: bool) -> bool:
    holds, ideas = FIELDS[field].holds, column.heading.ideas
    is_headed = is_named or (ideas & {"amount", "date", "ref"} and not column.heading.unknown_words)
    if not (column.suits(holds) and (column.values or is_headed)):
        return False
    if (
        field == "confirmation_reference"
        and column.heading.qualifiers == {"hotel"}
        and column.repeats
    ):
        return False  # it numbers the hotel itself
    if field in _VOUCHED_BY:
        return column.speaks_of(_VOUCHED_BY[field])
    if field in ("money_left", "outcome", "method") and "status" not in ideas:
        return column.speaks_of("method" if field == "method" else "status")
    if field in ("property_code", "intermediary_code", "agreement_reference"):
        return column.repeats or not column.has_long_references or len(column.values) <= 3
    if holds is Holds.REFERENCE and (not is_named or "ref" not in ideas):
        # Bare figures under "Refund" are an amount.
        is_figure = column.has_amounts and not ideas & {
            "booking",
            "reservation",
            "confirmation",
            "case",
        }
        return not is_figure and (is_named or column.has_long_references or not column.values)
    if holds is Holds.MONEY and not is_named and not ideas:
        return any(mark in value for value in column.values for mark in ".,")
    return not (holds is Holds.NAME and "ref" in ideas)
