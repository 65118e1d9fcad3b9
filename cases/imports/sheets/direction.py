"""Which rows are refunds, and which way their money runs."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from cases.imports.sheets.fields import REFERENCES
from cases.imports.sheets.mapping import Ask
from cases.imports.sheets.meanings import answered, ask_about
from cases.imports.sheets.rows import Record, Rows
from cases.models.imports import Contents
from cases.values import Choice, Question
from cases.values.vocabulary import heading, plain, words
from ladder.booking.lines import Route, Says
from ladder.money import Money

SIGN = "refund_sign"
NEGATIVE, POSITIVE, BOTH = "negative", "positive", "both"

# Fewer negative lines than this could all be reversals.
_ENOUGH_TO_TELL = 3
_REFUND_SIGNS = (
    Choice(NEGATIVE, "The negative ones"),
    Choice(POSITIVE, "The positive ones"),
    Choice(BOTH, "All of them, whatever their sign"),
)
_CREDIT_SIGNS = (
    Choice(POSITIVE, "A credit that was taken back. Positive amounts are credits"),
    Choice(NEGATIVE, "A credit to the guest. Positive amounts take a credit back"),
)


def read_types(rows: Rows) -> None:
    """Rows of a type that is never a refund go first, so that their cells trouble nobody."""
    if not rows.mapping.has("type"):
        return
    listed = rows.layout.types if rows.layout else {}
    exact = {plain(word): meaning for meaning, some in listed.items() for word in some}

    @cache
    def meaning(cell: str) -> str:
        known = exact.get(plain(cell), "other") if exact else words("type").meaning(cell)
        return answered(rows, "type", cell) or known

    for record in rows.remaining():
        record.values["type"] = meaning(rows.cell(record, "type"))
        if record.values["type"] == "other":
            _leave_out_by_type(rows, record)


def sign_amounts(rows: Rows) -> None:
    """Give each row one amount, negative for a debit."""
    for record in rows.remaining():
        found, main = record.values, rows.main.amount
        debit, credit = found.pop("debit", None), found.pop("credit", None)
        if debit and debit.minor:
            found[main] = Money(-abs(debit.minor), debit.currency)
        elif (credit or debit) and main not in found:
            found[main] = credit or debit
        if main in found and (way := found.pop("direction", None)):
            size = abs(found[main].minor)
            found[main] = Money(-size if way == "out" else size, found[main].currency)


def refund_sign(rows: Rows, route: Route) -> str:
    """Which amounts are refunds. A ledger that has once shown them as negative always does."""
    column = rows.mapping.columns.get(rows.main.amount) or rows.mapping.columns.get("debit", "")
    if rows.layout or not column:
        return rows.layout.refunds_are if rows.layout else BOTH
    if answer := rows.mapping.answers.get(column, {}).get(SIGN):
        return answer
    if route is Route.BANK and rows.contents == Contents.REMITTANCES and _is_an_account(rows):
        return NEGATIVE
    moving = [each for each in rows.remaining() if _minor(rows, each) and not _comes_back(each)]
    is_statement = rows.contents == Contents.STATEMENT
    sign = _by_type(rows, moving) or (
        _of_credits(rows, moving) if is_statement else _of_ledger(rows, moving, route)
    )
    if sign == NEGATIVE:
        rows.mapping.answer(column, SIGN, sign)
    if sign:
        return sign
    negative = str(next(each.values[rows.main.amount] for each in moving if _minor(rows, each) < 0))
    if is_statement:
        raise Ask((column, Question(SIGN, f"What is {negative}?", negative, _CREDIT_SIGNS)))
    text = "Some amounts are negative and some positive. Which are the refunds?"
    raise Ask((column, Question(SIGN, text, negative, _REFUND_SIGNS)))


def _minor(rows: Rows, record: Record) -> int:
    amount: Money | None = record.values.get(rows.main.amount)
    return amount.minor if amount else 0


def _comes_back(record: Record) -> bool:
    said = map(record.values.get, ("type", "money_left", "outcome"))
    return bool({"returned", "reversed"} & set(said))


def _signs(rows: Rows, records: Sequence[Record]) -> Counter[str]:
    return Counter(NEGATIVE if _minor(rows, each) < 0 else POSITIVE for each in records)


def _by_type(rows: Rows, moving: Sequence[Record]) -> str:
    signs = _signs(rows, [each for each in moving if each.values.get("type") == "refund"])
    if signs and signs[NEGATIVE] != signs[POSITIVE]:
        return signs.most_common(1)[0][0]
    return ""


def _of_ledger(rows: Rows, moving: Sequence[Record], route: Route) -> str:
    signs = _signs(rows, moving)
    if route is Route.SET_OFF or (not signs[POSITIVE] and signs):
        return NEGATIVE
    if not signs[NEGATIVE]:
        return NEGATIVE if rows.mapping.has("debit", "direction") else POSITIVE
    if route is not Route.BANK or rows.contents == Contents.REGISTER:
        return ""
    # A list of payments writes them as positive, and an account's statement as negative.
    texts = (
        (each, " ".join(rows.in_column(each, name) for name in rows.mapping.texts))
        for each in moving
    )
    called = _signs(rows, [each for each, text in texts if words("type").meaning(text) == "refund"])
    is_a_list = called[POSITIVE] > max(signs[NEGATIVE], signs[POSITIVE] / 2)
    return POSITIVE if is_a_list else NEGATIVE


def _is_an_account(rows: Rows) -> bool:
    """On a bank's statement only a debit is money out, whatever a credit is called."""
    has_balance = any("balance" in heading(name).ideas for name in rows.table.columns)
    return rows.mapping.has("debit", "direction") or (
        has_balance and any(_minor(rows, each) < 0 for each in rows.remaining())
    )


