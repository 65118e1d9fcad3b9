"""Amounts of money as people write them: "412.00 USD", "€1.320,00", "ninety pounds"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

from babel.core import get_global
from text_to_num import text2num  # type: ignore[import-untyped]

from ladder.money import Money, decimal_places

_DOLLARS = ("USD", "AUD", "CAD", "NZD", "SGD", "HKD", "MXN", "FJD", "BBD", "BSD", "JMD", "TWD")
_PESOS = ("MXN", "PHP", "CLP", "COP", "ARS", "UYU", "DOP")
# At home, each of these is written with a plain "$".
_DOLLAR_SIGN = (*_DOLLARS, "CLP", "COP", "ARS", "UYU", "DOP", "KYD", "BZD", "XCD", "TTD", "NAD")
_CROWNS = ("SEK", "NOK", "DKK", "ISK", "CZK")
_RUPEES = ("INR", "LKR", "PKR", "NPR", "MUR")

# Each sign or name with the currencies that it can mean, the commonest first.
_SIGNS: dict[str, tuple[str, ...]] = {
    "£": ("GBP",), "€": ("EUR",), "₹": ("INR",), "฿": ("THB",), "₩": ("KRW",), "₱": ("PHP",),
    "₺": ("TRY",), "₪": ("ILS",), "₦": ("NGN",), "¥": ("JPY", "CNY"), "$": _DOLLAR_SIGN,
    "us$": ("USD",), "u.s.$": ("USD",), "a$": ("AUD",), "au$": ("AUD",), "c$": ("CAD",),
    "ca$": ("CAD",), "can$": ("CAD",), "nz$": ("NZD",), "s$": ("SGD",), "sg$": ("SGD",),
    "hk$": ("HKD",), "mx$": ("MXN",), "r$": ("BRL",), "rs": _RUPEES, "rs.": _RUPEES,
    "kr": _CROWNS, "kr.": _CROWNS, "stg": ("GBP",), "zł": ("PLN",), "rmb": ("CNY",),
    "rp": ("IDR",), "rp.": ("IDR",), "ksh": ("KES",), "ksh.": ("KES",), "kshs": ("KES",),
    "sfr": ("CHF",), "sfr.": ("CHF",), "dhs": ("AED", "MAD"), "dhs.": ("AED", "MAD"),
    "kč": ("CZK",), "₫": ("VND",), "gh₵": ("GHS",), "n$": ("NAD",), "j$": ("JMD",),
    "tt$": ("TTD",), "nt$": ("TWD",), "fj$": ("FJD",), "円": ("JPY",), "cdn$": ("CAD",),
    "cdn": ("CAD",), "canadian": ("CAD",), "australian": ("AUD",), "৳": ("BDT",), "₡": ("CRC",),
    "₴": ("UAH",), "元": ("CNY", "TWD"), "ec$": ("XCD",), "rd$": ("DOP",), "e£": ("EGP",),
    "ci$": ("KYD",), "bz$": ("BZD",), "$u": ("UYU",),
}  # fmt: skip
# These also open references, so they count only before a figure with decimals or thousands.
_LETTER_SIGNS = {
    "R": ("ZAR",), "RM": ("MYR",), "N": ("NGN",), "P": ("PHP", "BWP"), "Fr.": ("CHF",),
    "KD": ("KWD",), "BD": ("BHD",), "RO": ("OMR",), "JD": ("JOD",), "QR": ("QAR",), "SR": ("SAR",),
    "DT": ("TND",), "LE": ("EGP",), "TL": ("TRY",), "Dh": ("AED", "MAD"), "DH": ("MAD", "AED"),
    "Tk": ("BDT",), "Php": ("PHP",), "Ft": ("HUF",), "S/": ("PEN",), "TSh": ("TZS",),
    "rm": ("MYR",), "USh": ("UGX",), "Nu.": ("BTN",),
}  # fmt: skip
_NAMES: dict[str, tuple[str, ...]] = {
    "pound": ("GBP",), "pounds sterling": ("GBP",), "sterling": ("GBP",), "quid": ("GBP",),
    "euro": ("EUR",), "dollar": _DOLLAR_SIGN, "buck": _DOLLARS, "us dollar": ("USD",),
    "u.s. dollar": ("USD",), "australian dollar": ("AUD",), "canadian dollar": ("CAD",),
    "new zealand dollar": ("NZD",), "singapore dollar": ("SGD",), "hong kong dollar": ("HKD",),
    "franc": ("CHF",), "swiss franc": ("CHF",), "yen": ("JPY",), "rupee": _RUPEES,
    "yuan": ("CNY",), "rand": ("ZAR",), "baht": ("THB",), "dirham": ("AED", "MAD"),
    "kronor": ("SEK",),
    "kroner": ("NOK", "DKK"), "ringgit": ("MYR",), "peso": _PESOS,
    "naira": ("NGN",), "shilling": ("KES", "TZS", "UGX"), "rupiah": ("IDR",), "zloty": ("PLN",),
    "forint": ("HUF",), "reais": ("BRL",), "lira": ("TRY",), "crown": _CROWNS,
    "won": ("KRW",), "dinar": ("KWD", "BHD", "JOD", "TND", "RSD"), "riyal": ("SAR", "QAR"),
    "rial": ("OMR", "QAR", "SAR"), "dong": ("VND",), "taka": ("BDT",), "shekel": ("ILS",),
    "cedi": ("GHS",), "koruna": ("CZK",), "krona": ("SEK", "ISK"), "krone": ("NOK", "DKK"),
    "krónur": ("ISK",), "lei": ("RON",), "soles": ("PEN",), "pula": ("BWP",), "renminbi": ("CNY",),
}  # fmt: skip
# Other ISO codes count in capitals only, since many are also words: "all", "try", "top".
_CODES_IN_ANY_CASE = frozenset({
    "GBP", "EUR", "CHF", "JPY", "INR", "ZAR", "AED", "VND", "THB", "MYR", "IDR", "KRW", "CNY",
    "PLN", "HUF", "BRL", "NGN", "QAR", *_DOLLARS, *_CROWNS,
})  # fmt: skip
_NUMBER_WORDS = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|"
    "sixteen|seventeen|eighteen|nineteen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|"
    "hundred|thousand"
)


def _any_of(spellings: dict[str, tuple[str, ...]]) -> str:
    longest_first = sorted(spellings, key=len, reverse=True)
    return "|".join(re.escape(spelling).replace(r"\ ", r"\s") for spelling in longest_first)


_FIGURE = re.compile(
    r"(?=\d)(?:(?<![\d.,])|(?<=[a-z][.,]))"
    r"(?:\d{1,3}(?:[ '’\u00a0\u202f]\d{3}){1,3}(?:[.,]\d{1,2})?(?!\d)|\d++(?:[.,]\d++)*+)"
)
_CODE_BEFORE = re.compile(r"\b([a-z]{3})(?:\s*[$£€¥]\s*|\s+)?(?:(?<![a-z])([-−]))?$", re.I)
_SIGN_BEFORE = re.compile(
    rf"((?<![a-z])(?:{_any_of(_SIGNS)})|[$£€])\s*(?:(?<![a-z])([-−]))?$", re.I
)
_LETTER_BEFORE = re.compile(rf"(?<![\w/-])({_any_of(_LETTER_SIGNS)}) ?()$")
_UNIT_AFTER = re.compile(
    rf"(?:[.,]-)?\s*\(?(?:({_any_of(_NAMES)})s?\b|({_any_of(_SIGNS)})(?!\w)|([a-z]{{3}})\b(?!-))",
    re.I,
)
_SPELT = re.compile(
    rf"\b((?:(?:{_NUMBER_WORDS})[\s,-]+(?:and\s+)?){{1,12}})({_any_of(_NAMES)})s?\b"
    rf"(?:,?\s+(?:and\s+)?((?:(?:{_NUMBER_WORDS})[\s-]+){{1,2}})(?:pence|cents?)\b)?",
    re.I,
)
_CURRENCY_NAME = re.compile("|".join(name for name in _NAMES if " " not in name))
_WELL_GROUPED = re.compile(r"\d+|[1-9]\d{0,2}(\D)(?:\d{2,3}\1)*\d{3}")
_TWO_DECIMALS = re.compile(r"\d[.,]\d\d$")
_PRICE_LIKE = re.compile(r"\d(?:[.,]\d\d|\D\d{3})$")
_NUMBERS_SOMETHING = re.compile(
    r"(?:\b(?:clause|cl|section|sec|article|art|para|paragraph|rule|version)\.?\s*|[§#/\w]|\w-)$",
    re.I,
)
_MEASURES_SOMETHING = re.compile(r"\s*(?:%|per\s?cent|pct|[ap]\.?m\b|hrs|hours|days)|[\w/]", re.I)
_MINUS = re.compile(r"(?:^|[\s(:])[-−]$")
_CONTEXT = 24
_LONGEST_UNIT = 7


@dataclass(frozen=True, slots=True)
class AmountMention:
    """`currencies` is what its sign can mean, and is empty for a bare figure."""

    start: int
    end: int
    figure: str
    currencies: tuple[str, ...]
    negative: bool = False

    def money(self, currency: str | None = None) -> Money | None:
        """The amount, unless its currency is unsettled or its figure is impossible."""
        if len(self.currencies) == 1:
            currency = self.currencies[0]
        elif currency is None:
            return None
        elif self.currencies and currency not in self.currencies:
            currency = self.currencies[0]
        try:
            money = Money.of(_decimal(self.figure, decimal_places(currency)), currency)
        except ValueError:
            return None
        return -money if self.negative else money


def amounts_in(text: str, currency: str | None = None) -> list[Money]:
    """`currency` settles bare figures and signs such as `$`; without it they are left out."""
    amounts = (mention.money(currency) for mention in amount_mentions(text))
    return [money for money in amounts if money]


@lru_cache(maxsize=256)
def amount_mentions(text: str) -> tuple[AmountMention, ...]:
    """Everything that looks like money, in order, whether or not it can be settled."""
    mentions = (*_in_figures(text), *_in_words(text))
    return tuple(sorted(mentions, key=lambda mention: mention.start))


def bare_figure(text: str) -> AmountMention | None:
    """A text that is only a figure, for where a label has already said that it is money."""
    return AmountMention(0, len(text), text, ()) if _FIGURE.fullmatch(text) else None


def currency_named(text: str) -> str | None:
    """The one currency that a code, a sign or a name means."""
    meanings = _meanings(text) or _meanings(text.removesuffix("s"))
    return meanings[0] if len(meanings) == 1 else None


def _in_figures(text: str) -> Iterator[AmountMention]:
    taken = 0
    for figure in _FIGURE.finditer(text):
        start, end = figure.span()
        lead = text[max(taken, start - _CONTEXT) : start]
        before, after = _unit_before(lead, figure[0]), _UNIT_AFTER.match(text, end)
        ahead, behind = _currencies(before), _currencies(after)
        if after and _belongs_to_next_figure(text, after.end(), figure[0]):
            behind = ()
        if before:
            lead, start = lead[: before.start()], start - len(before[0])
        elif _NUMBERS_SOMETHING.search(lead):
            continue
        if after and behind and (not ahead or behind[0] in ahead):
            ahead, end = min(behind, ahead or behind, key=len), after.end()
        if ahead or (_TWO_DECIMALS.search(figure[0]) and _stands_alone(figure)):
            negative = bool(_MINUS.search(lead) or (before and before[2]))
            yield AmountMention(start, end, figure[0], ahead, negative)
            taken = end


def _unit_before(lead: str, figure: str) -> re.Match[str] | None:
    nearby = max(len(lead.rstrip()) - _LONGEST_UNIT, 0)
    code = _CODE_BEFORE.search(lead, nearby)
    # A rare code that runs straight into its figure is more likely a reference: "MOP207".
    if code and _currencies(code) and (code[0] != code[1] or code[1].upper() in _CODES_IN_ANY_CASE):
        return code
    sign = _SIGN_BEFORE.search(lead, nearby)
    return sign or (_LETTER_BEFORE.search(lead, nearby) if _PRICE_LIKE.search(figure) else None)


def _belongs_to_next_figure(text: str, unit_end: int, figure: str) -> bool:
    """In "run 29 EUR 740.00" the currency is not the run's."""
    return figure.isdigit() and text[unit_end : unit_end + 2].lstrip()[:1].isdigit()


