"""Columns of words: types, statuses and the like. A word that is new is asked about once."""

from collections.abc import Callable, Collection, Sequence
from functools import cache

from cases.assets import fixture
from cases.imports.sheets.fields import FIELDS
from cases.imports.sheets.mapping import Ask
from cases.imports.sheets.rows import Record, Rows
from cases.models.imports import Contents
from cases.values import Choice, Question
from cases.values.vocabulary import plain, words

# A column with more unknown words than this is the wrong column, and not worth asking about.
MOST_QUESTIONS = 12

_AS_REMITTANCE = {
    **{"paid": "yes", "unsent": "no"},
    **dict.fromkeys(("returned", "rejected", "cancelled"), "returned"),
}
_AS_CREDIT = {"paid": "paid", "unsent": "nothing", "returned": "reversed", "rejected": "reversed"}


def read_words(rows: Rows, fields: Collection[str]) -> None:
    """Raises Ask, with every word that is new."""
    records, questions = rows.remaining(), []
    for field in (field for field in fields if rows.mapping.has(field)):
        cells = [rows.cell(each, field) for each in records]
        meaning, strange = cache(_reader(rows, field, set(cells))), []
        for record, cell in zip(records, cells, strict=True):
            if cell and meaning(cell):
                record.values[field] = meaning(cell)
            elif cell and not _is_voucher(rows, record):
                strange.append(record)
        questions += ask_about(rows, field, strange)
    if questions:
        raise Ask(*questions)


def ask_about(rows: Rows, field: str, strange: Sequence[Record]) -> list[tuple[str, Question]]:
    """Refuse the rows whose word is new, and return what to ask before they can be read."""
    cells = {plain(rows.cell(each, field)): rows.cell(each, field) for each in strange}
    is_wrong_column = len(cells) > MOST_QUESTIONS
    if rows.mapping.is_unattended and field in ("outcome", "method") and not is_wrong_column:
        _leave_to_review(rows, field, strange)
        return []
    advice = (
        "Check the column's meaning."
        if is_wrong_column
        else "To say what it means, drop the refused rows in the inbox."
    )
    for record in strange:
        label, cell = FIELDS[field].label.lower(), rows.cell(record, field)[:60]
        rows.refuse(record, f"“{cell}” is no known {label}. {advice}", field)
    if is_wrong_column or (rows.mapping.is_unattended and 2 * len(strange) < len(rows.records)):
        return []
    return [(rows.mapping.columns[field], _question(field, cell)) for cell in cells.values()]


def _leave_to_review(rows: Rows, field: str, strange: Sequence[Record]) -> None:
    """A credit that is held back would make a claim, so it counts, and a person looks at it."""
    for record in strange:
        record.values["unknown_word"] = rows.cell(record, field)[:60]
    for word in dict.fromkeys(record.values["unknown_word"] for record in strange):
        rows.notes.append(f"“{word}” is a new word. Its rows count, and their cases need a review.")


def _is_voucher(rows: Rows, record: Record) -> bool:
    """Whatever else its row says, a voucher is not money."""
    return words("method").meaning(rows.cell(record, "method")) == "not_money"


def _question(field: str, cell: str) -> Question:
    return Question(
        topic=f"{field}:{plain(cell)}",
        text=f"What does “{cell[:60]}” mean?",
        example=cell[:60],
        choices=tuple(Choice(*offer) for offer in fixture("imports/answers.toml")[field].items()),
    )


def answered(rows: Rows, field: str, cell: str) -> str:
    return rows.answers(rows.mapping.columns[field]).get(f"{field}:{plain(cell)}", "")


def _reader(rows: Rows, field: str, cells: set[str]) -> Callable[[str], str]:
    status = words("status").meaning
    has_paid = field == "outcome" and "paid" in map(status, cells)

    def known(cell: str) -> str:
        match field:
            case "money_left":
                return _AS_REMITTANCE.get(status(cell), "")
            case "outcome" if words("method").meaning(cell) == "not_money":
                return "not_money"
            case "outcome" if status(cell) == "cancelled":
                # Beside no payment that stands, it may speak of the booking.
                return "reversed" if has_paid else ""
            case "outcome":
                return _AS_CREDIT.get(status(cell), "")
            case "booking_model" if rows.contents == Contents.BOOKINGS:
                return words(field).meaning(cell) or "unknown"
            case _:
                return words(field).meaning(cell)

    return lambda cell: answered(rows, field, cell) or known(cell)
