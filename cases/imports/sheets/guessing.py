"""A first guess at what each column means, from its heading and its values together."""

from collections.abc import Sequence
from itertools import product

from cases.imports.sheets import by_heading, by_values
from cases.imports.sheets.columns import Column
from cases.imports.sheets.fields import FIELDS_OF, MAIN, REFERENCES
from cases.imports.sheets.mapping import REFUSAL_COLUMNS, Mapping
from cases.imports.sheets.numbering import assign_references
from cases.models.imports import Contents


def guess(columns: Sequence[Column], contents: Contents, known: Mapping | None = None) -> Mapping:
    """`known` has columns whose meaning is settled. Only the others are guessed."""
    mapping = known or Mapping()
    taken = {*mapping.columns.values(), *mapping.texts, *REFUSAL_COLUMNS}
    free = [column for column in columns if column.name not in taken]

    def give(field: str, column: Column | None) -> None:
        if column and column in free and field in FIELDS_OF[contents] and not mapping.has(field):
            mapping.columns[field] = column.name
            free.remove(column)

    for field, column in (
        *by_heading.labelled(free, contents),
        *by_values.of_intermediaries(free, contents),
    ):
        give(field, column)
    for turn, (field, rule) in product(("first", "else"), by_heading.rules_for(contents).items()):
        give(field, by_heading.best_for(free, field, rule, turn))
    for field, column in by_values.recognised(free, mapping, contents):
        give(field, column)
    if not mapping.has("debit", "kept"):
        # So that each cell is refused with its cause, if none can be read.
        amount = MAIN[contents].amount
        give(
            amount,
            next((each for each in free if by_heading.is_headed_as(each, amount, contents)), None),
        )
        give(amount, by_values.only_amount(free))
    give(MAIN[contents].day, by_values.only_date(free, contents))
    give("debit", by_values.the_other_way(columns, free, mapping, contents))
    if mapping.has("authorised") or not mapping.has("guest_paid"):
        mapping.columns.pop("kept", None)
    if contents != Contents.REGISTER or not mapping.has(*REFERENCES):
        mapping.texts += [column.name for column in free if by_values.is_searched(column, contents)]
    elif not known:
        assign_references(columns, mapping)
    return mapping