def _stands_alone(figure: re.Match[str]) -> bool:
    is_dotted_date = figure[0].count(".") > 1 and "," not in figure[0]
    follows_on = figure.string.endswith((" on ", "On "), 0, figure.start()) and len(figure[0]) <= 5
    return not (is_dotted_date or follows_on) and not _MEASURES_SOMETHING.match(
        figure.string, figure.end()
    )


def _in_words(text: str) -> Iterator[AmountMention]:
    if not _CURRENCY_NAME.search(text.lower()):
        return
    for spelt in _SPELT.finditer(text):
        try:
            major, minor = (_number(words) if words else 0 for words in spelt.group(1, 3))
        except ValueError:
            figure = spelt[1]
        else:
            figure = f"{major}.{minor:02}"
        yield AmountMention(*spelt.span(), figure, _meanings(spelt[2]))


def _number(words: str) -> int:
    return int(text2num(" ".join(words.lower().replace(",", " ").split()), "en"))


def _currencies(unit: re.Match[str] | None) -> tuple[str, ...]:
    return _meanings(next(filter(None, unit.groups()))) if unit else ()


def _meanings(unit: str) -> tuple[str, ...]:
    if unit.upper() in _CODES_IN_ANY_CASE or unit in _iso_codes():
        return (unit.upper(),)
    spelling = " ".join(unit.lower().split())
    return _LETTER_SIGNS.get(unit) or _SIGNS.get(spelling) or _NAMES.get(spelling, ())


@cache
def _iso_codes() -> frozenset[str]:
    """The currencies in use today, less those whose codes are everyday words."""
    history = (
        entry for entries in get_global("territory_currencies").values() for entry in entries
    )
    in_use = frozenset(code for code, _, until, tender in history if tender and until is None)
    return in_use - {"ALL", "TOP", "CUP"}


def _decimal(figure: str, places: int) -> Decimal:
    """The last separator is a decimal mark unless a group of three digits follows it."""
    whole, fraction = figure, "0"
    parts = re.fullmatch(r"(.+)([.,])(\d+)", figure)
    if parts and (len(parts[3]) != 3 or (places == 3 and parts[2] == ".")):
        whole, fraction = parts[1], parts[3]
    if not _WELL_GROUPED.fullmatch(whole):
        raise ValueError(f"{figure} is not a figure")
    return Decimal(f"{''.join(filter(str.isdigit, whole))}.{fraction}")
