"""One form per type of value that a fact can hold."""

from dataclasses import asdict, replace
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.utils import timezone

from cases.models.base import NAME_LENGTH
from cases.values import numerals
from cases.values.columns import tidy
from ladder.booking.lines import RateWay
from ladder.booking.rates import convert
from ladder.kinds import Kind
from ladder.money import Money, decimal_places
from ladder.periods import LONGEST_COUNT, Period, Unit
from ladder.values import Credit, Demand


def date_field(label: str, *, required: bool = True) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=required,
        widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
        # A two-digit year typed into a date picker arrives as the year 26.
        validators=[MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2100, 1, 1))],
    )


def choice_field(label: str, options: type[StrEnum]) -> forms.TypedChoiceField:
    choices = [("", "Choose…"), *((option.value, option.capitalize()) for option in options)]
    return forms.TypedChoiceField(label=label, choices=choices, coerce=options)


class FigureField(forms.DecimalField):
    """Typed as text: a browser's number box drops a comma, and would send 450,50 as 45050."""

    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})
    default_error_messages = {"invalid": "Write it like 1240.50."}

    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_digits=14, **options)

    def to_python(self, value: Any) -> Any:
        """What can be read in two ways is taken only with a point, so "1,240" is refused."""
        figures = set(numerals.readings(tidy(str(value or ""))).values())
        return super().to_python(figures.pop() if len(figures) == 1 else value)


def exact_money(figure: Decimal, currency: str) -> Money:
    """1.240 may mean twelve hundred and forty, so it is not quietly taken as 1.24."""
    if -int(figure.as_tuple().exponent) > decimal_places(currency):
        raise forms.ValidationError(f"{currency} has {decimal_places(currency)} decimal places.")
    try:
        return Money.of(figure, currency)
    except ValueError as error:
        raise forms.ValidationError(f"{error}.") from None


class ValueForm(forms.Form):
    """A single field. Subclasses have several, and build the value from them."""

    use_required_attribute = False  # the same page removes a fact, with these left empty

    def __init__(self, kind: Kind[Any], *args: Any, current: Any = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.current = current
        if not self.fields:
            self.fields["value"] = _single_field(kind)
        if current is not None:
            self.initial.update(self.initial_from(current))

    def initial_from(self, value: Any) -> dict[str, Any]:
        return {"value": value}

    def value(self) -> Any:
        return self.cleaned_data["value"]


def _single_field(kind: Kind[Any]) -> forms.Field:
    label = kind.label.capitalize()
    if kind.holds is date:
        return date_field(label)
    if kind.holds is bool:
        choices = [("", "Choose…"), ("True", "Yes"), ("False", "No")]
        return forms.TypedChoiceField(label=label, choices=choices, coerce="True".__eq__)
    if issubclass(kind.holds, StrEnum):
        return choice_field(label, kind.holds)
    return forms.CharField(label=label, max_length=2000 if kind.repeats else NAME_LENGTH)


class MoneyForm(ValueForm):
    amount = FigureField(help_text="Like 1240.50")
    currency = forms.CharField(min_length=3, max_length=3, help_text="Like EUR")

    def clean_currency(self) -> str:
        currency: str = self.cleaned_data["currency"].upper()
        try:
            decimal_places(currency)
        except ValueError as error:
            raise forms.ValidationError(f"{error}.") from None
        return currency

    def clean(self) -> None:
        if self.errors:
            return
        try:
            self.money = exact_money(self.cleaned_data["amount"], self.cleaned_data["currency"])
        except forms.ValidationError as error:
            self.add_error("amount", error)

    def initial_from(self, value: Any) -> dict[str, Any]:
        return {"amount": value.amount, "currency": value.currency}

    def value(self) -> Any:
        return self.money


class CreditForm(MoneyForm):
    credited_on = date_field("Credited on (optional)", required=False)
    reference = forms.CharField(label="Advice reference (optional)", required=False, max_length=100)
    on_guests_word = forms.BooleanField(label="This is the guest's own word", required=False)
    converted = FigureField(required=False)
    rate = FigureField(
        required=False, help_text="Only a rate that someone stated for this payment."
    )

    def __init__(self, *args: Any, initial: dict[str, Any], **kwargs: Any) -> None:
        self.ours: str = initial["currency"]
        super().__init__(*args, initial=initial, **kwargs)
        if self.ours:
            self.fields["converted"].label = f"If in another currency: its worth in {self.ours}"
            self.fields["rate"].label = f"Or the rate: how much of it makes 1 {self.ours}"
        else:
            del self.fields["converted"], self.fields["rate"]

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            self.worth = self._converted()

    def _converted(self) -> Money | None:
        figure, rate = self.cleaned_data.get("converted"), self.cleaned_data.get("rate")
        if figure is None and rate is None:
            return None
        field = "converted" if rate is None else "rate"
        try:
            if self.money.currency == self.ours:
                raise forms.ValidationError(f"The credit is in {self.ours} already.")
            # An amount that the form came with gives way to a rate typed beside it.
            if rate is not None and figure is not None and "converted" in self.changed_data:
                raise forms.ValidationError("Give the amount or the rate, not both.")
            if rate:
                figure = convert(self.money, rate, RateWay.DIVIDE, self.ours).amount
            if not figure or rate == 0:
                raise forms.ValidationError("That would make the credit worth nothing.")
            return exact_money(figure, self.ours)
        except forms.ValidationError as error:
            raise forms.ValidationError({field: error.messages}) from None

    def clean_credited_on(self) -> date | None:
        day: date | None = self.cleaned_data["credited_on"]
        if day and day > timezone.localdate():
            raise forms.ValidationError("A payment that is only announced is not evidence.")
        return day

    def initial_from(self, value: Any) -> dict[str, Any]:
        converted = {"converted": value.converted and value.converted.amount}
        return asdict(value) | converted | super().initial_from(value.amount)

    def value(self) -> Credit:
        """Its trace number, and whether it is a reversal, stay as they were."""
        names = ("reference", "credited_on", "on_guests_word")
        details = {name: self.cleaned_data[name] for name in names} | {"converted": self.worth}
        return replace(self.current or Credit(self.money), amount=self.money, **details)


class PeriodForm(ValueForm):
    count = forms.IntegerField(label="Length", min_value=1, max_value=LONGEST_COUNT)
    unit = choice_field("Counted in", Unit)

    def initial_from(self, value: Any) -> dict[str, Any]:
        return asdict(value)

    def value(self) -> Period:
        return Period(**self.cleaned_data)


class DemandForm(ValueForm):
    approver = forms.CharField(
        label="Approved by (a person's name)", required=False, max_length=200
    )
    reason = forms.CharField(label="The demand's stated reason", required=False, max_length=2000)
    raised_on = date_field("Raised on (optional)", required=False)

    def initial_from(self, value: Any) -> dict[str, Any]:
        return asdict(value)

    def value(self) -> Demand:
        return replace(self.current or Demand(), **self.cleaned_data)


_FORMS: dict[type, type[ValueForm]] = {
    Money: MoneyForm,
    Credit: CreditForm,
    Period: PeriodForm,
    Demand: DemandForm,
}


def value_form(kind: Kind[Any], data: Any, *, current: Any, currency: str) -> ValueForm:
    form = _FORMS.get(kind.holds, ValueForm)
    return form(kind, data, current=current, prefix="fact", initial={"currency": currency})
