import csv
import io
from itertools import product

import pytest

from cases.files.tables import may_hold_table, read_tables
from tests.support.documents import make_xlsx

POSTING = {
    "IS_INTERNAL_YN": "N",
    "FIRST": "12",
    "FIRST_DEBIT": "0",
    "FIRST_CREDIT": "-80.5",
    "EXP_DATE": "",
    "RECEIPT_NO": "",
    "GUEST_FULL_NAME": "Lee",
    "TARGET_RESORT": "",
    "TRX_DESC": "Transfer",
    "MARKET_CODE": "LEI",
    "BUSINESS_FORMAT_DATE": "04/03/2026",
    "BUSINESS_TIME": "09:30",
    "BUSINESS_DATE": "04-Mar-26",
    "REFERENCE": "",
    "TRX_NO": "550001",
    "CASHIER_DEBIT": "0",
    "CASHIER_CREDIT": "-80.5",
    "ROOM": "12",
    "CREDIT_CARD_SUPPLEMENT": "",
    "CURRENCY1": "GBP",
    "TRX_CODE": "9100",
    "CASHIER_ID": "41",
    "REMARK": "",
    "INSERT_USER": "88",
    "INSERT_DATE": "04-Mar-26",
    "CHEQUE_NUMBER": "",
    "ROOM_CLASS": "DB",
    "CC_CODE": "",
    "CASHIER_NAME": "Night",
    "USER_NAME": "BWU",
    "DEP_NET_TAX_AMT": "0",
    "DEPOSIT_DEBIT": "",
    "CASH_ID_USER_NAME": "41-BWU",
    "PRINT_CASHIER_DEBIT": "0",
    "PRINT_CASHIER_CREDIT": "-80.5",
}
VARIED = [
    POSTING | {"GUEST_FULL_NAME": name, "REFERENCE": reference, "REMARK": remark} | other
    for name, reference, remark, other in product(
        ["", "Lee,Ann", "LEE,ANN,MS", "Lee,,Dr"],
        ["", "Heron,4471002", "late, ill,2,3", '"No show" fee; waived'],
        ["", "paid 03-Mar-26, 80.5,see file"],
        [
            {},
            {"ROOM": "", "CURRENCY1": "", "TARGET_RESORT": "QUAY", "TRX_DESC": "Tax, city"},
            {"CASHIER_NAME": "Wu,Bo", "USER_NAME": "Wu,B", "CASH_ID_USER_NAME": "41-Wu,B"},
        ],
    )
]


def lines(postings):
    rows = [list(POSTING), *(list(posting.values()) for posting in postings)]
    return [*rows, ["R_DEBIT", "R_CREDIT", "LOGO"], ["0", "-80.5", ""]]


def unquoted(postings, separator=",", padding=""):
    return "\r\n".join(separator.join(row) + padding for row in lines(postings)).encode()


def postings_in(name, content):
    assert may_hold_table(name, content)
    (table,) = read_tables(name, content)
    *postings, total = (dict(zip(table.columns, row.cells, strict=True)) for row in table.rows)
    assert {name: cell for name, cell in total.items() if cell} == {
        "TRX_DESC": "Report total",
        "CASHIER_DEBIT": "0",
        "CASHIER_CREDIT": "-80.5",
    }
    return postings


@pytest.mark.parametrize(("separator", "padding"), [(",", ""), (",", ",,,"), (";", "")])
def test_shifted_rows_are_realigned(separator, padding):
    assert postings_in("journal.txt", unquoted(VARIED, separator, padding)) == VARIED


def test_a_journal_with_quotation_marks_reads_the_same():
    text = io.StringIO()
    csv.writer(text).writerows(lines(VARIED))
    assert postings_in("journal.csv", text.getvalue().encode()) == VARIED


def test_a_shifted_journal_saved_as_a_workbook_is_realigned():
    posting = POSTING | {"GUEST_FULL_NAME": "Lee,Ann,Ms"}
    workbook = make_xlsx([",".join(row).split(",") for row in lines([posting])])
    assert postings_in("journal.xlsx", workbook) == [posting]


@pytest.mark.parametrize(
    "change",
    [
        {"CASHIER_CREDIT": "-1,080.50"},
        {"CASHIER_DEBIT": "1,080.50"},
        {"GUEST_FULL_NAME": "Lee,Ann", "BUSINESS_TIME": ""},
        {"REMARK": "a,04/03/2026,10:00,04-Mar-26,b,550002,9,0,12,,GBP,9100,41,c"},
    ],
)
def test_a_row_in_doubt_is_refused_alone(change):
    (table,) = read_tables("journal.csv", unquoted([POSTING | change, POSTING]))
    assert [bool(row.error) for row in table.rows] == [True, False, False]


def test_the_xml_journal_gives_the_same_rows():
    posting = dict(list(POSTING.items())[4:]) | {"GUEST_FULL_NAME": "Léa,Ann,Ms"}
    row = "".join(f"<{name}>{cell}</{name}>" for name, cell in posting.items() if cell)
    content = (
        '<?xml version="1.0" encoding="WINDOWS-1252"?>\n<!-- report -->\n<FINJRNLBYTRANS>'
        f"<LIST_G_TRX_CHAR_DATE><G_TRX_CHAR_DATE>{row}</G_TRX_CHAR_DATE></LIST_G_TRX_CHAR_DATE>"
        "<R_DEBIT>0</R_DEBIT><R_CREDIT>-80.5</R_CREDIT></FINJRNLBYTRANS>"
    )
    assert postings_in("journal.xml", content.encode("cp1252")) == [posting]
