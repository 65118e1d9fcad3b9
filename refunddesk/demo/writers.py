"""Refunds as each system writes them, among the rows that are no refund."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Table

from cases.files.spreadsheets import xlsx_file
from refunddesk.demo.refunds import Refund

_OPERA = (
    "IS_INTERNAL_YN,INTERNAL_DEBIT,INTERNAL_CREDIT,FIRST,FIRST_DEBIT,FIRST_CREDIT,SECOND,"
    "SECOND_DEBIT,SECOND_CREDIT,THIRD,THIRD_DEBIT,THIRD_CREDIT,EXP_DATE,RECEIPT_NO,GUEST_FULL_NAME,"
    "TARGET_RESORT,TRX_DESC,MARKET_CODE,BUSINESS_FORMAT_DATE,BUSINESS_TIME,BUSINESS_DATE,REFERENCE,"
    "TRX_NO,CASHIER_DEBIT,CASHIER_CREDIT,ROOM,CREDIT_CARD_SUPPLEMENT,CURRENCY1,TRX_CODE,CASHIER_ID,"
    "REMARK,INSERT_USER,INSERT_DATE,CHEQUE_NUMBER,ROOM_CLASS,CC_CODE,CASHIER_NAME,USER_NAME,"
    "DEP_NET_TAX_AMT,DEPOSIT_DEBIT,CASH_ID_USER_NAME,PRINT_CASHIER_DEBIT,PRINT_CASHIER_CREDIT"
)
_BOOKING = (
    "Type/Transaction type,Statement Descriptor,Reference number,Check-in date,Check-out date,"
    "Issue date,Reservation status,Rooms,Room nights,Property ID,Property name,Legal ID,Legal name,"
    "Country,Payout type,Gross amount,Commission,Commission %,Payments Service Fee,"
    "Payments Service Fee %,VAT,Tax,Transaction amount,Transaction currency,Exchange rate,"
    "Payable amount,Payout amount,Payout currency,Payout date,Payout frequency,Bank account"
)
_ADYEN = (
    "Company Account,Merchant Account,Psp Reference,Merchant Reference,Payment Method,"
    "Creation Date,TimeZone,Type,Modification Reference,Gross Currency,Gross Debit (GC),"
    "Gross Credit (GC),Exchange Rate,Net Currency,Net Debit (NC),Net Credit (NC),Commission (NC),"
    "Markup (NC),Scheme Fees (NC),Interchange (NC),Payment Method Variant,"
    "Modification Merchant Reference,Batch Number"
)
# A booking that went ahead, so that each payout has something to set refunds off against.
_STAY, _STAY_COMMISSION = Decimal("2150.00"), Decimal("344.00")


def refund_log(refunds: Sequence[Refund]) -> bytes:
    header = "Refund no.,Date approved,Hotel,Guest,Booked through,Their booking no.,Refund (EUR)"
    rows: list[Sequence[object]] = [
        [
            *(f"RA-{each.number}", each.authorised_on, each.property, each.guest),
            *(each.intermediary, each.booking, each.amount),
        ]
        for each in refunds
    ]
    total = ["Total", *[""] * 5, sum(each.amount for each in refunds)]
    title = ["Guest refunds through third parties", *[""] * 6]
    return xlsx_file(title, [[], header.split(","), *rows, total])


def opera_journal(refunds: Sequence[Refund]) -> bytes:
    """Each reverses revenue and a payment. OPERA does not quote the comma in a guest's name."""
    lines = [_OPERA]
    for each in refunds:
        first, last = each.guest.split()
        postings = (("Accommodation", -each.amount, 0), ("Bank Transfer", 0, -each.amount))
        for position, (what, debit, credit) in enumerate(postings):
            row = {
                "IS_INTERNAL_YN": "N",
                "GUEST_FULL_NAME": f"{last},{first}",
                "TRX_DESC": what,
                "BUSINESS_FORMAT_DATE": f"{each.authorised_on:%d/%m/%Y}",
                "BUSINESS_TIME": "10:40",
                "BUSINESS_DATE": f"{each.authorised_on:%d-%b-%y}",
                "REFERENCE": f"Refund {each.intermediary} {each.booking}",
                "TRX_NO": f"88{each.number}{position}",
                "CASHIER_DEBIT": debit,
                "CASHIER_CREDIT": credit,
                "CURRENCY1": "EUR",
                "TRX_CODE": 9020 if credit else 1000,
                "INSERT_DATE": f"{each.authorised_on:%d-%b-%y}",
            }
            lines.append(",".join(str(row.get(name, "")) for name in _OPERA.split(",")))
    total = -sum(each.amount for each in refunds)
    return "\r\n".join([*lines, "R_DEBIT,R_CREDIT,LOGO", f"{total},{total},"]).encode()


