"""The invented refunds in `fixtures/demo`, dated back from today."""

import csv
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from cases.assets import FIXTURES
from cases.intermediaries.entries import Setup
from cases.intermediaries.setup_file import read_setup


@dataclass(frozen=True)
class Movement:
    """Money that left the hotel or reached a guest. A negative amount came back."""

    day: date
    amount: Decimal


@dataclass(frozen=True)
class Refund:
    number: int
    listed_in: str
    property: str
    intermediary: str
    booking: str
    guest: str
    amount: Decimal
    authorised_on: date
    sendings: list[Movement]
    commission_back: Decimal
    credit: Movement | None


def fixture(name: str) -> bytes:
    return (FIXTURES / "demo" / name).read_bytes()


def demo_setup() -> Setup:
    return read_setup(fixture("setup.toml"), "setup.toml")


def demo_refunds(today: date) -> list[Refund]:
    properties = {each.code: each.name for each in demo_setup().property}
    rows = csv.DictReader(fixture("refunds.csv").decode().splitlines())
    by_date = sorted(rows, key=lambda row: -int(row["authorised"]))

    def movement(days_ago: str, amount: str) -> Movement:
        sign = -1 if days_ago.startswith("-") else 1
        return Movement(today - timedelta(abs(int(days_ago))), sign * Decimal(amount))

    return [
        Refund(
            number=number,
            listed_in=row["listed_in"],
            property=properties[row["property"]],
            intermediary=row["intermediary"],
            booking=row["booking"],
            guest=row["guest"],
            amount=Decimal(row["amount"]),
            authorised_on=today - timedelta(int(row["authorised"])),
            sendings=[movement(day, row["taken"] or row["amount"]) for day in row["sent"].split()],
            commission_back=Decimal(row["commission_back"] or 0),
            credit=movement(row["paid"], row["credited"]) if row["paid"] else None,
        )
        for number, row in enumerate(by_date, 61001)
    ]
