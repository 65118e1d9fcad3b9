"""Form fields for terms and names, read as a setup file's are."""

from collections.abc import Callable
from typing import Any

from django import forms

from cases.files.text import one_line
from cases.intermediaries.wording import read_period, read_rate
from cases.models.base import NAME_LENGTH
from ladder.values import CommissionBase

BASES = {CommissionBase.REFUND.value: "the refund", CommissionBase.BOOKING.value: "the price"}


class _ReadField(forms.CharField):
    read: Callable[[str], Any]

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def clean(self, value: Any) -> Any:
        try:
            return self.read(super().clean(value))
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


class PeriodField(_ReadField):
    widget = forms.TextInput({"list": "periods", "placeholder": "none", "autocomplete": "off"})
    read = staticmethod(read_period)


class RateField(_ReadField):
    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})
    read = staticmethod(read_rate)


def split_aliases(text: str) -> list[str]:
    """By semicolons, as a company's name may hold a comma."""
    aliases = [alias for alias in map(one_line, text.split(";")) if alias]
    if any(len(alias) > NAME_LENGTH for alias in aliases):
        raise ValueError("That is too long for one name. Put a semicolon between two.")
    return aliases


class AliasesField(_ReadField):
    widget = forms.TextInput({"autocomplete": "off"})
    read = staticmethod(split_aliases)
