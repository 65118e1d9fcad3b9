"""The journal as XML. This runs in a child process."""

import re
import sys
from decimal import Decimal

from cases.files.limits import check_shape
from cases.files.tables.opera.journal import TOTALS, total_row
from cases.files.tables.table import Row, Table
from cases.files.tables.xml_stream import Element, elements, local_name
from cases.files.text import one_line
from cases.values.cells import WorkbookNumber

# Every row has these columns, even where OPERA leaves an empty element out.
_COLUMNS = """
    EXP_DATE RECEIPT_NO GUEST_FULL_NAME TARGET_RESORT TRX_DESC MARKET_CODE BUSINESS_FORMAT_DATE
    BUSINESS_TIME BUSINESS_DATE REFERENCE TRX_NO CASHIER_DEBIT CASHIER_CREDIT ROOM
    CREDIT_CARD_SUPPLEMENT CURRENCY1 TRX_CODE CASHIER_ID REMARK INSERT_USER INSERT_DATE
    CHEQUE_NUMBER ROOM_CLASS CC_CODE CASHIER_NAME USER_NAME DEP_NET_TAX_AMT DEPOSIT_DEBIT
    CASH_ID_USER_NAME PRINT_CASHIER_DEBIT PRINT_CASHIER_CREDIT
"""
_AMOUNTS = ("CASHIER_DEBIT", "CASHIER_CREDIT", *TOTALS)
_NUMBER = re.compile(r"-?\d*\.?\d+")


def read(content: bytes) -> list[Table]:
    columns = tuple(_COLUMNS.split())
    rows: list[Row] = []
    totals = {}
    for element in elements(content, "G_TRX_CHAR_DATE", *TOTALS):
        if local_name(element) in TOTALS:
            totals[local_name(element)] = _cell(element)
            continue
        cells = {local_name(child): _cell(child) for child in element}
        rows.append(Row(len(rows) + 2, tuple(cells.get(name, "") for name in columns)))
        check_shape(rows=len(rows), cells=len(rows) * len(columns))
    if totals:
        rows.append(total_row(len(rows) + 2, columns, *(totals.get(name, "") for name in TOTALS)))
    return [Table("", columns, tuple(rows), 1)]


def _cell(element: Element) -> str:
    text = one_line(element.text or "")
    if local_name(element) in _AMOUNTS and _NUMBER.fullmatch(text):
        return WorkbookNumber(f"{Decimal(text):f}")
    return sys.intern(text)
