"""Where a sentence has an amount: "412.00 USD", "€1.320,00-", "ninety pounds".

This only finds where each begins and ends. `amount_spellings` says what it comes to.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from cases.values import numerals
from cases.values.amount_spellings import NO_CENTS, Amount, read_amount
from cases.values.columns import PLAIN_MARKS, tidy
from cases.values.currencies import LISTED, candidates
from ladder.money import CURRENCIES_IN_USE, Money, decimal_places


def _any_of(spellings: Iterable[str]) -> str:
    longest_first = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
    return "|".join(re.escape(spelling).replace(r"\ ", r"\s") for spelling in longest_first)


_USUAL_CODE = _any_of(LISTED["codes_in_any_case"].split())
_CODES = _any_of(CURRENCIES_IN_USE.difference(LISTED["never_in_a_sentence"].split()))
_CODE = rf"(?:{_CODES}|(?i:{_USUAL_CODE}))"
_SIGN = rf"(?i:{_any_of(LISTED['signs'])})"
_NAME = rf"(?i:(?:{_any_of(LISTED['names'])})s?)\b"
_LETTERS = rf"(?:{_any_of(LISTED['letters'])})"

_FIGURE = re.compile(
    r"(?=\d)(?:(?<![\d.,])|(?<=[A-Za-z/][.,]))(?:\d{1,3}(?:[ ']\d{3}){1,3}(?!\d)|\d++)"
    r"(?:[.,']\d++)*+|(?<=[\s$£€¥(-])\.\d\d\b"
)
# A rare code that runs straight into its figure is more likely a reference: "MOP207".
_UNIT_BEFORE = re.compile(
    rf"(?:\b{_CODE}(?:\s*[$£€¥]\s*|\s+)|\b(?i:{_USUAL_CODE})"
    rf"|(?:(?<![A-Za-z]){_SIGN}(?:(?<=[A-Za-z])\.)?|[$£€])\s*)(?:- )?$"
)
_LETTERS_BEFORE = re.compile(rf"(?<![\w/])(?<!\w-){_LETTERS}(?:(?<=\S\S)\.)? ?$")
_UNIT_AFTER = re.compile(rf"\s*(\()?(?:{_NAME}|{_SIGN}(?!\w)|{_CODE}\b(?!-\w))(?(1)[),;])")
_LETTERS_AFTER = re.compile(rf" ?(?=\w\w){_LETTERS}(?![\w/]|-\w)")
# A dash is a minus where it touches the amount, and does not join it to a word or a range.
_SIGN_BEFORE = re.compile(r"(?:(?<![\w)%/-])|(?<=\b[A-Z]{3})(?=-[\d.,' ]+[.,]\d\d\b))[-+]")
_SIGN_AFTER = re.compile(
    rf"{NO_CENTS}(?!\w)|-(?![\w-]|\W\d)|(?<=[.,]\d\d)-(?=[A-Z])| -(?=\s*(?:$|[.,;)]))"
)
_SIDE_BEFORE = re.compile(r"(?<![\w/-])[CD][Rr]\.? ?$")
# What follows may also be a scale, which no grammar reads: "£5k" must not pass for five pounds.
_SIDE_AFTER = re.compile(
    r" ?(?:[CD]R|(?!cr\.? to )[CDcd]r(?!\.? [A-Z])|\([CD][Rr](?=\)))(?![\w/]|-\w)\)?"
    r"|(?:[kKmM]|bn| (?:thousand|million|lakhs?|crores?))\b"
)
# Brackets are a minus, unless they explain a sum just named, as in "the refund (£20)".
_NAMES_A_SUM = re.compile(
    r"(?:\w (?:refund|amount|sum|total|price|gross|net|rate|commission|margin|fee|charge|deposit"
    rf"|balance|difference|night|stay|full|cent|pence|{_NAME})s?|%|[.,]\d\d(?: [A-Z]{{3}}| ?€)?) $",
    re.I,
)
_SPELT = re.compile(
    rf"\b((?:{numerals.WORD}[\s,-]+(?:and\s+)?){{1,12}})({_NAME})"
    rf"(?:,?\s+(?:and\s+)?((?:{numerals.WORD}[\s-]+){{1,2}})(?:pence|cents?)\b)?",
    re.I,
)
_ANY_NAME = re.compile("|".join(name for name in LISTED["names"] if " " not in name))
_NEXT_FIGURE = re.compile(r" ?\d")
_TWO_DECIMALS = re.compile(r"[.,]\d\d$")
_PRICE_LIKE = re.compile(r"\d(?:[.,]\d\d|\D\d{3})$")
_NUMBERS_SOMETHING = re.compile(
    r"(?:\b(?:clause|cl|section|sec|article|art|para|paragraph|rule|version)\.?\s*|[§#/\w]|\w-)$",
    re.I,
)
_MEASURES_SOMETHING = re.compile(r"\s*(?:%|per\s?cent|pct|[ap]\.?m\b|hrs|hours|days)|[\w/]", re.I)
_CONTEXT = 24
_LONGEST_UNIT = 11


@dataclass(frozen=True, slots=True)
class AmountMention:
    """`amount` is None where it looks like money, but is spelt as no amount is."""

    start: int
    end: int
    amount: Amount | None = field(compare=False)

    @property
    def currencies(self) -> tuple[str, ...]:
        """What its unit can mean, or nothing for a bare figure."""
        return _likely(self.amount.unit) if self.amount else ()

    def money(self, currency: str | None = None) -> Money | None:
        """None for what a cell would be refused or asked about, except the decimal mark."""
        if (amount := self.amount) is None or amount.ledger_side:
            return None
        if amount.unit and currency not in candidates(amount.unit):
            currency = self.currencies[0] if currency or len(self.currencies) == 1 else None
        if currency is None:
            return None
        if (size := amount.size(currency)) is None:
            # Unlike an export, a writer gives no more decimals than the currency has.
            has_three = decimal_places(currency) == 3 and currency not in LISTED["priced_whole"]
            size = amount.readings["."] if has_three else max(amount.readings.values())
        try:
            return Money.of(-size if amount.negative else size, currency)
        except ValueError:
            return None


def amounts_in(text: str, currency: str | None = None) -> list[Money]:
    """`currency` settles bare figures and signs such as `$`; without it they are left out."""
    amounts = (mention.money(currency) for mention in amount_mentions(text))
    return [money for money in amounts if money]


@lru_cache(maxsize=256)
def amount_mentions(text: str) -> tuple[AmountMention, ...]:
    """Everything that looks like money, in order, whether or not it can be settled."""
    text = text if text.isascii() else text.translate(PLAIN_MARKS)
    mentions = (*_in_figures(text), *_in_words(text))
    return tuple(sorted(mentions, key=lambda mention: mention.start))


def bare_figure(text: str) -> AmountMention | None:
    """A text that is only a figure, for where a label has already said that it is money."""
    amount = read_amount(tidy(text))
    return AmountMention(0, len(text), amount) if amount and not amount.unit else None


def currency_named(text: str) -> str | None:
    """The one currency that a code, a sign or a name means."""
    unit = re.fullmatch(f"{_CODE}|{_SIGN}|{_NAME}|{_LETTERS}", text)
    meanings = _likely(text) if unit else ()
    return meanings[0] if len(meanings) == 1 else None


def _likely(unit: str) -> tuple[str, ...]:
    """A usual sign is its first currency. Only "¥" is too often its second."""
    is_usual = unit.lower() in LISTED["usual"] and unit != "¥"
    return tuple(candidates(unit)[: 1 if is_usual else None])


def _in_figures(text: str) -> Iterator[AmountMention]:
    taken = 0
    for figure in _FIGURE.finditer(text):
        signed = _with_signs(text, *figure.span(), taken)
        with_units = _with_units(text, *signed, figure[0], taken)
        start, end = _with_signs(text, *with_units, taken) if with_units != signed else signed
        if side := _SIDE_BEFORE.search(text, max(taken, start - len("CR. ")), start):
            start = side.start()
        elif side := _SIDE_AFTER.match(text, end):
            end = side.end()
        lead = text[max(taken, start - _CONTEXT) : start]
        if with_units[0] == signed[0] and text[start] != "(" and _NUMBERS_SOMETHING.search(lead):
            continue
        if with_units != signed or _is_a_price(figure, end):
            is_bracketed = text[start] + text[end - 1] == "()"
            if is_bracketed and _NAMES_A_SUM.search(text, max(0, start - _CONTEXT), start):
                start, end = start + 1, end - 1
            yield AmountMention(start, end, read_amount(tidy(text[start:end])))
            taken = end


def _with_signs(text: str, start: int, end: int, taken: int) -> tuple[int, int]:
    if start > taken and _SIGN_BEFORE.match(text, start - 1):
        start -= 1
    if sign := _SIGN_AFTER.match(text, end):
        end = sign.end()
    is_bracketed = start > taken and text[start - 1] == "(" and text.startswith(")", end)
    return start - is_bracketed, end + is_bracketed


def _with_units(text: str, start: int, end: int, figure: str, taken: int) -> tuple[int, int]:
    lead = text[max(0, start - _CONTEXT) : start]
    nearby = max(taken, start - (len(lead) - len(lead.rstrip())) - _LONGEST_UNIT)
    before, after = _UNIT_BEFORE.search(text, nearby, start), _UNIT_AFTER.match(text, end)
    if _PRICE_LIKE.search(figure) and not before:
        before = _LETTERS_BEFORE.search(text, nearby, start)
        after = after or (None if before else _LETTERS_AFTER.match(text, end))
    # In "run 29 EUR 740.00" and "£20 €23", the unit is the next figure's.
    if after and (before or figure.isdigit()) and _NEXT_FIGURE.match(text, after.end()):
        after = None
    return before.start() if before else start, after.end() if after else end


def _is_a_price(figure: re.Match[str], end: int) -> bool:
    text, digits = figure.string, figure[0]
    is_dotted_date = digits.count(".") > 1 and "," not in digits
    follows_on = text.endswith((" on ", "On "), 0, figure.start()) and len(digits) <= 5
    is_other = is_dotted_date or follows_on or _MEASURES_SOMETHING.match(text, end)
    return bool(_TWO_DECIMALS.search(digits)) and not is_other


def _in_words(text: str) -> Iterator[AmountMention]:
    if not _ANY_NAME.search(text.lower()):
        return
    for spelt in _SPELT.finditer(text):
        major, minor = numerals.in_words(spelt[1]), numerals.in_words(spelt[3] or "zero")
        figure = "" if major is None or minor is None else f"{major}.{minor:02}"
        yield AmountMention(*spelt.span(), read_amount(tidy(f"{figure} {spelt[2]}")))
