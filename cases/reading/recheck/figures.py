"""Whether a sentence whose words we do not know has the figures of a value."""

import re
from datetime import date
from functools import cache

from babel import localedata
from babel.dates import get_month_names

from cases.reading.language import language_code
from cases.values.mentions.amounts import amounts_in
from cases.values.mentions.figures import figures_in, in_plain_digits
from ladder.money import Money, decimal_places
from ladder.periods import Period, Unit

# Between the numbers of a date stand marks, a month's name, or a sign such as "年".
_GAP = r"\D{1,24}"
_IN_LARGER_UNITS = {Unit.DAYS: 7, Unit.MONTHS: 12}


def has_amount(words: str, amount: Money) -> bool:
    """A currency that we do recognise beside the figure must be the amount's."""
    alike = [each for each in amounts_in(words, amount.currency) if each.amount == amount.amount]
    if alike:
        return amount in alike
    places = max(decimal_places(amount.currency), 2)
    return any(
        reading == amount.amount and -int(reading.as_tuple().exponent) <= places
        for figure in figures_in(words)
        for reading in figure.readings
    )


def has_number(words: str, number: object) -> bool:
    return any(number in figure.readings for figure in figures_in(words))


def has_period(words: str, period: Period) -> bool:
    """Its count may be written in weeks or in years. The unit is the model's word."""
    larger, rest = divmod(period.count, _IN_LARGER_UNITS.get(period.unit, 1))
    return has_number(words, period.count) or (not rest and has_number(words, larger))


def has_day(words: str, day: date, language: str, whole_text: str) -> bool:
    """A year that the sentence leaves out must stand elsewhere in the file."""
    words = in_plain_digits(words).casefold()
    d, m, y = f"0?{day.day}", f"0?{day.month}", str(day.year)
    named = {month for name, month in _months(language).items() if _has_word(words, name)}
    forms = [f"{d}[./-] ?{m}[./-] ?(?:{y}|{y[2:]})", f"{m}/{d}/{y}", f"{y}{_GAP}{m}{_GAP}{d}"]
    if day.month in named or not named:
        forms += [rf"{d}\W*[^\W\d]{_GAP}{y}", rf"{y}{_GAP}[^\W\d] {d}"]
    if y in in_plain_digits(whole_text) and not re.search(r"(?<![\d-])20\d\d(?![\d-])", words):
        forms.append(f"{d}[./]{m}")
        if day.month in named:
            forms.append(d)
    return any(re.search(rf"(?<!\d)(?<!\d[.,/-])(?:{form})(?![.,/]?\d)", words) for form in forms)


@cache
def _months(language: str) -> dict[str, int]:
    """Those that the Unicode locale data has, both inflected and not."""
    code = language_code(language)
    if not localedata.exists(code):
        return {}
    return {
        name.casefold(): month
        for context in ("format", "stand-alone")
        for month, name in get_month_names("wide", context, code).items()
    }


def _has_word(words: str, name: str) -> bool:
    edge = r"\d" if name[0].isdigit() else r"\w"
    return bool(re.search(rf"(?<!{edge}){re.escape(name)}", words))
