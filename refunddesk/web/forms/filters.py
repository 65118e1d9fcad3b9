"""Searching and filtering the lists."""

import django_filters
from django import forms
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from cases.models import Assignment, Intermediary, Property
from cases.models.case import STATE_CHOICES
from cases.services.particulars import matching
from ladder.demands import DemandStatus

SEARCH_BOX = forms.SearchInput({"placeholder": "Reference or guest", "aria-label": "Search"})


def _select(label: str) -> forms.Select:
    return forms.Select({"aria-label": label})


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=200)


class QueueFilter(django_filters.FilterSet):  # type: ignore[misc]
    q = django_filters.CharFilter(method="search", max_length=200, widget=SEARCH_BOX)
    state = django_filters.ChoiceFilter(
        choices=STATE_CHOICES, empty_label="Any state", widget=_select("State")
    )
    property = django_filters.ModelChoiceFilter(
        "case__property",
        queryset=Property.objects.all(),
        empty_label="Any property",
        widget=_select("Property"),
    )
    intermediary = django_filters.ModelChoiceFilter(
        "case__intermediary",
        queryset=Intermediary.objects.all(),
        empty_label="Any intermediary",
        widget=_select("Intermediary"),
    )
    owner = django_filters.ChoiceFilter(
        method="owned_by",
        choices=[("me", "Mine"), ("nobody", "Not taken")],
        empty_label="Anyone's",
        widget=_select("Owner"),
    )
    mark = django_filters.ChoiceFilter(
        method="marked",
        choices=[
            ("urgent", "Urgent"),
            ("overdue", "Past its due date"),
            ("promise", "Date promised"),
            ("demand", "Demand raised"),
            ("silent", "Silent demand"),
            ("screen", "Screen disagrees"),
        ],
        empty_label="Any mark",
        widget=_select("Mark"),
    )

    def search(self, rows: QuerySet[Assignment], _: str, words: str) -> QuerySet[Assignment]:
        return rows.filter(matching(words, through="case__"))

    def owned_by(self, rows: QuerySet[Assignment], _: str, who: str) -> QuerySet[Assignment]:
        return rows.filter(owner=self.request.user if who == "me" else None)

    def marked(self, rows: QuerySet[Assignment], _: str, mark: str) -> QuerySet[Assignment]:
        conditions = {
            "urgent": Q(is_urgent=True),
            "overdue": Q(due_on__lt=timezone.localdate()),
            "promise": Q(case__has_promise=True),
            "demand": ~Q(case__demand_status=DemandStatus.NONE),
            "silent": Q(case__demand_status=DemandStatus.SILENT),
            "screen": ~Q(case__face_reading=F("state")),
        }
        return rows.filter(conditions[mark])
