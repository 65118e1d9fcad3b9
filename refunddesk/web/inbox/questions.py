"""The questions that a file raises, as forms."""

from collections.abc import Iterator

from django import forms
from django.http import QueryDict

from cases.imports.sheets.mapping import Mapping
from cases.imports.sheets.whose import OPEN_TOPICS
from cases.inbox.receiving import Document, Hints
from cases.models import UploadedFile
from cases.models.base import NAME_LENGTH
from cases.models.imports import Import, Stage

MOST_BUTTONS = 8


class QuestionsForm(forms.Form):
    """Any may be left for later. Fields are named by topic, so a stale page answers nothing new."""

    def __init__(self, file: Import, data: QueryDict | None = None) -> None:
        super().__init__(data, prefix=f"file{file.pk}")
        self.file = file
        for question in file.questions:
            topic = question["topic"]
            choices = [(each["value"], each["label"]) for each in question["choices"]]
            if topic == "property_name":
                choices += [(name, name) for name in _properties_beside(file)]
            is_long = len(choices) > MOST_BUTTONS
            self.fields[topic] = forms.ChoiceField(
                label=question["text"],
                choices=[("", "Choose…"), *choices] if is_long else choices,
                widget=forms.Select if is_long else forms.RadioSelect,
                required=False,
                help_text=question["column"] and f"In the column “{question['column']}”.",
            )
            if topic in OPEN_TOPICS:
                typed = "Its code, such as EUR" if topic == "currency" else "Its name"
                self.fields[f"{topic}-other"] = forms.CharField(
                    label="Another" if choices else typed, required=False, max_length=NAME_LENGTH
                )

    def questions(self) -> Iterator[tuple[forms.BoundField, forms.BoundField | None]]:
        for topic in (question["topic"] for question in self.file.questions):
            yield self[topic], self[f"{topic}-other"] if topic in OPEN_TOPICS else None

    def answers(self) -> dict[str, str]:
        given = self.cleaned_data
        topics = (question["topic"] for question in self.file.questions)
        return {t: answer for t in topics if (answer := given.get(f"{t}-other") or given.get(t))}


def _properties_beside(file: Import) -> list[str]:
    """Those that other files of the drop will add, so that nobody has to type one alike."""
    beside = Import.objects.filter(upload=file.upload_id, stage=Stage.PREVIEW)
    listed = beside.values_list("summary__new_properties", flat=True)
    return sorted({name for names in listed for name in names or ()})


class SortForm(forms.Form):
    kind = forms.ChoiceField(
        label="It is",
        choices=[
            (Document.AGREEMENT, "An agreement with"),
            (Document.MAIL, "A guest's message"),
            (Document.CASE, "A case file"),
        ],
    )
    intermediary = forms.CharField(
        required=False,
        max_length=NAME_LENGTH,
        widget=forms.TextInput({"list": "intermediaries", "placeholder": "Intermediary"}),
    )

    def __init__(self, file: UploadedFile, data: QueryDict | None = None) -> None:
        super().__init__(data, auto_id=f"file{file.pk}-%s")

    def hints(self) -> Hints:
        mapping = Mapping(intermediary_name=self.cleaned_data["intermediary"])
        return Hints(kind=Document(self.cleaned_data["kind"]), mapping=mapping)
