"""The files of an invented month: those that the demo imports, and those left for a visitor."""

import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import partial

from cases.files.entries import Entry
from refunddesk.demo import writers
from refunddesk.demo.refunds import Refund, demo_refunds, fixture

PAID_BY_BANK = ("Auerhahn Reisen", "Kittiwake Holidays", "Voyages Tamaris")
LATE_WITH_ITS_STATEMENT = "Voyages Tamaris"


@dataclass(frozen=True)
class SampleFile:
    name: str
    write: Callable[[], bytes]
    advice: str


def month_files(today: date) -> list[Entry]:
    refunds = demo_refunds(today)

    def through(*names: str) -> list[Refund]:
        return [each for each in refunds if each.intermediary in names]

    statements = _statements(refunds)
    del statements[LATE_WITH_ITS_STATEMENT]
    files = {
        "Refund log.xlsx": writers.refund_log(_listed_in("log", refunds)),
        "Hotel Alte Saline finjrnlbytrans.csv": writers.opera_journal(
            _listed_in("journal", refunds)
        ),
        "Booking.com payouts.csv": writers.booking_payouts(through("Booking.com")),
        "settlement_detail_report.csv": writers.adyen_settlement(through("Expedia")),
        "Calamar Beds advice.pdf": writers.pdf_advice(through("Calamar Beds")),
        "Bank statement.sta": writers.mt940(through(*PAID_BY_BANK)),
        **{name: write() for name, write in statements.values()},
    }
    return [Entry(name, content) for name, content in files.items()]


def files_to_try(today: date) -> list[SampleFile]:
    refunds = demo_refunds(today)
    return [
        SampleFile(
            *_statements(refunds)[LATE_WITH_ITS_STATEMENT],
            "The statement that has not come, in French. Two guests were paid in full, one short.",
        ),
        SampleFile(
            "Refund log, late entries.xlsx",
            partial(writers.refund_log, _listed_in("late", refunds)),
            "The refund behind Booking.com's unexplained deduction.",
        ),
        SampleFile(
            "Voyages Tamaris agreement.txt",
            partial(fixture, "agreement.txt"),
            "An agreement. Its terms are read, for a supervisor to confirm.",
        ),
    ]


def _listed_in(place: str, refunds: list[Refund]) -> list[Refund]:
    return [each for each in refunds if each.listed_in == place]


def _statements(refunds: list[Refund]) -> dict[str, tuple[str, Callable[[], bytes]]]:
    """By sender: the file's name, and what writes it."""
    return {
        sender: (
            layout["name"],
            partial(writers.statement, [r for r in refunds if r.intermediary == sender], layout),
        )
        for sender, layout in tomllib.loads(fixture("statements.toml").decode()).items()
    }
