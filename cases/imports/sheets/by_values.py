"""What a column is by its values, where its heading does not settle that."""

from collections.abc import Iterator, Sequence

from cases.imports.sheets.columns import Column
from cases.imports.sheets.fields import MAIN, Holds
from cases.imports.sheets.mapping import Mapping
from cases.models import Intermediary, Property
from cases.models.imports import Contents
from cases.register.identity import Directory
from cases.values.vocabulary import heading, words

_FEES = {"commission", "fee"}
_MOST_PARTIES = 100
_OTHER_DATES = {"authorised", "booking", "cancelled", "hotel", "period", "reservation", "stay"}
_OTHER_AMOUNTS = {
    *("balance", "cancelled", "commission", "fee", "hotel", "kept", "original", "price", "rate"),
    *("booking", "reservation", "tax"),
}


def of_intermediaries(columns: Sequence[Column], contents: Contents) -> list[tuple[str, Column]]:
    """In a register, names that are on file outrank any heading."""
    directory = Directory(creates=False)
    named = [
        ("intermediary_name", column)
        for column in (columns if contents == Contents.REGISTER else ())
        if _names(column, Intermediary, directory)
    ]
    return named if len(named) == 1 else []


def recognised(
    columns: list[Column], mapping: Mapping, contents: Contents
) -> Iterator[tuple[str, Column]]:
    """For headings that say nothing known. Each guess needs the only column that could be it."""
    directory, main = Directory(creates=False), MAIN[contents]
    tests = {
        "currency": lambda column: column.suits(Holds.CURRENCY),
        "property_name": lambda column: _names_properties(column, directory),
        "intermediary_name": lambda column: _names(column, Intermediary, directory),
        "direction": lambda column: (
            all(map(_is_direction, column.values)) and not column.heading.qualifiers
        ),
        "type": _has_types,
        main.status: lambda column: _has_statuses(column) and contents != Contents.REGISTER,
        "method": _has_methods,
    }
    for field, test in tests.items():
        fitting = [column for column in columns if column.values and test(column)]
        if len(fitting) == 1 and not (field == "intermediary_name" and mapping.has("payee")):
            yield field, fitting[0]
    main_column = mapping.columns.get(main.amount)
    if main_column and not mapping.has("rate"):
        # The same heading over the same amount in another currency.
        for column in columns:
            same = column.heading.qualifiers == heading(main_column).qualifiers
            if same and column.heading.currency and column.has_amounts:
                yield "converted", column


def the_other_way(
    columns: Sequence[Column], free: Sequence[Column], mapping: Mapping, contents: Contents
) -> Column | None:
    """Deductions or reversals in a column of their own. A fee would stand beside the amount."""
    main = mapping.columns.get(MAIN[contents].amount)
    taken = {row for column in columns if column.name == main for row in column.figured}
    wanted = {"reversed", "cancelled"} if contents == Contents.STATEMENT else {"deducted"}
    for column in free:
        ideas = column.heading.ideas
        # Not quite none, since a row of totals has both.
        stands_alone = 2 * len(column.figured & taken) <= len(column.figured)
        if ideas & wanted and not ideas & _FEES and column.has_amounts and stands_alone:
            return column
    return None


def only_date(columns: Sequence[Column], contents: Contents) -> Column | None:
    """Unless its heading is about something else, it is the payment's."""
    dates = [each for each in columns if each.has_dates and not each.heading.ideas & _OTHER_DATES]
    return dates[0] if len(dates) == 1 and contents != Contents.REGISTER else None


def only_amount(columns: Sequence[Column]) -> Column | None:
    amounts = [each for each in columns if each.has_amounts and each.has_decimals]
    is_plain = len(amounts) == 1 and not amounts[0].heading.ideas & _OTHER_AMOUNTS
    return amounts[0] if is_plain else None


def is_searched(column: Column, contents: Contents) -> bool:
    ideas = column.heading.ideas
    if ideas & {"account", "stay"} or contents == Contents.BOOKINGS:
        return False
    if column.has_references and column.is_a_code:
        return False  # it would tie every row to every other
    # Wherever a statement speaks of a voucher, it must be seen.
    is_remark = "text" in ideas or (column.speaks_of("method") and not ideas & {"guest", "hotel"})
    return column.quotes_references or (is_remark and contents == Contents.STATEMENT)


def _names(column: Column, model: type[Property | Intermediary], directory: Directory) -> bool:
    if not column.has_words or len(set(column.values)) > _MOST_PARTIES:
        return False
    return column.mostly(lambda name: (found := directory.party(model, name, "")) and found.pk > 0)  # type: ignore[type-var]


def _names_properties(column: Column, directory: Directory) -> bool:
    """On a first import none is on file yet."""
    is_headed = "place" in column.heading.ideas and column.suits(Holds.NAME)
    is_new = is_headed and not _names(column, Intermediary, directory)
    return is_new or _names(column, Property, directory)


def _is_direction(value: str) -> bool:
    return " " not in value and bool(words("direction").meaning(value))


def _has_statuses(column: Column) -> bool:
    """Yes and no could answer any question, so they are not enough."""
    is_status = column.mostly(
        lambda value: len(value) > len("yes") and words("status").meaning(value)
    )
    return is_status and column.has_words and not (column.heading.qualifiers or _has_types(column))


def _has_types(column: Column) -> bool:
    """Such as invoices and credit notes. A bank's texts mention both, now and then."""
    meaning = words("type").meaning
    has_both = {"income", "refund"} <= set(map(meaning, column.values))
    return column.has_words and column.repeats and has_both and column.mostly(meaning)


def _has_methods(column: Column) -> bool:
    if not column.has_words or column.heading.qualifiers:
        return False
    return all(map(words("method").meaning, column.values))
