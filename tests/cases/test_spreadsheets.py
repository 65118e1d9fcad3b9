import io
from decimal import Decimal
from zipfile import ZipFile

import pytest
from python_calamine import CalamineWorkbook

from cases.spreadsheets import csv_file, xlsx_file

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1"]


@pytest.mark.parametrize("text", FORMULAS)
def test_text_never_becomes_a_formula_in_csv(text):
    assert csv_file(["a"], [[text]]).decode("utf-8-sig").splitlines()[1] == f"'{text}"


def test_a_negative_amount_stays_a_number_in_csv():
    assert csv_file(["a"], [[Decimal("-1.50")]]).endswith(b"\n-1.50\r\n")


def test_text_stays_text_in_a_workbook():
    texts = [*FORMULAS[:4], "{=1+1}", "0047", "https://example.com"]
    content = xlsx_file(["a"], [[text] for text in texts])
    rows = CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0).to_python()
    assert [cell for (cell,) in rows[1:]] == texts
    assert b"<f" not in ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
