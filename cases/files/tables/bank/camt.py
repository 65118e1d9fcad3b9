"""ISO 20022 camt.053, versions 2 to 8. This runs in a child process."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal

from cases.files.tables.bank.statement import (
    BOOKED,
    CLOSING_BALANCE,
    OPENING_BALANCE,
    PENDING,
    RETURNED,
    Line,
    statement_table,
)
from cases.files.tables.table import Table
from cases.files.tables.xml_stream import Element, elements, find_all, local_name, text, texts

BATCH_DIFFERENCE = "Charges or other difference within a batch"

_BALANCE_CODES = {OPENING_BALANCE: ("OPBD", "PRCD"), CLOSING_BALANCE: ("CLBD",)}
_SIGNS = {"CRDT": 1, "DBIT": -1}
_AMOUNT = re.compile(r"\d{1,18}(?:\.\d{0,5})?|\.\d{1,5}")
_OWN_AMOUNTS = ("Amt", "AmtDtls/TxAmt/Amt", "AmtDtls/CntrValAmt/Amt", "AmtDtls/InstdAmt/Amt")
_REMITTANCE = (
    "RmtInf/Ustrd",
    "RmtInf/Strd/CdtrRefInf/Ref",
    "RmtInf/Strd/RfrdDocInf/Nb",
    "RmtInf/Strd/AddtlRmtInf",
)
_NO_AMOUNT = "The bank gives no readable amount or direction here. Export the statement again."
_PARTLY_RETURNED = (
    "Part of this batch was returned, and the bank does not say how much. "
    "Ask the bank for a statement with the amount of each payment."
)


def read(content: bytes) -> list[Table]:
    accounts: list[str] = []
    return [statement_table(_lines(content, accounts), accounts)]


def _lines(content: bytes, accounts: list[str]) -> Iterator[Line]:
    holder, opened = "", False
    for element in elements(content, "Ntry", "Stmt"):
        is_entry = local_name(element) == "Ntry"
        statement = element.getparent() if is_entry else element
        if not opened:
            holder = text(statement, "Acct/Ownr/Nm", "Acct/Nm")
            accounts += [holder, text(statement, "Acct/Id/IBAN", "Acct/Id/Othr/Id")]
            yield from _balance(statement, OPENING_BALANCE)
        opened = is_entry
        yield from _entry(element, holder) if is_entry else _balance(statement, CLOSING_BALANCE)


def _balance(statement: Element, label: str) -> list[Line]:
    by_code = {text(each, "Tp/CdOrPrtry/Cd"): each for each in find_all(statement, "Bal")}
    found = [by_code[code] for code in _BALANCE_CODES[label] if code in by_code]
    return [replace(_money(each), booked_on=_day(each, "Dt"), text=label) for each in found[:1]]


def _entry(entry: Element, holder: str) -> list[Line]:
    whole = replace(
        _money(entry),
        booked_on=_day(entry, "BookgDt"),
        value_on=_day(entry, "ValDt"),
        text=text(entry, "AddtlNtryInf"),
        bank_reference=text(entry, "AcctSvcrRef", "NtryRef"),
        status=_status(entry),
    )
    payments = find_all(entry, "NtryDtls/TxDtls")
    if len(payments) < 2 or whole.amount is None:
        return [_described(whole, payments, holder)]
    direction = text(entry, "CdtDbtInd")
    amounts = [_own_amount(payment, whole.currency, direction) for payment in payments]
    if None in amounts:
        return [_described(whole, payments, holder)]
    lines = [
        _described(replace(whole, amount=amount), [payment], holder)
        for payment, amount in zip(payments, amounts, strict=True)
    ]
    # Without this line, the entries would not add up to the closing balance.
    if difference := whole.amount - sum(filter(None, amounts)):
        lines.append(replace(whole, amount=difference, text=BATCH_DIFFERENCE))
    return lines


def _status(entry: Element) -> str:
    if text(entry, "Sts/Cd", "Sts") in ("PDNG", "INFO", "FUTR"):
        return PENDING
    return RETURNED if _is_return(entry) else BOOKED


def _is_return(element: Element) -> bool:
    return (
        text(element, "RvslInd") in ("true", "1")
        or bool(find_all(element, "RtrInf"))
        or text(element, "BkTxCd/Domn/Fmly/SubFmlyCd") == "RRTN"
    )


def _described(line: Line, payments: list[Element], holder: str) -> Line:
    returns = [_is_return(payment) for payment in payments]
    if line.status == BOOKED and any(returns):
        line = replace(
            line, status=RETURNED, error=line.error if all(returns) else _PARTLY_RETURNED
        )
    words = (" ".join(texts(each, *_REMITTANCE)) or text(each, "AddtlTxInf") for each in payments)
    return replace(
        line,
        counterparty=_joined(_counterparty(each, line, holder) for each in payments),
        text=_joined(words) or line.text,
        end_to_end=_only(text(each, "Refs/EndToEndId") for each in payments),
        bank_reference=_only(text(each, "Refs/AcctSvcrRef") for each in payments)
        or line.bank_reference,
    )


def _counterparty(payment: Element, line: Line, holder: str) -> str:
    outgoing = (line.amount or 0) < 0
    near, far = ("Dbtr", "Cdtr") if outgoing else ("Cdtr", "Dbtr")
    if line.status != RETURNED:
        return _party(payment, far)
    # Most banks keep the roles of the original payment in its return, but some swap them.
    names = (_party(payment, near), _party(payment, far))
    return next((name for name in names if name and name.casefold() != holder.casefold()), "")


def _party(payment: Element, role: str) -> str:
    return text(payment, f"RltdPties/{role}/Nm", f"RltdPties/{role}/Pty/Nm")


def _money(element: Element) -> Line:
    for written in find_all(element, "Amt"):
        if (amount := _signed(written, text(element, "CdtDbtInd"))) is not None:
            return Line(amount=amount, currency=written.get("Ccy", ""))
    return Line(error=_NO_AMOUNT)


def _own_amount(payment: Element, currency: str, direction: str) -> Decimal | None:
    for path in _OWN_AMOUNTS:
        for written in find_all(payment, path):
            if written.get("Ccy", "") == currency:
                return _signed(written, text(payment, "CdtDbtInd") or direction)
    return None


def _signed(written: Element, direction: str) -> Decimal | None:
    digits = (written.text or "").strip()
    if direction not in _SIGNS or not _AMOUNT.fullmatch(digits):
        return None
    return _SIGNS[direction] * Decimal(digits)


def _day(element: Element, name: str) -> date | None:
    written = text(element, f"{name}/Dt", f"{name}/DtTm")
    return date.fromisoformat(written[:10]) if written else None


def _joined(parts: Iterable[str]) -> str:
    return "; ".join(filter(None, dict.fromkeys(parts)))


def _only(parts: Iterable[str]) -> str:
    distinct = set(parts)
    return distinct.pop() if len(distinct) == 1 else ""
