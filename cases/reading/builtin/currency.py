"""The currency in which a file means its bare figures and shared signs such as `$`."""

import re

from cases.reading.builtin.line import Line
from cases.reading.classifier.vocabulary import vocabulary
from cases.reading.layout.fields import Label
from cases.values.mentions.amounts import currency_named
from ladder.kinds import Part

_CURRENCY_WORD = re.compile(r"\b(?:[A-Z]{3}|US\$|US dollars|sterling|euros?|yen)(?![\w-]|/\w)")


def currency_of(lines: list[Line], header: list[Line]) -> str | None:
    """A credit may be in any currency, so the evidence only tells which dollar is meant."""
    own = [line for line in lines if line.part is not Part.EVIDENCE]
    for line in own:
        if line.field and line.label is Label.CURRENCY:
            return currency_named(line.field.value)
    signs = [mention.currencies for line in own for mention in line.meaning.amounts]
    if plain := next((sign[0] for sign in signs if len(sign) == 1), None):
        return plain
    if shared := next(filter(None, signs), ()):
        named = next((currency for currency in _named_in(lines) if currency in shared), None)
        return named or _local_currency(header, shared)
    return next(iter(_named_in(own)), None)


def _local_currency(header: list[Line], possible: tuple[str, ...]) -> str | None:
    """The one among these that is used in the places which the header names."""
    places = vocabulary("places").senses_in(" ".join(line.meaning.text for line in header))
    local = places.intersection(possible)
    return next(iter(local)) if len(local) == 1 else None


def _named_in(lines: list[Line]) -> list[str]:
    return [currency for line in lines for currency in currencies_named(line.meaning.text)]


def currencies_named(text: str) -> list[str]:
    return list(filter(None, map(currency_named, _CURRENCY_WORD.findall(text))))
