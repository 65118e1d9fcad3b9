"""The currency or per cent sign that a workbook's number format shows."""

import re

from cases.values.currencies import candidates

PER_CENT = "%"
FRACTION = "fraction"
"""A format that shows 0.15 as 15%."""

# Quoted text, an escape, a [$currency-locale], other brackets, padding, and anything else.
_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(.)')


def unit_of(code: str) -> str:
    """A currency as the format writes it, PER_CENT, FRACTION, or "" for none of them."""
    shown = bare = named = ""
    for quoted, escaped, currency, other in _TOKEN.findall(code):
        if other == ";":
            break
        shown += quoted + escaped + other
        bare += other
        named = named or currency.strip()
    # A date's format has words too, such as the Polish "r." that would pass for the rand.
    if not re.search("[0#?]|General", bare) or re.search("yy|dd|mm|ss", bare, re.IGNORECASE):
        return ""
    if PER_CENT in shown:
        return FRACTION if PER_CENT in bare else PER_CENT
    words = re.findall(r"[^\s\d#?.,()+-]+", shown.replace("General", " "))
    return named or next((word for word in words if candidates(word)), "")
