"""Terms and names as a person types them, on the grid and in a setup file alike.

Each reader raises a ValueError whose text can be shown to that person.
"""

import re
from decimal import Decimal

from cases.files.text import one_line
from cases.values.mentions.periods import period_mentions
from cases.values.percentages import read_percentage
from ladder.periods import LONGEST_COUNT, Period

NONE = "none"

_DOMAIN = re.compile(r"(?:[^\W_](?:[\w-]*[^\W_])?\.)+[^\W\d_][\w-]+")


def read_period(text: str) -> Period | None:
    """The whole text must be the period, so that no qualification is dropped."""
    if (text := one_line(text)).lower() in ("", NONE):
        return None
    match period_mentions(text):
        case [only] if (only.start, only.end) == (0, len(text)):
            return only.period
    raise ValueError(
        f"“{text}” is not a period of up to {LONGEST_COUNT:,} days. "
        "Write it like 21 days, 10 working days, 2 weeks, 3 months or none."
    )


def read_rate(text: str) -> Decimal | None:
    if (text := one_line(text)).lower() in ("", NONE):
        return None
    rate, _ = read_percentage(text) or (None, False)
    if rate is None or rate > 100 or rate != round(rate, 4):
        raise ValueError(f"“{text}” is not a rate from 0 to 100 per cent. Write it like 12.5.")
    return Decimal(spell_rate(rate))


def spell_rate(per_cent: Decimal) -> str:
    return f"{per_cent.normalize():f}"


def read_domain(text: str) -> str:
    if not _DOMAIN.fullmatch(domain := one_line(text).lower().removeprefix("@")):
        raise ValueError(f"“{text}” is not a mail domain. Write it like agency.example.")
    return domain