def _of_credits(rows: Rows, moving: Sequence[Record]) -> str:
    """Reversals are the fewer, and each has a credit on its booking or on an earlier statement."""
    signs = _signs(rows, moving)
    if not signs[NEGATIVE]:
        return POSITIVE
    if signs[POSITIVE] > signs[NEGATIVE]:
        return POSITIVE
    if signs[NEGATIVE] >= max(_ENOUGH_TO_TELL, 2 * signs[POSITIVE]):
        return NEGATIVE
    first = {
        tuple(rows.cell(each, field) for field in REFERENCES): each for each in reversed(moving)
    }
    return POSITIVE if not _signs(rows, list(first.values()))[NEGATIVE] else ""


def sort_by_direction(rows: Rows, sign: str) -> None:
    """Set what each row says, drop its sign, and leave out those that are no refund. Raises Ask."""
    records = rows.remaining()
    has_refunds = any(each.values.get("type") == "refund" for each in records)
    unknown = []
    for record in records:
        minor, sort = _minor(rows, record), record.values.get("type", "")
        is_outward = sign == BOTH or (minor < 0) == (sign == NEGATIVE)
        if _is_income(sort, sign, is_outward=is_outward, has_refunds=has_refunds):
            _leave_out_by_type(rows, record)
        elif minor and not is_outward and rows.contents == Contents.REGISTER:
            rows.leave_out(record, f"whose amount is not {sign}, as refunds are")
        else:
            record.says = _says(rows, record, sign, is_outward=is_outward or not minor)
            cell = rows.cell(record, "type")
            if cell and not sort and has_refunds and sign != NEGATIVE and record.says is Says.PAID:
                unknown.append(record)  # it has the refunds' own sign, so it may be one
    if questions := ask_about(rows, "type", unknown):
        raise Ask(*questions)


def _is_income(sort: str, sign: str, *, is_outward: bool, has_refunds: bool) -> bool:
    """Where refunds are negative, the sign alone says which rows are: a type word may mislead."""
    is_income = sort in ("income", "total") or (sort == "payment" and has_refunds)
    return is_income and not (is_outward and sign == NEGATIVE)


def _says(rows: Rows, record: Record, sign: str, *, is_outward: bool) -> Says:
    if _comes_back(record):
        return Says.REVERSED
    if is_outward:
        return Says.PAID
    is_return = sign == POSITIVE and rows.contents == Contents.REMITTANCES
    return Says.REVERSED if is_return else Says.INCOMING


def _leave_out_by_type(rows: Rows, record: Record) -> None:
    cell = rows.cell(record, "type")[:40]
    rows.leave_out(record, f"where {rows.mapping.columns['type']} is “{cell}”")
