from datetime import date, datetime
from itertools import product

import pytest

from cases.files import limits
from cases.files.errors import Unreadable
from cases.files.tables import may_hold_table, read_tables, workbook
from cases.values import parse_dates, parse_money, parse_references
from ladder.money import Money
from tests.support.documents import (
    make_compound_file,
    make_docx,
    make_eml,
    make_pdf,
    make_xls,
    make_xlsx,
)

GRID = [["Booking", "Guest", "Amount"], ["BK-1001", "Zoë", "1,50"], ["BK-1002", "Ann", "2,75"]]


def read(text, encoding="utf-8"):
    (table,) = read_tables("export.csv", text.encode(encoding))
    return table


def grid(table):
    return [list(table.columns), *(list(row.cells) for row in table.rows)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t", "|", " ; "])
@pytest.mark.parametrize(
    "title",
    [
        "",
        "Refunds, Calder Wharf, Bristol\n",
        "Refund report\nProperty:{0}Calder Wharf\nPrinted{0}2026-09-01\n\n",
        "Hotel{0}Calder Wharf{0}Bristol\n\n",
        "Stay{0}{0}Refund\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(encoding, separator, title):
    quote = '"' if separator in (",", " ; ") else ""
    lines = [separator.join(f"{quote}{cell}{quote}" for cell in row) for row in GRID]
    assert grid(read(title.format(separator) + "\r\n".join(lines), encoding)) == GRID


def test_a_german_export_with_a_title_gives_its_amount():
    table = read(
        "Erstattungen März\nHotel Müller\n\nBuchung;Betrag\n4471002;-1.240,00 €\n", "cp1252"
    )
    assert parse_money(table.column("Betrag")).values == [Money(-124000, "EUR")]
    assert table.title_lines == ("Erstattungen März", "Hotel Müller")
    assert table.header_row == 4


def test_rows_keep_their_numbers_past_gaps_and_repeated_headers():
    table = read('Ref,Note\n1001,"two\nlines"\n,\n\nREF,NOTE\n1002,b\n')
    assert [(row.number, row.cells) for row in table.rows] == [
        (2, ("1001", "two\nlines")),
        (6, ("1002", "b")),
    ]


def test_two_refunds_with_the_same_date_and_amount_are_both_kept():
    assert len(read("Date,Amount\n2026-03-04,88.20\n2026-03-04,88.20\n").rows) == 2


def test_column_names_are_unique_and_never_blank():
    table = read('Amount,amount,,"Paid\non",\n1,2,3,4,\n')
    assert table.columns == ("Amount", "amount (2)", "Column C", "Paid on")


def test_a_file_without_a_header_loses_no_row():
    table = read("BK-1001;Ann Lee;1,50\nBK-1002;Bo Wu;2,75\n")
    assert (table.header_row, len(table.rows)) == (None, 2)
    assert table.column("Column C") == ["1,50", "2,75"]


def test_a_row_of_words_is_not_taken_for_the_header():
    assert read("Guest,Booking\nAnn,ABCDEF\nBo,12345\n").columns == ("Guest", "Booking")


def test_a_single_column_keeps_its_decimal_commas():
    assert read("Amount\n1,50\n2,75\n").column("Amount") == ["1,50", "2,75"]


def test_excels_separator_hint_is_obeyed():
    assert grid(read("sep=;\nRef;Amount\n1001;1,5\n")) == [["Ref", "Amount"], ["1001", "1,5"]]


@pytest.mark.parametrize("ending", ["", ","])
def test_a_row_split_by_an_unquoted_separator_is_marked(ending):
    rows = ["1001,88.20,", "1002,1,240.00,", "1003,9.35,ok", "1004"]
    table = read("Ref,Amount,Note\n" + "\n".join(row + ending for row in rows))
    assert [bool(row.error) for row in table.rows] == [False, True, False, False]
    assert table.rows[3].cells == ("1004", "", "")


def test_each_sheet_with_content_is_a_table():
    sheets = {"Payments": [[], ["", "Mews"], *([None, *row] for row in GRID)], "Blank": []}
    workbook = make_xlsx(sheets=sheets | {"Lookup": [["Code"], ["a"]]}, hidden=["Lookup"])
    payments, lookup = read_tables("mews.xlsx", workbook)
    assert (payments.sheet, grid(payments), payments.rows[0].number) == ("Payments", GRID, 4)
    assert (payments.hidden, lookup.hidden) == (False, True)


@pytest.mark.parametrize(("name", "build"), [("a.xlsx", make_xlsx), ("a.xls", make_xls)])
def test_a_workbooks_own_values_never_follow_the_columns_notation(name, build):
    rows = [[4471002, 1.234, date(2026, 3, 4)], ["004471", "1.240,500", "9/23/2026"]]
    (table,) = read_tables(name, build([["Booking", "Amount", "Paid"], *rows]))
    amounts = parse_money(table.column("Amount"), default_currency="KWD")
    assert parse_references(table.column("Booking")).values == ["4471002", "004471"]
    assert amounts.values == [Money(1234, "KWD"), Money(1240500, "KWD")]
    assert parse_dates(table.column("Paid")).values == [date(2026, 3, 4), date(2026, 9, 23)]


def test_workbook_values_are_written_without_binary_noise():
    values = [1000.1 - 1000, 1e14, True, datetime(2026, 3, 4, 9, 30)]  # noqa: DTZ001
    (table,) = read_tables("a.xlsx", make_xlsx([["A", "B", "C", "D"], values]))
    assert table.rows[0].cells == ("0.1", "100000000000000", "TRUE", "2026-03-04 09:30:00")


def test_a_formula_error_does_not_pass_for_an_empty_cell():
    def failed_lookup(sheet, row, column):
        sheet.write_formula(row, column, "=NA()", None, "#N/A")

    (table,) = read_tables("a.xlsx", make_xlsx([["Ref", "Remitted"], [1001, failed_lookup]]))
    assert table.column("Remitted") == ["#N/A"]


def test_text_exported_under_the_name_xls_is_read():
    (table,) = read_tables("a.xls", "\n".join(map("\t".join, GRID)).encode("utf-16"))
    assert grid(table) == GRID


def test_the_cell_limit_is_exact(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 4)
    assert len(read("Ref,Amount\n1001,5\n").rows) == 1
    with pytest.raises(Unreadable, match="more than 4 cells"):
        read("Ref,Amount\n1001,5\n1002,6\n")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"", "empty"),
        ("a.csv", b",,\n\n", "no rows"),
        ("a.csv", b'Ref,Guest\n1001,"Ann\n1002,Bo\n', "Line 2 has a quotation mark"),
        ("a.csv", b'Ref,Guest\n1001,"Ann\n1002,"Bo"\n', "Line 2 has a quotation mark"),
        ("a.csv", b"a," * 600, "more than 500 columns"),
        ("a.csv", b"1\n" * (limits.MAX_ROWS + 1), "more than 250,000 rows"),
        ("a.csv", make_pdf("Statement"), "no table"),
        ("a.csv", make_docx("Statement"), "a Word document, not a table"),
        ("a.xml", b"<?xml version='1.0'?><Orders/>", "other than camt.053"),
        ("a.xls", b"<html><table></table></html>", "web page"),
        ("a.xlsx", b"Ref,Amount\n", "not a workbook"),
        ("a.xlsx", make_xlsx([]), "no rows"),
        ("a.xlsx", make_xlsx(GRID)[:-100], "damaged"),
        ("a.xlsx", make_xlsx([["a"] * 501]), "more than 500 columns"),
        ("a.xlsx", make_compound_file({"EncryptedPackage": b"x"}), "password"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(name, content, cause):
    with pytest.raises(Unreadable, match=cause):
        read_tables(name, content)


def test_a_workbooks_cells_are_counted_before_it_is_loaded(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 3)
    monkeypatch.delattr(workbook, "CalamineWorkbook")
    with pytest.raises(Unreadable, match="more than 3 cells"):
        workbook.read(make_xlsx([["Ref", "Amount"], [1001, 5]]))


@pytest.mark.parametrize("character", "\v\f\x85\u2028\u2029")
def test_only_a_real_line_end_ends_a_row(character):
    assert grid(read(f"Ref,Note,Amount\n1001,a{character}b,5\n"))[1:] == [["1001", "a b", "5"]]


@pytest.mark.parametrize(
    ("encoding", "guest"),
    [
        *product(["cp1250"], ["Łukasz Wałęsa", "Michał Kamiński", "Jiří Černý"]),
        *product(["cp1251"], ["Ольга Смирнова", "Юлія Коваль"]),
        *product(["cp1252"], ["Inês Simões", "Begoña Muñoz", "Søren Kjær", "Hélène Lebœuf"]),
        *product(["cp1252"], ["Niccolò Cantù", "Åsa Weiß", "£5 voucher"]),
    ],
)
def test_a_short_file_is_read_in_its_own_code_page(encoding, guest):
    assert read(f"Ref;Guest;Amount\n1001;{guest};5,00\n", encoding).column("Guest") == [guest]


@pytest.mark.parametrize(
    "header",
    [
        "Buchungsnummer;Reisender;Erstattungsbetrag",
        "Réservation;Libellé;Devise",
        "Localizador;Huésped;Comisión",
        "Hóspede;Descrição;Valor",
        "Prenotazione;Ospite;Rimborso",
        "Boekingsnummer;Naam;Totaalbedrag",
        "Booking_ID;Customer_Name;Total_rate",
    ],
)
def test_a_header_is_told_from_a_title_as_wide(header):
    table = read(f"Quay Hotel;Porto;Spring\n{header}\nABCDEF;Ann;none\nHT-7001;Bo;5,00\n")
    assert table.columns == tuple(header.split(";"))


LETTER = "Dear Ann,\nSorry, we were late, as you say.\nOn 4 March, we paid 1,240.00, in full.\n"
EXPORT = "Booking\tGuest\tAmount\nHT-7001\tAnn Lee\t5.00\n"


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", b"Booking,Amount", True),
        ("a.txt", f"Refunds for March\n\n{EXPORT}".encode("utf-16"), True),
        ("export", EXPORT.encode() * 3000, True),
        ("export", make_xlsx(GRID), True),
        ("a.pdf", make_pdf(LETTER), True),
        ("a.xlsx", make_compound_file({"EncryptedPackage": b"x"}), True),
        ("a.txt", b"Booking,Guest,Amount", False),
        ("a.txt", LETTER.encode(), False),
        ("a.txt", (LETTER * 5 + EXPORT).encode(), False),
        ("a.txt", b"", False),
        ("a.xml", b"<?xml version='1.0'?><Orders/>", False),
        ("a.eml", make_eml(EXPORT), False),
        ("a.docx", make_docx(EXPORT), False),
        ("a.png", b"\x89PNG", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_may_hold_a_table_are_told_from_the_rest(name, content, expected):
    assert may_hold_table(name, content) is expected
