"""Which of a register's numbers is whose. Payments may quote any of them, so none is dropped."""

from collections.abc import Sequence

from cases.imports.sheets.columns import Column
from cases.imports.sheets.mapping import Mapping

_BOOKING = "booking_reference"
_THE_HOTELS = ("confirmation_reference", "authorisation_reference")
# A heading about any of these numbers something else than a booking or its refund.
_OTHER_THINGS = {
    *("account", "agreement", "date", "guest", "method", "paid", "payee", "period"),
    *("remitted", "run", "stay", "tax", "text", "trace"),
}


def assign_references(columns: Sequence[Column], mapping: Mapping) -> None:
    """Put right, by their values, what the headings alone have left out or mixed up."""
    if theirs := _the_intermediaries_numbers(columns, mapping):
        kept = {
            field: name
            for field, name in mapping.columns.items()
            if field != _BOOKING and name != theirs.name
        }
        mapping.columns = kept | {_BOOKING: theirs.name}
    free = [field for field in (_BOOKING, *_THE_HOTELS) if not mapping.has(field)]
    placed = dict(zip(free, _spare(columns, mapping), strict=False))
    mapping.columns |= {field: column.name for field, column in placed.items()}
    if "authorisation_reference" in placed:
        ours = {mapping.columns[field] for field in _THE_HOTELS}
        pair = sorted((each for each in columns if each.name in ours), key=_is_the_refunds)
        mapping.columns |= {field: each.name for field, each in zip(_THE_HOTELS, pair, strict=True)}


def _is_the_refunds(column: Column) -> tuple[bool, int, bool]:
    """A stay's number repeats for each of its refunds, and is usually all figures."""
    is_a_stay = column.heading.ideas & {"reservation", "confirmation"}
    return not is_a_stay, len(set(column.values)), not column.mostly(str.isdecimal)


def _spare(columns: Sequence[Column], mapping: Mapping) -> list[Column]:
    used = set(mapping.columns.values())
    return [
        column
        for column in columns
        if column.name not in used
        and column.has_long_references
        and not column.heading.qualifiers & _OTHER_THINGS
    ]


def _the_intermediaries_numbers(columns: Sequence[Column], mapping: Mapping) -> Column | None:
    """Among several intermediaries' refunds, theirs is the one column of unalike numbers."""
    named = {column.name: column for column in columns}
    through, booking, confirmation = (
        named.get(mapping.columns.get(field, ""))
        for field in ("intermediary_name", _BOOKING, "confirmation_reference")
    )
    if not through or len(set(through.values)) < 2 or (booking and not booking.has_one_series):
        return None
    unalike = [
        column
        for column in (*_spare(columns, mapping), confirmation)
        if column and not column.has_one_series and "hotel" not in column.heading.ideas
    ]
    return unalike[0] if len(unalike) == 1 else None
