"""Exports as other systems write them, each through the whole import."""

from datetime import date

import pytest

from cases.errors import Refused
from cases.files.tables import Table
from cases.imports.sheets.columns import columns_of
from cases.imports.sheets.fields import TEMPLATES, template_header
from cases.imports.sheets.guessing import guess
from cases.models import Case
from cases.models.imports import Import, Line
from ladder import kinds
from ladder.money import Money
from tests.support.documents import make_xls, make_xlsx
from tests.support.spreadsheets import (
    add,
    answer,
    credit,
    import_file,
    import_register,
    import_remittances,
    import_statement,
    refund,
    sheet,
    unremitted,
)

PARTIES = {"property_name": "Quay Inn", "intermediary_name": "Larkspur Travel"}

PAYOUT_REPORT = (
    "\ufeffType,Reference number,Guest name,Transaction amount,Transaction currency,Payout date\n"
    '(Payout),-,-,"1,020.00",EUR,5 Aug 2026\n'
    'Reservation,BK-7002,Li Wei,"1,520.00",EUR,5 Aug 2026\n'
    "credit_note,BK-7001,Anna Dvořák,-500.00,EUR,5 Aug 2026\n"
).encode()
GERMAN_PAYOUT_REPORT = (
    "Art;Referenznummer;Transaktionsbetrag;Transaktionswährung;Auszahlungsdatum\n"
    "(Payout);-;1.020,00;EUR;5. Aug. 2026\n"
    "credit_note;BK-7001;-500,00;EUR;5. Aug. 2026\n"
    "reservation;BK-7002;1.520,00;EUR;5. Aug. 2026\n"
).encode()
COMMISSION_STATEMENT = (
    b'"Reservation number","Guest name","Commission %","Original amount","Final amount",'
    b'"Commission amount","Status","Currency"\n'
    b'"4471002","Li Wei","15","626.640","62.3400","9.35","CANCELLED","EUR"\n'
    b'"4471003","Ana Osei","15","100.000","100.0000","15.00","OK","EUR"\n'
)


def amounts():
    return [Money(case.authorised, case.currency) for case in Case.objects.order_by("pk")]


def ledger(*cells, column="Refund amount"):
    extra = {} if column == "Refund amount" else {"Refund amount": "10.00"}
    rows = [{"Booking": f"B-{n}", column: cell} | extra for n, cell in enumerate(cells)]
    return import_register(*rows, **PARTIES, currency="EUR")


def test_a_semicolon_windows_file_with_a_title_and_a_total():
    title = "Erstattungen\r\nAugust\r\n\r\n"
    text = f"{title}Buchungsnummer;Gast;Betrag\r\n77;Müller;-1.240,00 €\r\nSumme;;-1.240,00 €"
    file = import_register(text.encode("cp1252"), **PARTIES)

    assert (amounts(), Case.objects.get().guest_name) == ([Money(124000, "EUR")], "Müller")
    assert file.summary["left_out"] == {"with totals": 1}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["−88.20"], ["88.20 EUR"]),
        (["(88.20)"], ["88.20 EUR"]),
        (["88,20-"], ["88.20 EUR"]),
        ([" 310.7 €"], ["310.70 EUR"]),
        (["4.000", "12,50"], ["4,000.00 EUR", "12.50 EUR"]),
        (["18,000", "12.50"], ["18,000.00 EUR", "12.50 EUR"]),
        (["12.50", "NGN 5,410.25"], ["12.50 EUR", "5,410.25 NGN"]),
        (["¥12,400", "KWD 15.250"], ["12,400 JPY", "15.250 KWD"]),
    ],
)
def test_amounts_are_read_as_written(cells, expected):
    ledger(*cells)

    assert list(map(str, amounts())) == expected


def test_an_unsettled_notation_is_asked_about_once():
    with pytest.raises(Refused, match=r"What number is “4\.000”"):
        ledger("4.000")
    answer(decimal_mark=",")
    import_register({"booking": "B-9", "REFUND AMOUNT": "7.000"})

    assert amounts() == [Money(400000, "EUR"), Money(700000, "EUR")]


