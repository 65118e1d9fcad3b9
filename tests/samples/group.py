"""The invented hotel group: its properties, its trading partners and its guests."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from enum import Enum, auto
from typing import Literal

# More than any run of public holidays can add to a window counted in working days.
HOLIDAY_MARGIN_DAYS = 7


@dataclass(frozen=True)
class Property:
    name: str
    town: str
    code: str
    currency: str


class Commission(Enum):
    REBATED = auto()
    RETAINED = auto()


@dataclass(frozen=True)
class PassThroughWindow:
    """Working days come in whole weeks, and cases keep clear of such a window's last days.

    That way the key holds whichever country's public holidays apply.
    """

    length: int
    unit: Literal["days", "working days"] = "days"

    def __str__(self) -> str:
        return f"{self.length} {self.unit}"

    @property
    def open_until_day(self) -> int:
        """The last day after the remittance on which the window is certainly open."""
        # Counted from a weekday, as every sample remittance is, five working days take a week.
        return self.length if self.unit == "days" else self.length // 5 * 7

    @property
    def closed_from_day(self) -> int:
        """The first day after the remittance on which the window has certainly ended."""
        return self.open_until_day + 1 + (0 if self.unit == "days" else HOLIDAY_MARGIN_DAYS)


@dataclass(frozen=True)
class ClaimWindow:
    length: int
    unit: Literal["days", "months"] = "days"

    def __str__(self) -> str:
        return f"{self.length} {self.unit}"

    def deadline(self, remitted_on: date) -> date:
        if self.unit == "days":
            return remitted_on + timedelta(self.length)
        year, month_index = divmod(remitted_on.year * 12 + remitted_on.month - 1 + self.length, 12)
        _, days_in_month = monthrange(year, month_index + 1)
        return date(year, month_index + 1, min(remitted_on.day, days_in_month))


@dataclass(frozen=True)
class Intermediary:
    """A partner and its one agreement with the group. A term of None has no clause."""

    name: str
    code: str
    agreement: str
    commission_percent: int
    commission: Commission | None
    window: PassThroughWindow | None
    claim_window: ClaimWindow | None
    net_rate: bool = False

    @property
    def initials(self) -> str:
        return "".join(word[0] for word in self.name.split())


PROPERTIES = (
    Property("The Tanner's Yard Hotel", "York", "PR-0110", "GBP"),
    Property("Larchfield House", "Inverness", "PR-0125", "GBP"),
    Property("Hotel Ribeira Clara", "Porto", "PR-0230", "EUR"),
    Property("Hotel De Lindekade", "Utrecht", "PR-0245", "EUR"),
    Property("The Marlin Street Inn", "Savannah", "PR-0310", "USD"),
)

BRIGHTWAY = Intermediary(
    name="Brightway Rooms Online",
    code="AG-51010",
    agreement="DA-1410",
    commission_percent=15,
    commission=Commission.REBATED,
    window=PassThroughWindow(14),
    claim_window=ClaimWindow(45),
)
COPPERLINE = Intermediary(
    name="Copperline City Breaks",
    code="AG-51124",
    agreement="DA-1522",
    commission_percent=12,
    commission=Commission.RETAINED,
    window=PassThroughWindow(21),
    claim_window=ClaimWindow(60),
)
FERNHILL = Intermediary(
    name="Fernhill Business Travel",
    code="AG-51237",
    agreement="DA-1637",
    commission_percent=10,
    commission=Commission.REBATED,
    window=PassThroughWindow(45),
    claim_window=ClaimWindow(90),
)
HALVARD = Intermediary(
    name="Halvard Coach Tours",
    code="AG-51342",
    agreement="DA-1748",
    commission_percent=14,
    commission=Commission.RETAINED,
    window=PassThroughWindow(60),
    claim_window=ClaimWindow(120),
)
KESTWICK = Intermediary(
    name="Kestwick Hotel Finder",
    code="AG-51459",
    agreement="DA-1853",
    commission_percent=18,
    commission=Commission.REBATED,
    window=PassThroughWindow(10, "working days"),
    claim_window=ClaimWindow(60),
)
MERIDEL = Intermediary(
    name="Meridel Wholesale Beds",
    code="AG-51563",
    agreement="DA-1969",
    commission_percent=20,
    commission=Commission.REBATED,
    window=PassThroughWindow(30),
    claim_window=ClaimWindow(3, "months"),
    net_rate=True,
)
PELLAM = Intermediary(
    name="Pellam Family Holidays",
    code="AG-51678",
    agreement="DA-2174",
    commission_percent=11,
    commission=None,
    window=PassThroughWindow(30),
    claim_window=ClaimWindow(90),
)
SORRELL = Intermediary(
    name="Sorrell Lane Travel",
    code="AG-51781",
    agreement="DA-2286",
    commission_percent=8,
    commission=Commission.REBATED,
    window=None,
    claim_window=None,
)
INTERMEDIARIES = (BRIGHTWAY, COPPERLINE, FERNHILL, HALVARD, KESTWICK, MERIDEL, PELLAM, SORRELL)

# fmt: off
FIRST_NAMES = (
    "Aisha", "Alan", "Amélie", "Anders", "Beatriz", "Callum", "Chloe", "Daniel", "Deepa", "Elena",
    "Emeka", "Fiona", "François", "Grace", "Hana", "Hugo", "Imogen", "Inês", "Jamal", "Joanna",
    "Kenji", "Laura", "Liam", "Marek", "Mei", "Nadia", "Niamh", "Oliver", "Omar", "Paula",
    "Rafael", "Ruth", "Samuel", "Sanne", "Thomas", "Vera", "Wesley", "Yusuf", "Zoë",
)
LAST_NAMES = (
    "Abbott", "Adeyemi", "Bakker", "Barnes", "Bianchi", "Brennan", "Castillo", "Chandra", "Dalton",
    "Dubois", "Ellis", "Farouk", "Fletcher", "Gonçalves", "Gordon", "Haddad", "Hughes", "Ibrahim",
    "Jansen", "Kaplan", "Kowalski", "Lindqvist", "Lowe", "Marsh", "Müller", "Nakamura", "Novák",
    "O'Neill", "Osei", "Park", "Pereira", "Quinn", "Rahman", "Sandhu", "Tran", "Underwood",
    "Vaughan", "Walsh", "Young", "Zhang",
)
# fmt: on
