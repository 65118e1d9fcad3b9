"""Which currency a code, a sign or a name stands for, as listed in `fixtures/currencies.toml`."""

from functools import lru_cache

from babel import Locale

from cases.assets import fixture
from cases.values.columns import Answers, BadCell, Choice, Question
from ladder.money import DECIMAL_PLACES

LISTED = fixture("currencies.toml")

_SPELT = LISTED["signs"] | LISTED["letters"] | LISTED["names"]
# A single letter keeps its capital, or "50p" would be pesos.
_MEANINGS = {each.lower(): codes for each, codes in _SPELT.items() if each[1:]} | _SPELT


@lru_cache(maxsize=2**12)
def candidates(written: str) -> list[str]:
    """The currencies that it can mean, the commonest first; none if it is unknown."""
    if (code := written.upper().rstrip(".")) in DECIMAL_PLACES:
        return [code]
    spelling = " ".join(written.lower().split()).rstrip(".")
    singular = spelling.removesuffix("s")
    known = singular if singular in LISTED["names"] else spelling
    return str(_MEANINGS.get(written) or _MEANINGS.get(known, "")).split()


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
    if len(possible) == 1 or written[0].lower() in LISTED["usual"]:
        return possible[0]
    names = Locale("en").currencies
    return Question(
        topic=f"currency:{written[0].upper().rstrip('.')}",
        text=f"Which currency is “{written[0]}”?",
        example=written[0],
        choices=tuple(Choice(code, f"{names[code]} ({code})") for code in possible),
    ).answer_from(answers)