@pytest.mark.parametrize(
    ("cells", "first"),
    [
        (["4/9/2026", "9/23/2026"], date(2026, 4, 9)),
        (["2026-03-04", "23/04/2026"], date(2026, 3, 4)),
        (["20260304"], date(2026, 3, 4)),
    ],
)
def test_dates_follow_their_column(cells, first):
    ledger(*cells, column="Trx Date")

    assert Case.objects.earliest("pk").authorised_on == first


def test_one_answer_settles_every_date_column_but_never_an_iso_date():
    with pytest.raises(Refused, match="What date is"):
        import_register(refund(Authorised_on="4/7/2026", Remitted_on="6/7/2026"))
    answer(date_order="day_first")
    import_register(refund(2, Authorised_on="2026-03-04", Remitted_on="5/3/2026"))

    assert list(Case.objects.order_by("pk").values_list("authorised_on", "remitted_on")) == [
        (date(2026, 7, 4), date(2026, 7, 6)),
        (date(2026, 3, 4), date(2026, 3, 5)),
    ]


def test_mixed_signs_are_asked_about():
    with pytest.raises(Refused, match="Which are the refunds"):
        ledger("-80.00", "300.00")
    answer(refund_sign="negative")

    assert amounts() == [Money(8000, "EUR")]


def test_a_ledger_whose_refunds_were_negative_does_not_turn_payments_into_refunds():
    ledger("-80.00")

    file = ledger("300.00")

    assert amounts() == [Money(8000, "EUR")]
    assert file.summary["left_out"] == {"whose amount is not negative, as refunds are": 1}


def test_an_unknown_status_is_asked_about():
    with pytest.raises(Refused, match="What does “Parked” mean"):
        import_register(refund(Remittance_status="Parked"))
    answer(money_left="no")

    assert Case.objects.get().state == "not-remitted-upstream"


def test_a_workbooks_booking_numbers_keep_their_digits():
    rows = [["Booking", "Refund (EUR)"], [4471002, 88.2], ["004471", 10]]
    import_register(make_xlsx(rows), name="refunds.xlsx", **PARTIES)

    assert [case.booking_reference for case in Case.objects.order_by("pk")] == ["4471002", "004471"]


def test_money_as_text_in_an_old_workbook_is_rounded_with_a_note():
    rows = [["Book number", "Guest name(s)", "Refund"], [4471002, "Li Wei", "126.6314 EUR"]]
    with pytest.raises(Refused, match="more decimals"):
        import_register(make_xls(rows), name="reservations.xls", **PARTIES)
    answer(extra_decimals="round")

    assert (amounts(), Case.objects.get().guest_name) == ([Money(12663, "EUR")], "Li Wei")
    assert "became 126.63 EUR" in Import.objects.latest("pk").summary["notes"][0]


def test_a_commission_statement_gives_what_was_paid_less_what_was_kept():
    file = import_register(COMMISSION_STATEMENT, **PARTIES)

    assert amounts() == [Money(56430, "EUR")]
    assert file.summary["left_out"] == {"with nothing refunded": 1}


def test_the_third_partys_number_is_the_booking():
    row = {"Reservation Number": "99", "Third Party Confirmation Number": "4471002", "Refund": "€9"}
    import_register(row, **PARTIES)

    assert Case.objects.get().booking_reference == "4471002"


def test_refunds_are_picked_from_the_payments_sheet_of_a_workbook():
    payments = [
        ["Type", "Reservation number", "Customer", "Value", "Currency", "Settlement ID"],
        ["Card payment", "71", "Li Wei", 300, "EUR", "S-1"],
        ["Refund", "71", "Li Wei", -120.5, "EUR", "S-2"],
    ]
    sheets = {"Parameters": [["Enterprise", "Start"], ["Quay Inn", "August"]], "Payments": payments}
    file = import_register(make_xlsx(sheets=sheets), name="report.xlsx", **PARTIES)

    assert (file.sheet, amounts()) == ("Payments", [Money(12050, "EUR")])
    assert file.summary["left_out"] == {"where Type is “Card payment”": 1}


