"""Each ready layout, from its maker's header with invented rows, and with no word from a person."""

# ruff: noqa: E501 (a header is one line)

from datetime import date

import pytest

from cases.errors import Refused
from cases.files.spreadsheets import csv_file
from cases.imports.sheets.layouts import ready_layouts
from cases.models import Case
from cases.models.imports import Line
from tests.cases.files.tables.test_bank import camt_file, entry, mt940_file, payment
from tests.cases.files.tables.test_pdf import printed
from tests.support.profiles import setup
from tests.support.spreadsheets import import_file, import_register, import_statement, unremitted

BOOKING, CONFIRMATION, DAY = "4471002350", "88120001", date(2026, 8, 4)

LONG = "Type/Transaction type,Statement Descriptor,Reference number,Check-in date,Check-out date,Issue date,Reservation status,Rooms,Room nights,Property ID,Property name,Legal ID,Legal name,Country,Payout type,Gross amount,Commission,Commission %,Payments Service Fee,Payments Service Fee %,Tax/VAT,Transaction amount,Transaction currency,Exchange rate,Payable amount,Payout amount,Payout currency,Payout date,Payout frequency,Bank account"
LONG_SPANISH = "Tipo/Tipo de transacción,Descripción del cargo,Número de referencia,Fecha de check-in,Fecha de check-out,Fecha de emisión,Estado de la reserva,Habitaciones,Noches,ID del alojamiento,Nombre del alojamiento,ID legal,Nombre legal,País,Tipo de pago,Importe bruto,Comisión,Comisión %,Cargo por servicio de los pagos,Porcentaje del cargo por servicio de los pagos,IVA,Impuestos,Importe de la transacción,Moneda de la transacción,Tipo de cambio,Importe a pagar,Importe del pago,Moneda del pago,Fecha del pago,Frecuencia del pago,Cuenta bancaria,Proveedor de servicios de pago"
SHORT = "Type,Booking number,Check-in,Checkout,Guest name,Reservation status,Currency,Payment status,Tourism tax,Amount,Commission,Payments Service Fee,Net,Payout date,Payout ID"
SHORT_FRENCH = "Type,Numéro de réservation,Arrivée,Checkout,Nom du client,Prestataire de paiement,Statut de la réservation,Devise,Taxe de séjour,Statut du paiement,Montant,Commission,Frais de service de paiement,Net,Date du paiement,Identifiant du paiement"
RESERVATIONS = "Reservation number,Invoice number,Booked on,Arrival,Departure,Booker name,Guest name,Rooms,Persons,Room nights,Commission %,Original amount,Final amount,Commission amount,Payment fee,Status,Guest request,Currency,Hotel id,Property name,City,Country"
EXPEDIA = "Guest,Check-in,Check-out,Booked,Room,Payment type,Booking amount,Reservation ID,Confirmation #,Status"
AGODA = "BookingIDExternal_reference_ID,Status,StayDateFrom,StayDateTo,BookedDate,Customer_Name,Customer_Nationality,RoomType,Special_Request,No_of_night,No_of_adult,No_of_children,No_of_extra_bed,Channel,RatePlan,Benefit,PromotionType,CancellationPolicyCode,CancellationPolicyDescription,Acknowledged,Acknowledgement_ID,Total_inclusive_rate,Currency,PaymentModel,ReferenceSellInclusive,Commission"
AIRBNB = "Date,Arriving by date,Type,Confirmation code,Booking date,Start date,End date,Nights,Guest,Listing,Details,Reference code,Currency,Amount,Paid out,Service fee,Fast pay fee,Cleaning fee,Gross earnings,Occupancy taxes,Earnings year"
AIRBNB_SPANISH = "Fecha,Fecha de llegada estimada,Tipo,Código de confirmación,Fecha de la reserva,Fecha de inicio,Fecha de finalización,Noches,Viajero,Alojamiento,Detalles,Código de referencia,Moneda,Importe,Cobrado,Comisión de servicio,Comisión por Pago rápido,Gastos de limpieza,Ingresos brutos,Impuestos liquidados por Airbnb,Año fiscal"
OPERA = "EXP_DATE,RECEIPT_NO,GUEST_FULL_NAME,TARGET_RESORT,TRX_DESC,MARKET_CODE,BUSINESS_FORMAT_DATE,BUSINESS_TIME,BUSINESS_DATE,REFERENCE,TRX_NO,CASHIER_DEBIT,CASHIER_CREDIT,ROOM,CREDIT_CARD_SUPPLEMENT,CURRENCY1,TRX_CODE,CASHIER_ID,REMARK,INSERT_USER,INSERT_DATE"
STRIPE = "id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,Converted Amount,Converted Amount Refunded,Converted Currency,Description,Fee,Is Link,Mode,PaymentIntent ID,Payment Source Type,Refunded date (UTC),Statement Descriptor,Status,folio (metadata)"
STRIPE_BALANCE = "balance_transaction_id,created,available_on,currency,gross,fee,net,reporting_category,description"
ADYEN = "Company Account,Merchant Account,Psp Reference,Merchant Reference,Payment Method,Creation Date,TimeZone,Type,Modification Reference,Gross Currency,Gross Debit (GC),Gross Credit (GC),Exchange Rate,Net Currency,Net Debit (NC),Net Credit (NC),Commission (NC),Markup (NC),Scheme Fees (NC),Interchange (NC),Payment Method Variant,Modification Merchant Reference,Batch Number"
ADYEN_ACCOUNTING = "Company Account,Merchant Account,Psp Reference,Merchant Reference,Payment Method,Payment Method Variant,Booking Date,TimeZone,Record Type,Modification Psp Reference,Main Currency,Main Amount,Payment Currency,Received (PC),Exchange Rate,Authorised (PC),Captured (PC),Settlement Currency,Payable (SC),Commission (SC),Markup (SC),Scheme Fees (SC),Interchange (SC),Processing Fee Currency,Processing Fee (FC),Modification Merchant Reference,Original Amount"


