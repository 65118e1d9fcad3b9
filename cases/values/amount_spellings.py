"""The one grammar of an amount, whether it fills a cell or was found in a sentence."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal

from cases.values import numerals
from cases.values.cells import NumberWithUnit, WorkbookNumber
from cases.values.columns import tidy
from cases.values.currencies import LISTED, candidates
from ladder.money import decimal_places

# "12,-" and "12/-" are twelve exactly, not minus twelve.
NO_CENTS = r"[.,/]--?"

_AMOUNT = re.compile(
    rf"(?P<before>\D{{0,24}}?(?:[^\W\d]\.|S/\.)?)(?<![^\W\d](?=\.))(?<!S/(?=\.))"
    rf"(?P<numeral>{numerals.NUMERAL})(?:{NO_CENTS})?(?P<after>\D{{0,28}})"
)
_LEDGER_SIDE = re.compile(r"\b(CR|DR)\b\.?", re.IGNORECASE)
_BRACKETED_UNIT = re.compile(r"\(([^()]+)[),;]")
_SIGN = re.compile(r"[-+()]")
_IS_NEGATIVE = {"": False, "+": False, "-": True, "()": True}
_UNITS = re.compile(r"[$£€¥]|[^\s$£€¥]+")


@dataclass(frozen=True, slots=True)
class Amount:
    """`unit` is its currency as written. Whether CR or DR is negative depends on whose books."""

    readings: numerals.Readings
    negative: bool = False
    unit: str = ""
    ledger_side: str = ""

    def size(self, currency: str, marks: Collection[str] = ()) -> Decimal | None:
        """None if neither the currency nor the decimal `marks` used nearby settle "4.000"."""
        small, large = min(self.readings.values()), max(self.readings.values())
        if small == large:
            return small
        places, shows_thousands = decimal_places(currency), bool(self.unit or small % 1)
        is_priced_whole = currency in LISTED["priced_whole"]
        if places == 0 and shows_thousands:
            return large
        if places == 3 and self.unit and self.readings["."] == small and not is_priced_whole:
            return small
        if len(marks) == 1:
            return self.readings[next(iter(marks))]
        return large if is_priced_whole and shows_thousands else None


def read_amount(text: str) -> Amount | None:
    """The whole of a tidied text as one amount, if that is what it is."""
    if isinstance(text, NumberWithUnit):
        unit = tidy(text.unit)
        return None if unit == "%" else Amount(numerals.readings(text), unit=unit)
    if isinstance(text, WorkbookNumber):
        return Amount(numerals.readings(text))
    match = _AMOUNT.fullmatch(text)
    if not match or not (readings := numerals.readings(match["numeral"])):
        return None
    before, after = match["before"], match["after"]
    if not (before or after):
        return Amount(readings)
    after = _BRACKETED_UNIT.sub(r" \1 ", after)
    signs = "".join(_SIGN.findall(before + after))
    side = "".join(_LEDGER_SIDE.findall(f"{before} {after}")).upper()
    if signs not in _IS_NEGATIVE or (side and (signs or side not in ("CR", "DR"))):
        return None
    if signs == "()" and not ("(" in before and ")" in after):
        return None
    agreed = _agreed([*_units_in(before), *_units_in(after)])
    return None if agreed is None else Amount(readings, _IS_NEGATIVE[signs], agreed, side)


def _units_in(text: str) -> list[str]:
    words = _SIGN.sub(" ", _LEDGER_SIDE.sub(" ", text)).strip()
    return [words] if candidates(words) else _UNITS.findall(words)


def _agreed(units: list[str]) -> str | None:
    """The narrowest of them, if the others allow it, as in "$12.50 USD"."""
    narrowest = min(units, key=lambda unit: len(candidates(unit)), default="")
    codes = set(candidates(narrowest))
    return narrowest if all(codes and codes <= set(candidates(unit)) for unit in units) else None