@pytest.mark.parametrize("report", [PAYOUT_REPORT, GERMAN_PAYOUT_REPORT])
def test_a_payout_report_shows_remittances_and_no_credit(report):
    import_register(unremitted(1), unremitted(2))
    import_remittances(report)

    first, second = Case.objects.order_by("pk")
    assert (first.remitted_on, second.remitted_on) == (date(2026, 8, 5), None)
    assert first.current().facts.agreed(kinds.REMITTED) == Money(50000, "EUR")
    assert not first.current().facts.of(kinds.CREDIT)


@pytest.mark.parametrize("report", [PAYOUT_REPORT, GERMAN_PAYOUT_REPORT, COMMISSION_STATEMENT])
def test_a_payout_report_is_refused_as_a_statement(report):
    with pytest.raises(Refused, match="does not show that any guest was paid"):
        import_statement(report)


def test_a_row_that_may_have_shifted_is_refused_unread():
    file = import_register(
        b"Booking,Refund\nB-1,10.50\nB-2,1,240.00\nB-3,7", **PARTIES, currency="EUR"
    )

    assert (file.refusals.get().row, len(amounts())) == (3, 2)


def test_a_file_whose_every_row_has_shifted_says_so_and_asks_nothing():
    with pytest.raises(Refused, match=r"No row can be read\. Row 2"):
        import_register(b"Booking,Guest,Refund\nB-1,Wei, Li,10.50\nB-2,Roe, Jo,7.00")


LOG = ["Booking", "Guest", "Agency", "Refund date", "Refund amount (EUR)"]


def logged(number, amount):
    return [f"BK-{number}", "Li Wei", "Larkspur Travel", date(2026, 8, 3), amount]


@pytest.mark.parametrize(("stated", "agreeing", "mismatches"), [(350, 3, 0), (390, 2, 1)])
def test_subtotals_are_no_refunds_and_are_checked_against_their_rows(stated, agreeing, mismatches):
    rows = [
        *(LOG, logged(1, 100), logged(2, 200), ["August total", "", "", "", 300], logged(3, 50)),
        *(["Tern Total", "", "Tern", "", 50], ["", "", "", "", stated], ["Page 1 of 1"]),
    ]
    file = import_register(make_xlsx(rows), name="log.xlsx", property_name="Quay Inn")

    assert [each.minor for each in amounts()] == [10000, 20000, 5000]
    assert (file.summary["totals_agreeing"], len(file.summary["mismatches"])) == (
        agreeing,
        mismatches,
    )


def test_balances_are_no_refunds_and_are_checked():
    rows = [("Opening balance", "4200.00"), ("BK-1", "60.00"), ("Closing balance", "4140.00")]
    content = sheet(
        *({"Booking": name, "Date": "2026-08-01", "Amount": sum_} for name, sum_ in rows)
    )
    file = import_register(content, **PARTIES, currency="EUR")

    assert (amounts(), file.summary["totals_agreeing"]) == ([Money(6000, "EUR")], 1)


def test_every_sheet_of_refunds_is_imported_and_any_other_is_named():
    sheets = {
        "July": [LOG, logged(1, 100)],
        "Notes": [["Kept by"], ["Accounts"]],
        "August": [LOG, logged(2, 50)],
    }
    upload = add(make_xlsx(sheets=sheets), "log.xlsx", property_name="Quay Inn")

    assert [str(each) for each in upload.imports.filter(stage="applied").order_by("pk")] == [
        "log.xlsx (July)",
        "log.xlsx (August)",
    ]
    assert "“Notes” has no references with amounts" in upload.files.get().warnings[0]