def table(header, filled, *rows):
    """Each row gives the `filled` columns, separated by bars."""
    names = header.split(",")
    given = (dict(zip(filled.split("|"), row.split("|"), strict=True)) for row in rows)
    return csv_file(names, ([row.get(name, "") for name in names] for row in given)).replace(
        b"'-", b"-"
    )


def booking_payout(header, filled, day):
    return table(
        header,
        filled,
        f"Reservation|{BOOKING}|700.00|-105.00|EUR|{day}",
        f"Reservation|{BOOKING}|-500.00|75.00|EUR|{day}",
    )


# Each refunds 500.00 EUR on 4 August, beside a row that brings money in.
REPORTS = {
    "long": ("Booking.com", booking_payout(LONG, "Type/Transaction type|Reference number|Gross amount|Commission|Transaction currency|Payout date", "2026-08-04")),
    "long, Spanish": ("Booking.com", booking_payout(LONG_SPANISH, "Tipo/Tipo de transacción|Número de referencia|Importe bruto|Comisión|Moneda de la transacción|Fecha del pago", "2026-08-04")),
    "short": ("Booking.com", booking_payout(SHORT, "Type|Booking number|Amount|Commission|Currency|Payout date", "4 Aug 2026")),
    "short, French": ("Booking.com", booking_payout(SHORT_FRENCH, "Type|Numéro de réservation|Montant|Commission|Devise|Date du paiement", "4 août 2026")),
    "Airbnb": ("Airbnb", table(AIRBNB, "Date|Type|Confirmation code|Currency|Amount|Paid out", "08/04/2026|Payout||EUR||200.00", f"08/04/2026|Reservation|{BOOKING}|EUR|700.00|", f"08/04/2026|Resolution Adjustment|{BOOKING}|EUR|-500.00|")),
    "Airbnb, Spanish": ("Airbnb", table(AIRBNB_SPANISH, "Fecha|Tipo|Código de confirmación|Moneda|Importe", f"08/04/2026|Reserva|{BOOKING}|EUR|700.25", f"08/04/2026|Ajuste de la resolución|{BOOKING}|EUR|-500,00")),
    "Stripe payments": ("Expedia", table(STRIPE, "id|Amount|Amount Refunded|Currency|Refunded date (UTC)|folio (metadata)", "ch_1|700.00|0.00|eur||7", f"ch_2|700.00|500.00|eur|2026-08-04 02:38:54|{CONFIRMATION}")),
    "Stripe balance": ("Expedia", table(STRIPE_BALANCE, "balance_transaction_id|created|currency|gross|fee|reporting_category|description", f"txn_1|2026-08-01 09:00:00|eur|500.00|9.80|charge|Stay {CONFIRMATION}", f"txn_2|2026-08-04 09:00:00|eur|-500.00|0.00|refund|REFUND FOR CHARGE (Stay {CONFIRMATION})")),
    "Adyen settlement": ("Expedia", table(ADYEN, "Merchant Reference|Creation Date|Type|Gross Currency|Gross Debit (GC)|Gross Credit (GC)|Commission (NC)", f"{CONFIRMATION}|2026-08-05 10:25:36|Settled|EUR||500.00|4", f"{CONFIRMATION}|2026-08-04 10:25:36|Refunded|EUR|500.00||0.10", "|2026-08-04 10:25:36|Fee|EUR|12.00||")),
    "Adyen accounting": ("Expedia", table(ADYEN_ACCOUNTING, "Merchant Reference|Booking Date|Record Type|Main Currency|Main Amount", *(f"{CONFIRMATION}|2026-08-0{day} 10:25:36|{stage}|EUR|500.00" for day, stage in enumerate(["Settled", "Chargeback", "SentForRefund", "Refunded"], 1)))),
}  # fmt: skip


