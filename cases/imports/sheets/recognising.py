"""Working out what a table is, and how to read it. What cannot be known is asked."""

from collections.abc import Sequence
from typing import Any

from cases.errors import Refused
from cases.files.tables import Table
from cases.imports.confirmation_layout import reply_columns
from cases.imports.sheets import memory
from cases.imports.sheets.columns import Column, columns_of
from cases.imports.sheets.fields import REFERENCES
from cases.imports.sheets.guessing import guess
from cases.imports.sheets.layouts import layout_of
from cases.imports.sheets.mapping import Ask, Mapping
from cases.models.imports import Contents, Import
from cases.models.reading import text_digest
from cases.values import Choice, NeedsAnswer, Question
from cases.values.vocabulary import heading, plain, words
from ladder.booking.lines import Route

SAMPLES = 3
SAMPLE_LENGTH = 40

NO_STATEMENT = (
    "This is a report of money between the intermediary and the property, so it does not show "
    "that any guest was paid. If it lists refunds set off against your payouts, import it as "
    "remittances."
)
WHAT_IS_IT = Question(
    topic="contents",
    text="What does this list?",
    example="",
    choices=(
        Choice(Contents.REGISTER, "Refunds that we authorised"),
        Choice(Contents.REMITTANCES, "Money that we sent to an intermediary, or that it deducted"),
        Choice(Contents.STATEMENT, "Guests that an intermediary says it has paid"),
        Choice(Contents.BOOKINGS, "Bookings, not refunds"),
    ),
)


def outline(table: Table, columns: Sequence[Column]) -> dict[str, Any]:
    """What the mapping page shows, so that it need not read the file."""
    return {
        "has_header": table.header_row is not None,
        "columns": [
            {
                "name": column.name,
                "samples": [each[:SAMPLE_LENGTH] for each in dict.fromkeys(column.values)][
                    :SAMPLES
                ],
            }
            for column in columns
        ],
    }


def could_list_refunds(table: Table) -> bool:
    """A cover sheet or a summary could not: it lacks either references or amounts."""
    columns = columns_of(table)
    has_references = any(each.has_long_references or each.quotes_references for each in columns)
    return (has_references and any(each.has_amounts for each in columns)) or lists_refunds(table)


def lists_refunds(table: Table) -> bool:
    """Whether its columns are known, or can be guessed."""
    if reply_columns(table.columns) or layout_of(table):
        return True
    columns = columns_of(table)
    sorts = (Contents.REGISTER, Contents.REMITTANCES, Contents.STATEMENT)
    return any(not guess(columns, contents).lacks(contents) for contents in sorts)


def recognise(file: Import, table: Table, mapping: Mapping) -> None:
    """Settle the file's contents and route, and fill in `mapping`. Raises Ask or Refused."""
    columns = columns_of(table)
    file.outline |= outline(table, columns)
    if table.hidden:
        _ask_about_hidden_sheet(table, mapping)
    if not mapping.columns:
        found = _first_mapping(file, table, columns)
        given = mapping.model_dump(exclude_defaults=True)
        mapping.answers = found.answers | mapping.answers
        for name in Mapping.model_fields.keys() - given.keys() - {"answers"}:
            setattr(mapping, name, getattr(found, name))
    layout = layout_of(table)
    is_statement = file.contents == Contents.STATEMENT and not file.is_reply
    if is_statement and (layout or _is_payout(columns) or _is_run(columns, mapping)):
        raise Refused(NO_STATEMENT)
    names = "\n".join(sorted(map(plain, mapping.columns.values())))
    file.layout = mapping.ready_layout or text_digest(names)[:16]
    file.route = layout.route if layout else _route(columns, mapping)
    if file.route != Route.SET_OFF:
        mapping.columns.pop("commission_returned", None)


def _ask_about_hidden_sheet(table: Table, mapping: Mapping) -> None:
    text = (
        f"The sheet “{table.sheet}” is hidden in the workbook. If it should not count, discard it."
    )
    question = Question(
        f"hidden:{plain(table.sheet)}", text, "", (Choice("import", "Read it all the same"),)
    )
    try:
        question.answer_from(mapping.answers_for(""))
    except NeedsAnswer:
        raise Ask(("", question)) from None