def test_a_hidden_sheet_is_asked_about():
    sheets = {"July": [LOG, logged(1, 100)], "Old": [LOG, logged(2, 50)]}
    upload = add(
        make_xlsx(sheets=sheets, hidden=["Old"]), "log.xlsx", "register", property_name="Quay Inn"
    )

    assert amounts() == [Money(10000, "EUR")]
    assert "hidden" in upload.imports.get(sheet="Old").held_up_by


def test_a_method_of_payment_filters_no_rows():
    methods = ["Credit note", "Bank transfer", "Virtual card", "Netted from payout"]
    import_register(*(unremitted(n, Refund_method=each) for n, each in enumerate(methods)))

    assert Case.objects.count() == 4


def test_rows_of_an_unknown_type_are_asked_about_and_a_new_type_again():
    with pytest.raises(Refused, match="What does “Goodwill” mean"):
        import_register(refund(1, Type="Refund"), refund(2, Type="Goodwill"))
    answer(type="other")
    import_register(refund(3, Type="Refund"), refund(4, Type="Goodwill"))

    assert Case.objects.count() == 2
    with pytest.raises(Refused, match="What does “No-show” mean"):
        import_register(refund(5, Type="Refund"), refund(6, Type="No-show"))


def test_an_added_column_keeps_the_remembered_mapping():
    columns = {"booking_reference": "Kenn", "authorised": "Zurueck"}
    import_register({"Kenn": "B-1", "Zurueck": "€10"}, columns=columns, **PARTIES)
    import_file(sheet({"Kenn": "B-2", "Guest": "Li Wei", "Zurueck": "€20"}), "register.csv")

    assert Case.objects.get(booking_reference="B-2").guest_name == "Li Wei"


def test_columns_under_unknown_headings_are_known_by_their_values():
    import_register(refund())
    row = {
        "Hvem": "Larkspur Travel",
        "Hvor": "The Weir House, Sligo",
        "Sag": "BK-7002",
        "Sum": "88,20",
        "Enhed": "EUR",
    }
    import_register(row)

    assert Case.objects.get(booking_reference="BK-7002").authorised == 8820


@pytest.mark.parametrize(
    "header",
    [
        "Erstattungs-Nr.;Buchungsnummer Veranstalter;Reservierungsnr. PMS;Haus;"
        "Vertriebskanal;Gastname;Genehmigt am;Betrag EUR",
        "N° d'avoir;Réf. agence;N° de réservation;Établissement;"
        "Canal;Nom du client;Date d'accord;Montant à rembourser (€)",
        "Nº devolución;Localizador;Nº reserva hotel;Hotel;"
        "Agencia;Huésped;Fecha de autorización;Importe €",
        "N.º reembolso;Reserva do canal;N.º de confirmação;Unidade;"
        "Canal;Hóspede;Data de aprovação;Valor (EUR)",
        "N. rimborso;Pratica;N. conferma;Struttura;Agenzia;Ospite;Data autorizzazione;Importo EUR",
        "Restitutienummer;Boekingsnummer;Bevestigingsnummer;Vestiging;"
        "Verkoopkanaal;Naam gast;Goedgekeurd op;Bedrag (€)",
    ],
    ids=["de", "fr", "es", "pt", "it", "nl"],
)
def test_a_register_is_recognised_in_each_language(header):
    row = "R-26-1;LK-48213;88120001;Quay Inn;Larkspur Travel;Li Wei;13.08.2026;1.240,50"
    import_file(f"{header}\n{row}\n".encode("cp1252"))

    found = ("authorisation_reference", "booking_reference", "confirmation_reference", "guest_name")
    assert Case.objects.values_list(
        *found, "property__name", "authorised_on", "authorised"
    ).get() == (
        *("R-26-1", "LK-48213", "88120001", "Li Wei", "Quay Inn", date(2026, 8, 13), 124050),
    )


