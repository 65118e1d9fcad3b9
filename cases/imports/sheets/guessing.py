"""A first guess at what each column means, from its heading and its values together."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

from cases.imports.models import Contents
from cases.imports.sheets.columns import Column
from cases.imports.sheets.fields import FIELDS, FIELDS_OF, MAIN, REFERENCES, Holds
from cases.imports.sheets.mapping import REFUSAL_COLUMNS, Mapping
from cases.imports.sheets.numbering import settle_references
from cases.imports.sheets.vocabulary import entries, fixture, heading, plain, words
from cases.models import Intermediary, Property
from cases.services.particulars import Directory

# For a field whose heading is not enough: the words that some of its values must be.
_VOUCHED_BY = {"type": "type", "direction": "direction", "booking_model": "booking_model"}
_MOST_PARTIES = 100
_OTHER_AMOUNTS = {
    *("balance", "cancelled", "commission", "fee", "hotel", "kept", "original", "price", "rate"),
    *("booking", "reservation", "tax"),
}


def guess(columns: Sequence[Column], contents: Contents, known: Mapping | None = None) -> Mapping:
    """`known` has columns whose meaning is settled. Only the others are guessed."""
    mapping = known or Mapping()
    taken = {*mapping.columns.values(), *mapping.texts, *REFUSAL_COLUMNS}
    free = [column for column in columns if column.name not in taken]

    def give(field: str, column: Column | None) -> None:
        if column and column in free and field in FIELDS_OF[contents] and not mapping.has(field):
            mapping.columns[field] = column.name
            free.remove(column)

    for field, column in (*_by_label(free, contents), *_of_intermediaries(free, contents)):
        give(field, column)
    for turn, (field, rule) in product(("first", "else"), _rules(contents).items()):
        give(field, _best(free, field, rule, turn))
    for field, column in _by_values(free, mapping, contents):
        give(field, column)
    if not mapping.has("debit", "kept"):
        # So that each cell is refused with its cause, if none can be read.
        amount = MAIN[contents].amount
        give(amount, next((each for each in free if _is_headed_as(each, amount, contents)), None))
        give(amount, _only_amount(free))
    give("debit", _the_other_way(columns, free, mapping, contents))
    if mapping.has("authorised") or not mapping.has("guest_paid"):
        mapping.columns.pop("kept", None)
    if contents != Contents.REGISTER or not mapping.has(*REFERENCES):
        mapping.texts += [column.name for column in free if _is_searched(column, contents)]
    elif not known:
        settle_references(columns, mapping)
    return mapping


def _by_label(columns: Sequence[Column], contents: Contents) -> list[tuple[str, Column]]:
    """A column headed as in our template is read as that, and its bad cells are refused."""
    labels = {plain(FIELDS[field].label): field for field in FIELDS_OF[contents]}
    named = ((labels.get(plain(column.name)), column) for column in columns)
    return [(field, column) for field, column in named if field and _fits_its_label(column, field)]


def _of_intermediaries(columns: Sequence[Column], contents: Contents) -> list[tuple[str, Column]]:
    """In a register, names that are on file outrank any heading."""
    directory = Directory(creates=False)
    named = [
        ("intermediary_name", column)
        for column in (columns if contents == Contents.REGISTER else ())
        if _names(column, Intermediary, directory)
    ]
    return named if len(named) == 1 else []


def _fits_its_label(column: Column, field: str) -> bool:
    return field not in ("debit", "credit") and not (
        field == "commission" and not column.suits(Holds.MONEY)
    )


@cache
def _rules(contents: Contents) -> dict[str, dict[str, str]]:
    listed = fixture("headings.toml")
    rules: dict[str, dict[str, str]] = listed["any"] | listed[contents.value]
    return rules


def _best(columns: Sequence[Column], field: str, rule: dict[str, str], turn: str) -> Column | None:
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


def _is_headed_as(column: Column, field: str, contents: Contents) -> bool:
    wanted = {frozenset(entry.split()) for entry in entries(_rules(contents)[field]["first"])}
    is_other = column.has_dates or column.heading.ideas & {"date", "ref"}
    return column.heading.qualifiers in wanted and not (is_other or column.heading.unknown_words)


def _the_other_way(
    columns: Sequence[Column], free: Sequence[Column], mapping: Mapping, contents: Contents
) -> Column | None:
    """Deductions or reversals in a column of their own. A fee would stand beside the amount."""
    main = mapping.columns.get(MAIN[contents].amount)
    taken = {row for column in columns if column.name == main for row in column.figured}
    ideas = {"reversed", "cancelled"} if contents == Contents.STATEMENT else {"deducted"}
    for column in free:
        is_headed = column.heading.ideas & ideas and not column.heading.ideas & {
            "commission",
            "fee",
        }
        # A row of totals has both.
        if (
            is_headed
            and column.has_amounts
            and 2 * len(column.figured & taken) <= len(column.figured)
        ):
            return column
    return None


def _only_amount(columns: Sequence[Column]) -> Column | None:
    amounts = [each for each in columns if each.has_amounts and each.has_decimals]
    is_plain = len(amounts) == 1 and not amounts[0].heading.ideas & _OTHER_AMOUNTS
    return amounts[0] if is_plain else None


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


def _by_values(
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
    """Such as invoices and credit notes."""
    said = set(map(words("type").meaning, column.values))
    return column.has_words and column.repeats and {"income", "refund"} <= said


def _has_methods(column: Column) -> bool:
    if not column.has_words or column.heading.qualifiers:
        return False
    return all(map(words("method").meaning, column.values))


def _is_searched(column: Column, contents: Contents) -> bool:
    ideas = column.heading.ideas
    if ideas & {"account", "stay"} or contents == Contents.BOOKINGS:
        return False
    if column.has_references and column.is_a_code:
        return False  # it would tie every row to every other
    # Wherever a statement speaks of a voucher, it must be seen.
    is_remark = "text" in ideas or (column.speaks_of("method") and not ideas & {"guest", "hotel"})
    return column.quotes_references or (is_remark and contents == Contents.STATEMENT)