def authorise(intermediary, **changes):
    setup(
        f'[[intermediary]]\nname = "{intermediary}"\npricing = "commission"\nconfirms_payments = false\n'
        '[intermediary.terms]\nsource = "Extranet"\ncommission = "rebated"\ncommission_rate = 15\n'
    )
    known = {"Booking": BOOKING, "PMS_conf": CONFIRMATION, "Intermediary": intermediary}
    import_register(
        unremitted(**known | dict.fromkeys(["Booking_model", "Guest_paid", "Commission"]) | changes)
    )


@pytest.mark.parametrize(("intermediary", "content"), REPORTS.values(), ids=REPORTS)
def test_a_report_gives_its_refund_as_a_remittance_and_never_as_a_credit(intermediary, content):
    authorise(intermediary)
    file = import_file(content)

    case = Case.objects.get()
    assert (case.remitted_on, case.due_to_property, case.credited, case.is_watched) == (
        DAY,
        0,
        None,
        True,
    )
    assert (file.summary["totals"], file.summary["mismatches"]) == ({"EUR": 50000}, [])
    assert file.mapping["ready_layout"]
    with pytest.raises(Refused, match="does not show that any guest was paid"):
        import_statement(content)


def test_a_payout_with_no_refund_in_it_remits_nothing():
    authorise("Booking.com")
    import_file(
        table(
            SHORT,
            "Type|Booking number|Amount|Currency|Payout date",
            f"Reservation|{BOOKING}|500.00|EUR|4 Aug 2026",
        )
    )

    assert (
        Case.objects.get().remitted_on,
        Line.objects.filter(contents="remittances").count(),
    ) == (None, 0)


@pytest.mark.parametrize(
    ("later", "due"), [([], 7500), ([f"Adjustment|{BOOKING}|-|75.00|EUR|11 Aug 2026"], 0)]
)
def test_commission_that_does_not_come_back_is_due_to_the_property(later, due):
    authorise("Booking.com")
    import_file(
        table(
            SHORT,
            "Type|Booking number|Amount|Commission|Currency|Payout date",
            f"Adjustment|{BOOKING}|-500.00|-|EUR|4 Aug 2026",
            *later,
        )
    )

    assert (Case.objects.get().due_to_property, Case.objects.get().is_watched) == (due, not due)


def test_a_payout_report_in_a_language_with_no_ready_layout_runs_the_same_way():
    authorise("Booking.com")
    header = "Tipo,Numero di prenotazione,Check-in,Valuta,Importo lordo,Commissione,Netto,Data del pagamento"
    import_file(
        booking_payout(
            header,
            "Tipo|Numero di prenotazione|Importo lordo|Commissione|Valuta|Data del pagamento",
            "4 ago 2026",
        )
    )

    assert (Case.objects.get().remitted_on, Case.objects.get().due_to_property) == (DAY, 0)


@pytest.mark.parametrize(
    ("intermediary", "content"),
    [
        ("Expedia", table(EXPEDIA, "Reservation ID|Confirmation #|Booking amount|Booked|Payment type", f"{BOOKING}|{CONFIRMATION}|0|6/5/2026|Expedia Collect", "2|Confirmed on mobile app|310.00|6/5/2026|Hotel Collect")),
        ("Agoda", table(AGODA, "BookingIDExternal_reference_ID|Acknowledgement_ID|ReferenceSellInclusive|Currency|BookedDate", f"{BOOKING}|{CONFIRMATION}|0.00|EUR|6/5/2026")),
    ],
)  # fmt: skip
def test_a_list_of_bookings_makes_no_case_and_leads_a_card_refund_to_its_own(intermediary, content):
    import_file(REPORTS["Adyen settlement"][1])
    authorise(intermediary, PMS_conf=None)
    assert Line.objects.waiting().get().fate == "unexplained"

    import_file(content)

    assert (Case.objects.get().remitted_on, Line.objects.waiting().count()) == (DAY, 0)


