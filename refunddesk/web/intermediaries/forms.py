"""A profile's answers, an exception to them, and the two parties of a merger."""

from typing import Any

from django import forms

from cases.intermediaries.entries import ExceptionEntry
from cases.intermediaries.names import AnyParty
from cases.intermediaries.setting_up import PROFILE
from cases.models import Profile, Property
from refunddesk.web.common.forms import note_field

UNANSWERED = {"": "–"}


class PartyField(forms.ModelChoiceField[Any]):
    def label_from_instance(self, party: AnyParty) -> str:
        return f"{party} ({party.code})" if party.code else party.name


class ProfileForm(forms.Form):
    pricing = forms.ChoiceField(choices=UNANSWERED | Profile.PRICINGS, required=False)
    confirms_payments = forms.TypedChoiceField(
        choices=UNANSWERED | {"True": "Yes", "False": "No"},
        coerce="True".__eq__,
        empty_value=None,
        required=False,
    )
    files_come = forms.ChoiceField(
        choices=UNANSWERED | dict(Profile.Rhythm.choices), required=False
    )


class ExceptionForm(ProfileForm):
    """With no answers, it removes the property's exception."""

    property = PartyField(Property.objects.all(), empty_label="Choose…")

    field_order = ["property"]

    def entry(self) -> ExceptionEntry:
        place = self.cleaned_data["property"]
        answers = {name: self.cleaned_data[name] for name in PROFILE}
        return ExceptionEntry(property=place.code or place.name, **answers)


class PairForm(forms.Form):
    def __init__(self, model: type[AnyParty], data: Any) -> None:
        super().__init__(data)
        parties = model.objects.all()
        self.fields["loser"] = PartyField(parties, label="Merge", empty_label="Choose…")
        self.fields["winner"] = PartyField(
            parties, label="Into", empty_label="Choose…", help_text="This name is kept."
        )

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["loser"] == self.cleaned_data["winner"]:
            self.add_error("winner", "Choose two different ones.")


class MergeNoteForm(forms.Form):
    note = note_field("Note (optional)", required=False)
