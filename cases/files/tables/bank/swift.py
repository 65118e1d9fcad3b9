"""SWIFT MT940. This runs in a child process."""

import io
import re
from collections.abc import Iterator
from typing import Any

import mt940
from mt940.models import Transactions

from cases.files.errors import Unreadable
from cases.files.limits import check_shape
from cases.files.tables.bank.narrative import read_narrative, rejoined
from cases.files.tables.bank.statement import (
    BOOKED,
    CLOSING_BALANCE,
    OPENING_BALANCE,
    RETURNED,
    Line,
    statement_table,
)
from cases.files.tables.table import Table
from cases.files.text import decode, one_line, storable

_NARRATIVE = re.compile(
    r"^:86:(.*(?:\n(?!:(?:2[0158]|6[01245]|86|NS)[A-Z]?:|-(?:\}.*|XXX)? *$).*)*)", re.MULTILINE
)
_TRAILER = re.compile(r"^(:6[245][FM]?:.*)((?:\n+:86:.*)+)", re.MULTILINE)
# These stand in the place of a reference, to say where in the narrative it is.
_POINTERS = {"EREF", "KREF+", "MARF", "PREF"}
_REVERSALS = ("RC", "RD")


def read(content: bytes) -> list[Table]:
    text = storable(decode(content)).replace("{4::20:", "{4:\n:20:")
    entries = text.count("\n:61:")
    check_shape(rows=entries)
    # This comes first because mt-940 strips the spaces that show where a line was cut.
    text = _NARRATIVE.sub(lambda field: ":86:" + rejoined(field[1].split("\n")), text)
    # A narrative after the closing balance is about the account, not about the last entry.
    holders = [read_narrative(field[2].strip()[4:]) for field in _TRAILER.finditer(text)]
    statements = _parse(_TRAILER.sub(r"\1", text))
    if sum(map(len, statements)) != entries:
        raise Unreadable("The MT940 statement has an incomplete entry. Export it again.")
    accounts = [each.data.get("account_identification", "") for each in statements]
    lines = (line for statement in statements for line in _lines(statement))
    return [statement_table(lines, [*(each.counterparty for each in holders), *accounts])]


def _parse(text: str) -> list[Transactions]:
    try:
        return mt940.parse_statements(
            io.StringIO(text),
            processors={"post_transaction_details": []},
            # This variant allows the long references that several banks write.
            tags={61: mt940.tags.StatementGLS()},
            options=mt940.Options.all(),
        )
    except RuntimeError as fault:
        raise Unreadable(
            f"The MT940 statement has a line that cannot be read: “{fault.args[-1][:60]}”. "
            "Export it again, or export it as camt.053."
        ) from fault


def _lines(statement: Transactions) -> Iterator[Line]:
    yield _balance(statement, "opening_balance", OPENING_BALANCE)
    yield from (_entry(transaction.data) for transaction in statement)
    yield _balance(statement, "closing_balance", CLOSING_BALANCE)


def _balance(statement: Transactions, key: str, label: str) -> Line:
    for kind in ("final_", "intermediate_", ""):
        if balance := statement.data.get(kind + key):
            money = balance.amount
            return Line(balance.date, None, money.amount, money.currency, text=label)
    raise Unreadable(
        f"The MT940 statement has no {label.lower()}, so it may be cut short. Export it again."
    )


def _entry(entry: dict[str, Any]) -> Line:
    narrative = read_narrative(entry.get("transaction_details", "").replace("\n", " "))
    reference = one_line(entry["customer_reference"] or "")
    returned = entry["status"].upper() in _REVERSALS or entry["id"] == "NRTI" or narrative.returned
    return Line(
        booked_on=entry.get("entry_date", entry["date"]),
        value_on=entry["date"],
        amount=entry["amount"].amount,
        currency=entry["amount"].currency or "",
        counterparty=narrative.counterparty,
        text=narrative.text or one_line(entry["extra_details"] or ""),
        end_to_end=narrative.end_to_end or ("" if reference in _POINTERS else reference),
        bank_reference=one_line(entry["bank_reference"] or ""),
        status=RETURNED if returned else BOOKED,
    )
