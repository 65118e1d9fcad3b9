"""The facts of each sample case: who, when and how much."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from itertools import cycle, product
from random import Random
from typing import assert_never

from tests.samples.group import (
    FIRST_NAMES,
    LAST_NAMES,
    PROPERTIES,
    Intermediary,
    Property,
)
from tests.samples.mix import MIX, Payment, Scenario
from tests.samples.timing import Dates, plant_dates

FIRST_CASE_NUMBER = 1001
CENT = Decimal("0.01")
# Each is less than the cheapest booking after its commission, so every credit stays positive.
FEES = tuple(Decimal(fee) for fee in ("12.50", "15.00", "25.00", "35.00", "40.00"))
# The currency an intermediary credits by mistake, and a plausible rate for it.
MISTAKEN_CURRENCY = {
    "GBP": ("EUR", Decimal("1.16")),
    "EUR": ("GBP", Decimal("0.86")),
    "USD": ("EUR", Decimal("0.91")),
}
CANCELLATION_REASONS = (
    "cancelled within the free cancellation period",
    "flight cancelled by the airline",
    "conference postponed by its organiser",
    "change of travel plans on a flexible rate",
    "room type no longer available",
    "cancellation charge waived by the duty manager",
)


@dataclass(frozen=True)
class Booking:
    guest: str
    arrival: date
    nights: int
    gross: Decimal
    commission: Decimal
    cancellation_reason: str


@dataclass(frozen=True)
class Credit:
    amount: Decimal
    currency: str
    day: date


@dataclass(frozen=True)
class PlantedCase:
    number: int
    as_of: date
    scenario: Scenario
    hotel: Property
    intermediary: Intermediary
    booking: Booking
    dates: Dates
    credits: tuple[Credit, ...]  # oldest first

    @property
    def reference(self) -> str:
        return f"RC-{self.number}"

    @property
    def file_name(self) -> str:
        return f"{self.reference}.txt"

    @property
    def booking_reference(self) -> str:
        return f"BK-{self.serial(700_000, step=137)}"

    @property
    def authorisation_reference(self) -> str:
        return f"RA-{self.dates.authorised.year}-{self.serial(10_000, step=7)}"

    @property
    def authorised(self) -> Decimal:
        """On a net rate the property only ever held, and so only returns, the net."""
        booking = self.booking
        return booking.gross - booking.commission if self.intermediary.net_rate else booking.gross

    def serial(self, start: int, step: int) -> int:
        """A number for one of the case's documents, which no other case shares."""
        return start + self.number * step

    def money(self, amount: Decimal) -> str:
        return f"{amount:.2f} {self.hotel.currency}"


def plant_cases(as_of: date, rng: Random) -> list[PlantedCase]:
    wanted = [(scenario, partner) for scenario, partners in MIX.items() for partner in partners]
    # Dealing the properties out before the shuffle gives each one a share of every kind of case.
    dealt = list(zip(wanted, cycle(rng.sample(PROPERTIES, len(PROPERTIES)))))
    rng.shuffle(dealt)
    guests = rng.sample(list(product(FIRST_NAMES, LAST_NAMES)), len(dealt))
    cases = []
    for index, ((scenario, partner), hotel) in enumerate(dealt):
        dates = plant_dates(scenario, partner, as_of, rng)
        booking = _booking(" ".join(guests[index]), partner, dates, rng)
        cases.append(
            PlantedCase(
                number=FIRST_CASE_NUMBER + index,
                as_of=as_of,
                scenario=scenario,
                hotel=hotel,
                intermediary=partner,
                booking=booking,
                dates=dates,
                credits=_credits(scenario.payment, booking, hotel, dates, as_of, rng),
            )
        )
    return cases


def _booking(guest: str, partner: Intermediary, dates: Dates, rng: Random) -> Booking:
    nights = rng.choice((1, 2, 2, 3, 3, 4, 5, 7))
    gross = nights * Decimal(rng.randrange(9_500, 28_000, 50)) * CENT
    return Booking(
        guest=guest,
        arrival=dates.authorised + timedelta(rng.randint(2, 40)),
        nights=nights,
        gross=gross,
        commission=_rounded(gross * partner.commission_percent / 100),
        cancellation_reason=rng.choice(CANCELLATION_REASONS),
    )


def _credits(
    payment: Payment, booking: Booking, hotel: Property, dates: Dates, as_of: date, rng: Random
) -> tuple[Credit, ...]:
    if dates.remitted is None:
        return ()
    amounts = _credited_amounts(payment, booking, rng.choice(FEES))
    currency, rate = hotel.currency, Decimal(1)
    if payment is Payment.OTHER_CURRENCY:
        currency, rate = MISTAKEN_CURRENCY[currency]
    longest_delay = min((as_of - dates.remitted).days, 12)
    delays = sorted(rng.sample(range(2, longest_delay + 1), len(amounts)))
    return tuple(
        Credit(_rounded(amount * rate), currency, dates.remitted + timedelta(delay))
        for amount, delay in zip(amounts, delays, strict=True)
    )


def _credited_amounts(payment: Payment, booking: Booking, fee: Decimal) -> list[Decimal]:
    owed = booking.gross
    match payment:
        case Payment.NONE:
            return []
        case Payment.EXACT | Payment.OTHER_CURRENCY:
            return [owed]
        case Payment.LESS_COMMISSION:
            return [owed - booking.commission]
        case Payment.LESS_FEE:
            return [owed - fee]
        case Payment.LESS_COMMISSION_AND_FEE:
            return [owed - booking.commission - fee]
        case Payment.TOO_MUCH:
            return [owed + fee]
        case Payment.TWO_ADVICES:
            return [owed - booking.commission - fee, owed - fee]
        case _:
            assert_never(payment)


def _rounded(amount: Decimal) -> Decimal:
    return amount.quantize(CENT, ROUND_HALF_UP)
