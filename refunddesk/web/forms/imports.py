"""The forms on an import's pages."""

from collections.abc import Iterator

from babel.numbers import is_currency
from django import forms
from django.http import QueryDict

from cases.imports.fields import FIELDS, FIELDS_OF
from cases.imports.mapping import Mapping
from cases.imports.models import Contents, Import
from cases.models.base import NAME_LENGTH, REFERENCE_LENGTH
from ladder.values import BookingModel
from refunddesk.web.forms.facts import date_field
from refunddesk.web.forms.work import note_field

LONGEST_LAG = 366

_FILTER = ("keep_column", "keep_values")
_DEFAULTS = {
    Contents.REGISTER: (
        "property_name",
        "intermediary_name",
        "currency",
        "booking_model",
        "period",
        "intake_lag",
        "remitted_in_full",
    ),
    Contents.REMITTANCES: ("intermediary_name", "property_name", "currency"),
    Contents.STATEMENT: (
        "intermediary_name",
        "covers_from",
        "covers_to",
        "property_name",
        "currency",
    ),
}


def _name_field(label: str, options: str) -> forms.CharField:
    widget = forms.TextInput({"list": options, "autocomplete": "off"})
    return forms.CharField(label=label, required=False, max_length=NAME_LENGTH, widget=widget)


class ContentsForm(forms.Form):
    contents = forms.TypedChoiceField(label="Read it as", choices=Contents, coerce=Contents)


class RereadForm(ContentsForm):
    def __init__(self, file: Import, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={"contents": file.contents, "sheet": file.sheet})
        if len(sheets := file.outline.get("sheets", ())) > 1:
            self.fields["sheet"] = forms.ChoiceField(choices=[(name, name) for name in sheets])


class UndoForm(forms.Form):
    reason = note_field("Reason", help_text="It goes into the history of every case concerned.")


class SetAsideForm(forms.Form):
    reason = note_field("Reason", help_text="Say why it is about none of our refunds.")


class UnmatchForm(forms.Form):
    reason = note_field("Reason", help_text="It goes into the case's history.")


class MappingForm(forms.Form):
    keep_column = forms.ChoiceField()
    keep_values = forms.CharField(
        label="is one of", required=False, max_length=1000, help_text="Separate them with commas."
    )
    property_name = _name_field("Property", "properties")
    intermediary_name = _name_field("Intermediary", "intermediaries")
    currency = forms.CharField(required=False, max_length=3, help_text="A code, such as EUR.")
    booking_model = forms.TypedChoiceField(
        required=False,
        choices=[("", "Unknown"), *((each.value, each.capitalize()) for each in BookingModel)],
        coerce=BookingModel,
        empty_value=None,
    )
    period = forms.CharField(required=False, max_length=REFERENCE_LENGTH)
    intake_lag = forms.IntegerField(
        label="Days from remittance to the register",
        required=False,
        min_value=0,
        max_value=LONGEST_LAG,
        help_text="RD-1 needs this, or an intake date, to say what can be claimed in time.",
    )
    remitted_in_full = forms.BooleanField(
        label="A remitted row with no amount remitted was sent in full", required=False
    )
    covers_from = date_field("First day covered", required=False)
    covers_to = date_field("Last day covered", required=False)
    forget = forms.BooleanField(label="Ask again about unclear values", required=False)

    def __init__(self, file: Import, data: QueryDict | None = None) -> None:
        self.previewed, contents = Mapping(**file.mapping), Contents(file.contents)
        self.outline = file.outline["columns"]
        self.defaults = _DEFAULTS[contents]
        # A comma is no part of how a value is compared, so one inside a value can go.
        values = ", ".join(value.replace(",", " ") for value in self.previewed.keep_values)
        super().__init__(data, initial=self.previewed.model_dump() | {"keep_values": values})
        self.fields = {name: self.fields[name] for name in (*self.defaults, *_FILTER, "forget")}
        if contents != Contents.REGISTER:
            self.fields["property_name"].help_text = "Only if the file is about one alone."
        names = [(column["name"], column["name"]) for column in self.outline]
        self.fields["keep_column"] = forms.ChoiceField(
            label="Only rows where", required=False, choices=[("", "No filter"), *names]
        )
        meanings = [("", "Not used"), *((name, FIELDS[name].label) for name in FIELDS_OF[contents])]
        chosen = {column: field for field, column in self.previewed.columns.items()}
        for position, column in enumerate(self.outline):
            self.fields[f"column_{position}"] = forms.ChoiceField(
                label=column["name"],
                choices=meanings,
                required=False,
                initial=chosen.get(column["name"], ""),
            )

    def columns(self) -> Iterator[tuple[forms.BoundField, list[str]]]:
        for position, column in enumerate(self.outline):
            yield self[f"column_{position}"], column["samples"]

    def default_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.defaults]

    def filter_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in _FILTER]

    def clean_currency(self) -> str:
        code: str = self.cleaned_data["currency"].upper()
        if code and not is_currency(code):
            raise forms.ValidationError("Use a currency's three-letter code, such as EUR.")
        return code

    def clean_keep_values(self) -> list[str]:
        values = list(filter(None, map(str.strip, self.cleaned_data["keep_values"].split(","))))
        if not self.cleaned_data.get("keep_column"):
            return []
        if not values:
            raise forms.ValidationError("Say which values mark a refund.")
        return values

    def clean(self) -> None:
        self.chosen: dict[str, str] = {}
        for field, _ in self.columns():
            if (meaning := self.cleaned_data.get(field.name)) in self.chosen:
                self.add_error(field.name, f"“{self.chosen[meaning]}” already has this meaning.")
            elif meaning:
                self.chosen[meaning] = str(field.label)

    def mapping(self) -> Mapping:
        given = {name: self.cleaned_data[name] for name in (*self.defaults, *_FILTER)}
        answers = {} if self.cleaned_data["forget"] else self.previewed.answers
        return Mapping(columns=self.chosen, answers=answers, **given)
