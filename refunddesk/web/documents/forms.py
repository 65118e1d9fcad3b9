"""Adding a document to a case, and dealing with a guest's mail."""

from collections.abc import Sequence

from django import forms
from django.http import QueryDict
from django.utils import timezone

from cases.files.limits import MAX_TEXT_CHARACTERS
from cases.models import CaseDocument
from cases.reading.letters import Offer
from refunddesk.web.common.fact_forms import date_field
from refunddesk.web.common.file_fields import DocumentField
from refunddesk.web.common.forms import VersionedForm, note_field

Role = CaseDocument.Role

MAY_SUPPLY: dict[str, str] = {
    Role.EVIDENCE: "what the guest was credited",
    Role.SETTLEMENT: "what we remitted, and when",
    Role.AGREEMENT: "terms, for this case alone",
    Role.CORRESPONDENCE: "a promise, demand or flag",
}
NO_AMOUNT = "none"


class DocumentForm(VersionedForm):
    entry = DocumentField(label="File", help_text="PDF, Word, mail, web page, text, scan or photo.")
    role = forms.ChoiceField(
        label="What may it show?",
        choices={role: f"{Role(role).label}: {what}" for role, what in MAY_SUPPLY.items()},
        widget=forms.RadioSelect,
    )


class RemoveDocumentForm(VersionedForm):
    reason = note_field("Why is it taken off?", help_text="It goes into the case's history.")


class PastedMailForm(forms.Form):
    text = forms.CharField(
        label="The guest's words",
        max_length=MAX_TEXT_CHARACTERS,
        widget=forms.Textarea({"rows": 6}),
    )


class FileMailForm(VersionedForm):
    """No amount is chosen beforehand: the guest may be naming what they are still owed."""

    received = forms.ChoiceField(
        label="Does the guest say that they received one of these?",
        widget=forms.RadioSelect,
        error_messages={"required": "Choose an amount, or say that none was received."},
    )
    received_on = date_field("Received on (optional)", required=False)

    def __init__(self, offers: Sequence[Offer], data: QueryDict | None = None) -> None:
        super().__init__(data, label_suffix="")
        self.offers = {str(position): offer for position, offer in enumerate(offers)}
        received = self.fields["received"]
        assert isinstance(received, forms.ChoiceField)
        received.choices = [(key, key) for key in (*self.offers, NO_AMOUNT)]
        received.required = bool(offers)

    def clean_received(self) -> Offer | None:
        return self.offers.get(self.cleaned_data["received"])

    def clean(self) -> None:
        day = self.cleaned_data.get("received_on")
        if day and day > timezone.localdate():
            self.add_error("received_on", "That day has not come yet.")


class SetAsideForm(forms.Form):
    reason = note_field("Why does it belong to no case?")