def _first_mapping(file: Import, table: Table, columns: Sequence[Column]) -> Mapping:
    """Ours for our own workbook, else a ready layout, else a remembered one, else a guess."""
    if ours := reply_columns(table.columns):
        file.contents, file.is_reply = Contents.STATEMENT, True
        return Mapping(columns=ours)
    recalled = memory.recall(table, file.contents)
    if layout := layout_of(table):
        is_register = file.contents == Contents.REGISTER and guess(columns, Contents.REGISTER)
        if file.contents != Contents.STATEMENT and not (is_register and is_register.has("kept")):
            file.contents = layout.contents
        if file.contents == layout.contents:
            mapping = layout.mapping(table)
            for earlier in recalled[:1]:
                remembered = memory.mapping_from(earlier, table, file)
                mapping.answers, mapping.currency = remembered.answers, remembered.currency
            return mapping
    if recalled and len({each.contents for each in recalled}) == 1:
        file.contents, file.outline["remembered"] = recalled[0].contents, True
        seen = set(map(plain, recalled[0].header))
        added = [column for column in columns if plain(column.name) not in seen]
        return guess(added, Contents(file.contents), memory.mapping_from(recalled[0], table, file))
    file.contents = file.contents or _contents(file, table, columns)
    if not file.contents:
        raise Ask(("", WHAT_IS_IT))
    return guess(columns, Contents(file.contents))


def _contents(file: Import, table: Table, columns: Sequence[Column]) -> str:
    """Empty unless it is sure: a register and a statement can have the very same columns."""
    register, sent = guess(columns, Contents.REGISTER), guess(columns, Contents.REMITTANCES)
    amounts = [column.heading.ideas for column in columns if column.has_amounts]
    is_authorised = any(
        "authorised" in column.heading.ideas for column in columns if not column.has_references
    )
    if _is_payout(columns) or (not is_authorised and (sent.has("payee") or _is_run(columns, sent))):
        return Contents.REMITTANCES
    to_guest = any("credited" in ideas or {"guest", "refund"} <= ideas for ideas in amounts)
    if to_guest and not (register.has("intermediary_name") or is_authorised):
        return Contents.STATEMENT
    if is_authorised or (
        register.has("intermediary_name") and register.has("guest_name", "property_name")
    ):
        return Contents.REGISTER
    said = words("title").meanings(plain(" ".join((file.name, table.sheet, *table.title_lines))))
    if "remittances" in said or _sets_off(columns, sent):
        return Contents.REMITTANCES
    return said.pop() if len(said) == 1 and said <= set(Contents.values) else ""


def _speaks_of_refunds(columns: Sequence[Column]) -> bool:
    return any(
        column.heading.ideas & {"refund", "credited", "authorised"} or _goes_to_guests(column)
        for column in columns
        if column.has_amounts
    )


def _goes_to_guests(column: Column) -> bool:
    """As in "Paid to client". "Paid by client" is the booking's price."""
    ideas = column.heading.ideas
    is_paid_out = "payout" in ideas or words("heading").meaning(column.name) == "to"
    return "guest" in ideas and is_paid_out


def _is_payout(columns: Sequence[Column]) -> bool:
    """A report of what an intermediary paid the hotel for its bookings."""
    if any("(payout)" in value.lower() for column in columns[:3] for value in column.values):
        return True
    ideas = {idea for column in columns for idea in column.heading.ideas}
    of_earnings = ideas & {"stay", "fee", "gross", "commission", "transaction"}
    is_paid_out = (
        "payout" in ideas
        or {"commission", "kept"} <= ideas
        or {"commission", "stay", "paid"} <= ideas
    )
    return bool(is_paid_out and of_earnings) and not _speaks_of_refunds(columns)


def _is_run(columns: Sequence[Column], mapping: Mapping) -> bool:
    """The hotel's own list of what it sent."""
    ideas = [column.heading.ideas for column in columns]
    has_run = any("run" in each or {"remitted", "amount"} <= each for each in ideas)
    return has_run and not _speaks_of_refunds(columns) and not mapping.has("guest_name")


def _sets_off(columns: Sequence[Column], mapping: Mapping) -> bool:
    """An advice that lists invoices, and credit notes against them."""
    types = next((each.values for each in columns if each.name == mapping.columns.get("type")), [])
    is_deducted = "deducted" in heading(mapping.columns.get("debit", "")).ideas
    return is_deducted or {"income", "refund"} <= set(map(words("type").meaning, set(types)))


def _route(columns: Sequence[Column], mapping: Mapping) -> Route:
    if _is_payout(columns) or _sets_off(columns, mapping):
        return Route.SET_OFF
    amounts = next(
        (each.values for each in columns if each.name == mapping.columns.get("remitted")), []
    )
    is_bank = (
        mapping.has("payee", "debit", "direction")
        or any("balance" in column.heading.ideas for column in columns)
        or (not mapping.has(*REFERENCES) and any("-" in amount for amount in amounts))
    )
    return Route.BANK if is_bank else Route.TRANSFER
