"""Invented agreements and spreadsheets: one set that the demo imports, and one for a visitor.

Their intermediaries are in no sample case, so those cases keep the results in their key.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import partial

from django.utils.text import slugify

from cases.evaluation.samples.group import FIRST_NAMES, LAST_NAMES, PROPERTIES, Property
from cases.spreadsheets import csv_file, xlsx_file

COMMISSION_PERCENT = 12


@dataclass(frozen=True)
class Partner:
    name: str
    prefix: str
    first_number: int
    refunds: int
    commission_clause: str

    @property
    def slug(self) -> str:
        return slugify(self.name)


_RETAINED = "The Agency retains its commission on a cancelled booking."
_REBATED = "Commission on a cancelled booking is rebated in full and is not retained by the Agency."

ON_FILE = (
    Partner("Kittiwake Holidays", "KH", 61000, 30, _RETAINED),
    Partner("Tamarisk Tours", "TT", 65040, 6, _REBATED),
)
TO_TRY = Partner("Oriel Breaks", "OB", 72000, 20, _REBATED)

_AGREEMENT = """DISTRIBUTION AGREEMENT

between the hotel group ("the Hotel") and {name} ("the Agency"). This is an invented sample.

1. Appointment
1.1 The Agency may sell the Hotel's rooms at the rates that the Hotel publishes.
1.2 The Agency must send each reservation to the Hotel within 24 hours of taking it.

2. Commission
2.1 The Hotel pays commission of {percent}% on each completed stay.
2.2 The Hotel must pay each commission invoice within 30 days of receiving it.

3. Cancellations and refunds
3.1 The Hotel remits each refund that it authorises to the Agency.
3.2 The Agency must pass a refund to the guest within 14 days of the Hotel's remittance.
3.3 {commission_clause}
3.4 Any claim about a refund not passed on must be raised within 60 days of the Hotel's remittance.

4. Ending this agreement
4.1 Either party may end this agreement by giving 3 months' notice in writing.
"""

# What becomes of each run of ten refunds: days since the remittance, and the share credited.
_STORIES = (
    (44, "1"),
    (38, "1"),
    (55, None),
    (31, "0.88"),
    (27, "1"),
    (24, "0.75"),
    (6, None),
    (19, "1"),
    (22, None),
    (12, "1"),
)


@dataclass(frozen=True)
class Refund:
    authorisation: str
    booking: str
    guest: str
    property: Property
    amount: Decimal
    remitted_on: date
    credited: Decimal | None

    def day(self, after_remittance: int) -> date:
        return self.remitted_on + timedelta(days=after_remittance)


@dataclass(frozen=True)
class SampleFile:
    name: str
    advice: str
    write: Callable[[], bytes]


def files_to_try(today: date) -> list[SampleFile]:
    return [
        SampleFile(
            "oriel-breaks-agreement.txt",
            f"Add it under Agreements, for a new intermediary called {TO_TRY.name}, "
            "and confirm its terms as the supervisor.",
            partial(agreement, TO_TRY),
        ),
        SampleFile(
            "pms-refunds.csv",
            "A refund register as a PMS writes it: other payments, negative amounts, one bad row.",
            partial(ledger, TO_TRY, today),
        ),
        SampleFile(
            "settlement-run.csv",
            "Remittances for those refunds. One of them was sent twice.",
            partial(settlement_run, TO_TRY, today),
        ),
        SampleFile(
            "oriel-breaks-statement.xlsx",
            "A statement of guests credited, some short, and one line with a mistyped booking.",
            partial(statement, TO_TRY, today),
        ),
    ]


def agreement(partner: Partner) -> bytes:
    return _AGREEMENT.format(percent=COMMISSION_PERCENT, **vars(partner)).encode()


def register(partners: Iterable[Partner], today: date) -> bytes:
    header = (
        "Authorisation,Booking,Guest,Property,Property code,Intermediary,Booking model,Currency,"
        "Guest paid,Amount authorised,Commission rate,Date authorised,Amount remitted,"
        "Date remitted,Intake date,Period"
    )
    rows = [
        [
            *(each.authorisation, each.booking, each.guest, each.property.name, each.property.code),
            *(partner.name, "property-collect", each.property.currency, each.amount, each.amount),
            *(f"{COMMISSION_PERCENT}%", each.day(-2), each.amount, each.remitted_on, each.day(3)),
            f"{each.day(3).year}-Q{(each.day(3).month + 2) // 3}",
        ]
        for partner in partners
        for each in _refunds(partner, today)
    ]
    return csv_file(header.split(","), rows)


def ledger(partner: Partner, today: date) -> bytes:
    lines = [
        "Payments by travel agent",
        "Type;Refund no.;OTA booking no.;Guest name;Hotel code;Travel agent;Payment model;"
        "Amount;Currency;Posting date;Date registered",
    ]
    for position, each in enumerate(_refunds(partner, today)):
        shared = f"{each.guest};{each.property.code};{partner.name};Hotel collect"
        amount = f"{each.amount};{each.property.currency}".replace(".", ",")
        dates = f"{each.day(-2):%d.%m.%Y};{each.day(3)}"
        lines.append(f"Refund;{each.authorisation};{each.booking};{shared};-{amount};{dates}")
        if position % 5 == 0:
            lines.append(f"Deposit;;{each.booking};{shared};{amount};{each.day(-40):%d.%m.%Y};")
    lines.append(f"Refund;RA-79999;{partner.prefix}-79999;{shared};see folio;EUR;{dates}")
    return "\r\n".join(lines).encode("utf-8-sig")


def settlement_run(partner: Partner, today: date) -> bytes:
    refunds = list(_refunds(partner, today))
    sent = [(each, each.remitted_on) for each in refunds] + [(refunds[1], refunds[1].day(14))]
    rows = [
        [f"SR-{day:%y%m%d}", day, each.authorisation, each.amount, each.property.currency]
        for each, day in sent
    ]
    return csv_file(["Settlement run", "Run date", "Authorisation", "Amount", "Currency"], rows)


def statement(partner: Partner, today: date) -> bytes:
    paid = [each for each in _refunds(partner, today) if each.credited]
    rows = [
        [
            each.booking.replace("-", "/") if each is paid[-1] else each.booking,
            *(each.guest, each.credited, each.property.currency, each.day(5)),
            f"74{partner.first_number}{position:05}",
        ]
        for position, each in enumerate(paid)
    ]
    header = ["Booking ref", "Customer", "Refunded to guest", "Currency", "Date paid", "ARN"]
    return xlsx_file(header, rows)


def _refunds(partner: Partner, today: date) -> Iterator[Refund]:
    for position in range(partner.refunds):
        number = partner.first_number + position
        lap, turn = divmod(position, len(_STORIES))
        days, share = _STORIES[turn]
        amount = Decimal(140 + number * 37 % 90 * 10).quantize(Decimal("0.01"))
        first, last = (
            FIRST_NAMES[number * 7 % len(FIRST_NAMES)],
            LAST_NAMES[number % len(LAST_NAMES)],
        )
        yield Refund(
            authorisation=f"RA-{number}",
            booking=f"{partner.prefix}-{number * 3}",
            guest=f"{first} {last}",
            property=PROPERTIES[position % 4],
            amount=amount,
            remitted_on=today - timedelta(days=days + lap),
            credited=(amount * Decimal(share)).quantize(amount) if share else None,
        )
