"""The files in `fixtures/demo`, with their dates moved so that the demo is never stale."""

import re
from datetime import date, datetime, timedelta
from functools import partial
from pathlib import Path

from django.utils import timezone

from cases.assets import FIXTURES
from cases.files.entries import Entry
from cases.intermediaries.entries import Setup
from cases.intermediaries.setup_file import read_setup
from cases.models import Upload

DEMO = FIXTURES / "demo"
WRITTEN_ON = date(2026, 10, 30)

TO_TRY = {
    "Voyages Tamaris remboursements.csv": (
        "The statement that has not come, in French. Two guests were paid in full, one short."
    ),
    "Refund log, late entries.csv": "The refund behind Booking.com's unexplained deduction.",
    "Voyages Tamaris agreement.txt": (
        "An agreement. Its terms are read, for a supervisor to confirm."
    ),
}

_DATE_SPELLINGS = {
    "%Y-%m-%d": r"\d{4}-\d\d-\d\d",
    "%d/%m/%Y": r"\d\d/\d\d/\d{4}",
    "%d.%m.%Y": r"\d\d\.\d\d\.\d{4}",
    "%d-%b-%y": r"\d\d-[A-Z][a-z]{2}-\d\d",
    "%y%m%d": r"(?:(?<=:61:)|(?<=F:C))\d{6}",  # MT940's entries and balances
}


def demo_setup() -> Setup:
    return read_setup((DEMO / "setup.toml").read_bytes(), "setup.toml")


def files_in(folder: str, today: date) -> list[Entry]:
    return [_as_of(today, path) for path in sorted((DEMO / folder).iterdir())]


def file_to_try(name: str) -> Entry:
    """Dated like the month that it belongs to, however long ago that was loaded."""
    loaded_at = Upload.objects.earliest("pk").created_at
    return _as_of(timezone.localdate(loaded_at), DEMO / "to-try" / name)


def _as_of(today: date, path: Path) -> Entry:
    text = path.read_text(encoding="utf-8")
    for spelling, pattern in _DATE_SPELLINGS.items():
        text = re.sub(pattern, partial(_moved, today - WRITTEN_ON, spelling), text)
    return Entry(path.name, text.encode())


def _moved(by: timedelta, spelling: str, written: re.Match[str]) -> str:
    return (datetime.strptime(written[0], spelling) + by).strftime(spelling)  # noqa: DTZ007
