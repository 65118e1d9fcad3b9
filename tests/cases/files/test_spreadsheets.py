import io
from decimal import Decimal
from zipfile import ZipFile

import pytest
from python_calamine import CalamineWorkbook

from cases.files.spreadsheets import CUT_MARK, LONGEST_CELL, csv_file, xlsx_file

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


@pytest.mark.parametrize("letter", ["a", "🙂"])
def test_an_overlong_cell_is_cut_visibly_and_keeps_its_row(letter):
    content = xlsx_file(["a", "b"], [[letter * 40_000, "kept"]])
    rows = CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0).to_python()
    cut, kept = rows[1]
    assert (cut[0], cut.endswith(CUT_MARK), kept) == (letter, True, "kept")
    assert len(cut.encode("utf-16-le")) <= 2 * LONGEST_CELL
    assert csv_file(["a", "b"], [[letter * 40_000, "kept"]]).endswith(f"{cut},kept\r\n".encode())
