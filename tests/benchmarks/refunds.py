"""A year of an invented hotel group's refunds, as spreadsheets and as case files."""

import csv
import re
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import count, islice
from random import Random

from cases.models.agreement import Answer, Terms
from ladder.periods import Period
from ladder.values import CommissionTerm
from tests.samples import generate

CURRENCIES = ("EUR", "EUR", "EUR", "GBP", "GBP", "USD")
HOTELS = [(f"Hotel {number}", CURRENCIES[number % len(CURRENCIES)]) for number in range(18)]
INTERMEDIARIES = [f"Agency {number}" for number in range(40)]
# A few large agencies have most of the bookings. The second never confirms a payment.
SHARES = [1 / rank for rank in range(1, len(INTERMEDIARIES) + 1)]
SENDS_NO_STATEMENT = INTERMEDIARIES[1]
FIRST_NAMES = ("Anna", "Björn", "Chloé", "Dara", "Emeka", "Farah", "Giulia", "Hiro", "Inés")
SYLLABLES = ("ber", "dvo", "řák", "lin", "mac", "nor", "osa", "pel", "sen", "tor", "wick")
REGISTER_HEADER = (
    "Authorisation,Booking,Guest,Property,Intermediary,Booking model,Currency,Guest paid,"
    "Amount authorised,Commission,Date authorised,Amount remitted,Date remitted,Intake date,"
    "Period,Demand raised"
)
STATEMENT_HEADER = "Authorisation,Booking,Currency,Amount credited,Date credited,Trace number"
# The share of a refund that reaches the guest, and how often in a hundred.
CREDITS = {None: 30, "1": 56, "0.88": 8, "0.6": 5, "1.1": 1}


@dataclass(frozen=True)
class Refund:
    number: int
    guest: str
    hotel: str
    currency: str
    intermediary: str
    amount: Decimal
    authorised_on: date
    days_to_remit: tuple[int, ...]
    share_credited: str | None
    is_demanded: bool

    def day(self, after):
        return self.authorised_on + timedelta(days=after)


def terms_of(position):
    """Some agreements keep commission, some lack a window, and one in ten is not on file."""
    if position % 10 == 9:
        return None
    commission = CommissionTerm.RETAINED if position % 3 == 2 else CommissionTerm.REBATED
    to_pay = None if position % 8 == 5 else Period((14, 21, 30)[position % 3])
    to_claim = None if position % 7 == 4 else Period((90, 60, 180, 120)[position % 4])
    return Terms(*(Answer(value, note="Invented") for value in (commission, to_pay, to_claim)))


def refunds(cases, today):
    """One in a hundred is remitted twice, which makes two cases, and four are not remitted."""
    random, numbers = Random(2026), count()
    while cases > 0:
        days_to_remit = random.choices([(2,), (), (2, 6)], [95, 4, 1])[0][:cases]
        intermediary = random.choices(INTERMEDIARIES, SHARES)[0]
        share = random.choices(list(CREDITS), CREDITS.values())[0]
        surname = "".join(random.choices(SYLLABLES, k=3)).capitalize()
        cases -= len(days_to_remit) or 1
        yield Refund(
            next(numbers),
            f"{random.choice(FIRST_NAMES)} {surname}",
            *random.choice(HOTELS),
            intermediary,
            Decimal(random.randrange(8_000, 120_000)) / 100,
            today - timedelta(days=random.randrange(10, 375)),
            days_to_remit,
            share if days_to_remit and intermediary != SENDS_NO_STATEMENT else None,
            random.random() < 0.01,
        )


def register_rows(each):
    for days in each.days_to_remit or [None]:
        yield [
            *(f"RA-{each.number:06}", f"BK-{each.number:07}", each.guest, each.hotel),
            *(each.intermediary, "property-collect", each.currency),
            *(f"{each.amount * Decimal(share):.2f}" for share in ("1", "1", "0.12")),
            each.authorised_on,
            *((f"{each.amount:.2f}", each.day(days)) if days else ("", "")),
            each.day(9),
            f"{each.authorised_on:%Y-%m}",
            "yes" if each.is_demanded else "no",
        ]


def statement_rows(each):
    if each.share_credited:
        yield [
            *(f"RA-{each.number:06}", f"BK-{each.number:07}", each.currency),
            f"{each.amount * Decimal(each.share_credited):.2f}",
            *(each.day(3 + each.number % 7), f"T{each.number}"),
        ]


def write_sheet(path, header, rows_of, refunds):
    with path.open("w", encoding="utf-8", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(header.split(","))
        for each in refunds:
            sheet.writerows(rows_of(each))
    return path


def case_files(number, today, first_seed=0):
    """The samples, drawn afresh for each seed and given references of their own."""
    files = (
        (sample.file_name, re.sub(r"\b(RC|RA|BK)-", rf"\1-{seed}0", sample.text).encode())
        for seed in count(first_seed + 1)
        for sample in generate(today, seed)
    )
    return list(islice(files, number))
