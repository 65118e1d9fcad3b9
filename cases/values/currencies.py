"""Which currency a code or a symbol stands for."""

from functools import cache

from babel import Locale

from cases.values.columns import Answers, BadCell, Choice, Question
from ladder.money import DECIMAL_PLACES

_SHARED_SYMBOLS = {
    "$": "USD CAD AUD NZD SGD HKD MXN ARS CLP COP TWD BBD BSD FJD JMD XCD",
    "KR": "SEK NOK DKK ISK",
    "RS": "INR LKR MUR NPR PKR SCR",
}
# These mean the first currency, unless the row's own currency is another that uses them.
_USUAL_SYMBOLS = {"£": "GBP EGP GIP", "¥": "JPY CNY", "C$": "CAD NIO"}
_LOCAL_SPELLINGS = {
    "US$": "USD",
    "JP¥": "JPY",
    "£GB": "GBP",
    "$US": "USD",
    "AU$": "AUD",
    "S$": "SGD",
    "EURO": "EUR",
    "EUROS": "EUR",
    "FR": "CHF",
    "FT": "HUF",
    "KČ": "CZK",
    "R": "ZAR",
    "RM": "MYR",
    "RMB": "CNY",
    "RP": "IDR",
    "TL": "TRY",
    "ZŁ": "PLN",
    "฿": "THB",
    "₦": "NGN",
    "₺": "TRY",
    "円": "JPY",
}


@cache
def _symbols() -> dict[str, list[str]]:
    single = {symbol.upper(): code for code, symbol in Locale("en").currency_symbols.items()}
    spellings = single | _LOCAL_SPELLINGS | _USUAL_SYMBOLS | _SHARED_SYMBOLS
    return {symbol: codes.split() for symbol, codes in spellings.items()}


def candidates(written: str) -> list[str]:
    """The currencies that a code or symbol can mean; none if it is unknown."""
    symbol = written.upper().rstrip(".")
    return [symbol] if symbol in DECIMAL_PLACES else _symbols().get(symbol, [])


def choose_currency(in_cell: str, in_column: str, default: str | None, answers: Answers) -> str:
    """The cell and the currency column must agree. The default only fills a gap."""
    written = [text for text in (in_cell, in_column) if text]
    if not written:
        if default is None:
            raise BadCell("has no currency: choose a currency column or a default currency")
        return default
    for text in written:
        if not candidates(text):
            raise BadCell(f"has “{text[:20]}” for its currency: use a code such as EUR")
    possible = [code for code in candidates(written[0]) if code in candidates(written[-1])]
    if not possible:
        raise BadCell(f"disagrees with the currency column, which says {in_column}")
    if default in possible:
        return default
    symbol = written[0].upper().rstrip(".")
    if len(possible) == 1 or symbol in _USUAL_SYMBOLS:
        return possible[0]
    names = Locale("en").currencies
    return Question(
        topic=f"currency:{symbol}",
        text=f"Which currency is “{written[0]}”?",
        example=written[0],
        choices=tuple(Choice(code, f"{names[code]} ({code})") for code in possible),
    ).answer_from(answers)