@pytest.mark.parametrize(("kind", "authorised"), [(None, []), ("register", [50000])])
def test_a_reservation_statement_is_a_register_only_if_someone_says_so(kind, authorised):
    content = table(
        RESERVATIONS,
        "Reservation number|Original amount|Final amount|Currency|Property name",
        f"{BOOKING}|700.00|200.00|EUR|Quay Inn",
    )
    import_register(content, intermediary_name="Booking.com") if kind else import_file(content)

    assert [case.authorised for case in Case.objects.all()] == authorised


@pytest.mark.parametrize("known_first", [True, False])
def test_an_opera_journal_gives_reversed_payments_that_name_an_intermediary_and_a_booking(
    known_first,
):
    postings = (
        f"Refund Heron {BOOKING}|0|-500.00",
        "Rate reversed|-500.00|0",
        "Noisy room|0|-20.00",
        "Folio 90812|0|-35.00",
    )
    rows = (
        f"Wei,Li,Mx|10:10|04-Aug-26|04/08/2026|105787834{n}|EUR|{each}"
        for n, each in enumerate(postings)
    )
    filled = "GUEST_FULL_NAME|BUSINESS_TIME|BUSINESS_DATE|BUSINESS_FORMAT_DATE|TRX_NO|CURRENCY1|REFERENCE|CASHIER_DEBIT|CASHIER_CREDIT"
    steps = [
        lambda: setup('[[intermediary]]\nname = "Heron Travel Ltd"'),
        lambda: import_file(table(OPERA, filled, *rows), property_name="Quay Inn"),
    ]
    for step in steps if known_first else reversed(steps):
        step()

    found = ("booking_reference", "guest_name", "intermediary__name", "authorised", "authorised_on")
    assert Case.objects.values_list(*found).get() == (
        BOOKING,
        "Li Wei",
        "Heron Travel Ltd",
        50000,
        DAY,
    )


@pytest.mark.parametrize(
    "content",
    [
        camt_file(entry("120.50", "DBIT", payment(f"Refund of booking {BOOKING}"))),
        mt940_file(":61:2603040304D120,50NTRFNONREF", f":86:Refund of booking {BOOKING}"),
    ],
    ids=["camt.053", "MT940"],
)
def test_a_bank_statement_gives_the_payments_that_name_a_refund(content):
    authorise("Heron Travel", Authorised="120.50", Authorised_on="2026-03-01")
    file = import_file(content, "statement.txt")

    assert (Case.objects.get().remitted_on, file.contents) == (date(2026, 3, 4), "remittances")


def test_an_advice_in_a_pdf_gives_its_credit_notes():
    authorise("Heron Travel")
    rows = [
        ["Document type", "Booking reference", "Payment date", "Amount"],
        ["Invoice", "4471009999", "2026-08-04", "9,400.00 EUR"],
        ["Credit note", BOOKING, "2026-08-04", "-500.00 EUR"],
        ["Credit note", "4471005555", "2026-08-04", "-80.00 EUR"],
    ]
    file = import_file(printed(rows), "advice.pdf")

    assert (Case.objects.get().remitted_on, file.summary["counts"]) == (
        DAY,
        {"new": 1, "unexplained": 1},
    )


def test_the_manual_lists_every_ready_layout_with_its_basis(settings):
    manual = (settings.ASSETS / "docs" / "inbox.md").read_text("utf-8")

    assert [
        each.name
        for each in ready_layouts().values()
        if f"| {each.name} | {each.basis.capitalize()[:1]}{each.basis[1:]} |" not in manual
    ] == []


def test_a_payout_report_covers_the_days_on_which_it_has_no_refund():
    filled = "Type|Booking number|Amount|Currency|Payout date"
    stays = (f"Reservation|4471009{day}|700.00|EUR|2026-08-{day}" for day in (10, 31))
    file = import_file(table(SHORT, filled, *stays, f"Refund|{BOOKING}|-500.00|EUR|2026-08-17"))

    assert (file.covers_from, file.covers_to) == (date(2026, 8, 10), date(2026, 8, 31))


def test_a_card_processors_payout_is_no_total_of_the_rows_above_it():
    rows = ["txn_1|2026-08-04|eur|-500.00|refund", "txn_2|2026-08-05|eur|-940.00|payout"]
    filled = "balance_transaction_id|created|currency|gross|reporting_category"

    assert import_file(table(STRIPE_BALANCE, filled, *rows)).summary["mismatches"] == []