def booking_payouts(refunds: Sequence[Refund]) -> bytes:
    payouts = defaultdict(list)
    for each in refunds:
        for sent in each.sendings:
            payouts[sent.day].append(("Refund", each.booking, -sent.amount, each.commission_back))
    rows: list[Mapping[str, object]] = []
    for number, (day, deductions) in enumerate(sorted(payouts.items())):
        entries = [("Reservation", f"67002{number}4519", _STAY, -_STAY_COMMISSION), *deductions]
        payout = {"Statement Descriptor": f"PO{day:%y%m%d}", "Payout date": day}
        total = sum(gross + commission for *_, gross, commission in entries)
        heading = {"Type/Transaction type": "(Payout)", "Payout currency": "EUR"}
        rows.append({**payout, **heading, "Payout amount": total})
        rows += (
            {
                **payout,
                "Type/Transaction type": sort,
                "Reference number": booking,
                "Gross amount": gross,
                "Commission": commission,
                "Transaction amount": gross + commission,
                "Transaction currency": "EUR",
                "Payable amount": gross + commission,
            }
            for sort, booking, gross, commission in entries
        )
    return _delimited(_BOOKING.split(","), rows, restval="-").encode()


def adyen_settlement(refunds: Sequence[Refund]) -> bytes:
    """A virtual card is charged, and then refunded."""
    rows = [
        {
            "Psp Reference": f"QK7N{each.number}TX4R82W",
            "Merchant Reference": each.booking,
            "Payment Method": "mc",
            "Creation Date": f"{day} 09:12:44",
            "Type": sort,
            "Modification Reference": f"{sort[0]}M3V{each.number}HD5C61Z",
            "Gross Currency": "EUR",
            column: sent.amount,
        }
        for each in refunds
        for sent in each.sendings
        for sort, column, day in (
            ("Settled", "Gross Credit (GC)", each.authorised_on - timedelta(2)),
            ("Refunded", "Gross Debit (GC)", sent.day),
        )
    ]
    return _delimited(_ADYEN.split(","), rows).encode()


def pdf_advice(refunds: Sequence[Refund]) -> bytes:
    """A wholesaler pays one invoice, less the hotel's credit notes."""
    day, invoice = refunds[0].sendings[0].day, Decimal("5240.00")
    rows = [
        ["Type", "Document no.", "Booking", "Payment date", "Amount EUR"],
        ["Invoice", "F-20931", "CB-579906", f"{day:%d %b %Y}", f"{invoice:,}"],
        *(
            ["Credit note", f"CN-{each.number}", each.booking, f"{day:%d %b %Y}", f"-{each.amount}"]
            for each in refunds
        ),
        ["Total", "", "", "", f"{invoice - sum(each.amount for each in refunds):,}"],
    ]
    title = f"{refunds[0].intermediary}: remittance advice"
    style = [("ALIGN", (-1, 0), (-1, -1), "RIGHT"), ("LINEBELOW", (0, 0), (-1, 0), 1, "black")]
    content = io.BytesIO()
    SimpleDocTemplate(content, invariant=True).build(
        [Paragraph(title, getSampleStyleSheet()["Title"]), Table(rows, 88, style=style)]
    )
    return content.getvalue()


def mt940(refunds: Sequence[Refund]) -> bytes:
    transfers = defaultdict(list)
    for each in refunds:
        for sent in each.sendings:
            transfers[sent.day, each.intermediary].append((each.booking, sent.amount))
    days, balance = sorted(day for day, _ in transfers), Decimal("84200.00")
    lines = [":20:DEMO", ":25:NL00DEMO0123456789", ":28C:1", _balance("60F", days[0], balance)]
    for number, ((day, payee), parts) in enumerate(sorted(transfers.items()), 7301):
        total = sum((amount for _, amount in parts), Decimal())
        balance -= total
        way, code, text = ("D", "TRF", "Refund") if total > 0 else ("C", "RTI", "Returned")
        lines += (
            f":61:{day:%y%m%d}{way}{_comma(abs(total))}N{code}NONREF//B{number}",
            f":86:/NAME/{payee.upper()}/REMI/{text} {' '.join(booking for booking, _ in parts)}",
        )
    return "\r\n".join([*lines, _balance("62F", days[-1], balance), "-"]).encode()


def statement(refunds: Sequence[Refund], layout: Mapping[str, Any]) -> bytes:
    """`layout` is a table of `statements.toml`."""
    values = (
        vars(each) | vars(each.credit) | {"amount_with_comma": _comma(each.credit.amount)}
        for each in refunds
        if each.credit
    )
    columns = layout["columns"]
    rows = ({name: cell.format_map(each) for name, cell in columns.items()} for each in values)
    text = _delimited(list(columns), rows, delimiter=layout.get("delimiter", ","))
    return text.encode(layout.get("encoding", "utf-8-sig"))


def _delimited(header: list[str], rows: Iterable[Mapping[str, object]], **options: Any) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, header, **options)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def _balance(tag: str, day: date, amount: Decimal) -> str:
    return f":{tag}:C{day:%y%m%d}EUR{_comma(amount)}"


def _comma(amount: Decimal) -> str:
    return str(amount).replace(".", ",")