def test_a_banks_own_download_gives_its_refunds_and_keeps_other_business_apart():
    import_register(unremitted(1), unremitted(2))
    text = (
        "Fecha operación;Beneficiario;Concepto;Importe EUR;Saldo\n"
        "13/08/2026;LARKSPUR TRAVEL SL;DEVOLUCION RESERVA BK-7001;-500,00;9.500,00\n"
        "14/08/2026;Total Energies;Factura 88231;-310,20;9.189,80\n"
        "17/08/2026;LARKSPUR TRAVEL SL;Pago reserva BK-7002;1.200,00;10.389,80\n"
    )
    file = import_file(text.encode())

    assert [case.remitted_on for case in Case.objects.order_by("pk")] == [date(2026, 8, 13), None]
    assert file.summary["counts"] == {"new": 1, "other": 2}


def test_a_guest_called_total_is_no_total():
    import_register(refund(Guest="Total"))

    assert Case.objects.get().guest_name == "Total"


@pytest.mark.parametrize("contents", TEMPLATES)
def test_every_column_of_a_template_is_recognised(contents):
    header = template_header(contents)

    columns = guess(columns_of(Table("", tuple(header), (), 1)), contents).columns

    assert [columns[field] for field in TEMPLATES[contents]] == header


@pytest.mark.parametrize(
    ("send", "content", "cause"),
    [
        (import_register, sheet(refund(Authorised="5E+02")), "Row 2, Authorised: “5E"),
        (import_register, sheet(refund()).splitlines()[0], "nothing below its header"),
        (import_statement, sheet(credit(Amount_credited="5E+02 EUR")), "Row 2, Amount_credited"),
        (import_statement, sheet(credit()).splitlines()[0], "lists no credit to a guest"),
    ],
    ids=["refused", "header", "statement", "empty statement"],
)
def test_a_file_with_no_good_row_says_why(send, content, cause):
    with pytest.raises(Refused, match=cause):
        send(content)


@pytest.mark.parametrize(
    "header",
    [
        "Nº expediente;Localizador;Nº reserva PMS;Establecimiento;Canal;Titular;Importe a devolver",
        "Vorgang;Buchungscode;Protel-Nr.;Objekt;Portal;Gast;Zu erstatten",
        "Nº orden;Bono;Reserva;Centro;Cliente / agencia;Nombre;A devolver",
        "Ticket;Locator;Res #;Site;Booked through;Lead name;Amount owed",
    ],
)
def test_each_of_a_registers_numbers_finds_its_place(header):
    rows = [
        "R-26-1;LK-48213;88120001;Quay Inn;Larkspur Travel;Li Wei;240,50",
        "R-26-2;4471002350;88120002;Quay Inn;Booking.com;Jo Roe;99,00",
    ]
    import_register("\n".join((header, *rows)).encode(), currency="EUR")

    fields = "authorisation_reference", "booking_reference", "property__name", "authorised"
    assert list(Case.objects.order_by("pk").values_list(*fields)) == [
        ("R-26-1", "LK-48213", "Quay Inn", 24050),
        ("R-26-2", "4471002350", "Quay Inn", 9900),
    ]
    assert Line.objects.earliest("row").stated["confirmation_reference"] == "88120001"


def test_several_intermediaries_numbers_are_no_amounts():
    numbers = ["HM99BK4YDT", "RA/21832", "81802345", "5324979727", "412907"]
    rows = (f"{number};Quay Inn;Larkspur Travel;525,19 €" for number in numbers)
    import_register("\n".join(("Localizador;Hotel;Agencia;Importe", *rows)).encode())

    assert sorted(Case.objects.values_list("booking_reference", flat=True)) == sorted(numbers)


def test_a_code_with_one_figure_is_no_amount_and_a_route_is_no_intermediary():
    header = "Canal de venta;Localizador;Hotel;Importe autorizado;Vía"
    import_register(f"{header}\nAirbnb;HM9XYMPNRP;Quay Inn;525,19 €;Descuento".encode())

    case = Case.objects.get()
    assert (case.booking_reference, case.intermediary.name) == ("HM9XYMPNRP", "Airbnb")
