"""Acting on the ticked tasks of a queue, or on all that match its filter."""

from typing import Any

from django import forms
from django.db.models import QuerySet

from cases.desk.bulk import Selection
from cases.models import Queue, Task
from refunddesk.web.common.forms import LONGEST_NOTE, outcome_field, successor_field


class BulkForm(forms.Form):
    seen = forms.IntegerField(widget=forms.HiddenInput)
    everything = forms.BooleanField(required=False)
    note = forms.CharField(
        required=False,
        max_length=LONGEST_NOTE,
        widget=forms.TextInput({"placeholder": "Note (optional)", "aria-label": "Note"}),
    )

    def __init__(self, queue: Queue, listed: QuerySet[Task], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.queue, self.listed = queue, listed
        self.fields["tasks"] = forms.ModelMultipleChoiceField(Task.objects.all(), required=False)
        self.fields["to"] = successor_field(queue, "Assign to…")
        self.fields["outcome"] = outcome_field(queue, "Finish as…")
        for name in ("to", "outcome"):
            self.fields[name].required = False
            self.fields[name].widget.attrs["aria-label"] = self.fields[name].label

    def clean(self) -> None:
        if not (self.cleaned_data.get("everything") or self.cleaned_data.get("tasks")):
            raise forms.ValidationError("Tick the tasks first.")
        if "finish" in self.data and not self.cleaned_data.get("outcome"):
            raise forms.ValidationError("Choose an outcome.")
        if "finish" not in self.data and not self.cleaned_data.get("to"):
            raise forms.ValidationError("Choose who gets the tasks.")

    def selection(self) -> Selection:
        tasks = self.listed if self.cleaned_data["everything"] else self.cleaned_data["tasks"]
        return Selection(self.queue, tasks, self.cleaned_data["seen"])
