"""The forms on a line's page."""

from collections.abc import Sequence

from django import forms
from django.contrib.auth.models import User
from django.http import QueryDict

from cases.access import visible_properties
from cases.models import Case, Intermediary
from cases.models.base import NAME_LENGTH, REFERENCE_LENGTH
from cases.models.imports import Line
from ladder.money import Money
from refunddesk.web.common.fact_forms import FigureField, exact_money
from refunddesk.web.common.forms import note_field


class PickForm(forms.Form):
    case = forms.IntegerField()
    further = forms.BooleanField(required=False)
    alias = forms.BooleanField(required=False)


class WhyForm(forms.Form):
    reason = note_field("Reason")


class SplitForm(forms.Form):
    def __init__(self, line: Line, cases: Sequence[Case], data: QueryDict | None = None) -> None:
        super().__init__(data, prefix="share")
        self.line = line
        for case in cases:
            authorised = Money(case.authorised, case.currency) if case.authorised else "no amount"
            self.fields[str(case.pk)] = FigureField(
                label=f"{case}, {case.guest_name}".rstrip(", "),
                help_text=f"{authorised} authorised",
                required=False,
            )

    def clean(self) -> dict[str, dict[int, Money]]:
        figures = ((int(case), each) for case, each in self.cleaned_data.items() if each)
        return {"shares": {case: exact_money(each, self.line.currency) for case, each in figures}}


class AuthorisationForm(forms.Form):
    intermediary = forms.ModelChoiceField(Intermediary.objects.all())
    booking = forms.CharField(label="Booking reference", max_length=REFERENCE_LENGTH)
    guest = forms.CharField(max_length=NAME_LENGTH, required=False)
    authorised = FigureField(label="Amount authorised")
    reason = note_field("Who authorised it, and where that is recorded")

    def __init__(self, line: Line, user: User, data: QueryDict | None = None) -> None:
        initial = {
            "hotel": line.hotel_id,
            "intermediary": line.intermediary_id,
            "booking": next(iter(line.references), ""),
            "guest": line.guest_name,
            "authorised": line.amount and line.amount.amount,
        }
        super().__init__(data, initial=initial, auto_id="authorise-%s")
        self.currency = line.currency
        self.fields["hotel"] = forms.ModelChoiceField(visible_properties(user), label="Property")
        self.order_fields(["hotel"])

    def clean_authorised(self) -> Money:
        if not self.cleaned_data["authorised"]:
            raise forms.ValidationError("A refund is of more than nothing.")
        return exact_money(self.cleaned_data["authorised"], self.currency)
