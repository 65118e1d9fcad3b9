"""Properties, intermediaries and their agreements."""

from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.forms import ModelForm
from django.http import HttpRequest
from django.utils import timezone

from cases.admin.base import EditableAdmin
from cases.models import Agreement, Intermediary, Property
from cases.services.deciding import decide_soon


@admin.register(Property)
class PropertyAdmin(EditableAdmin):
    list_display = ["name", "code", "country"]
    search_fields = ["name", "code"]

    def save_model(
        self, request: HttpRequest, obj: Property, form: ModelForm[Any], change: bool
    ) -> None:
        super().save_model(request, obj, form, change)
        if "country" in form.changed_data:
            decide_soon(obj.case_set.all(), timezone.localdate())


@admin.register(Intermediary)
class IntermediaryAdmin(EditableAdmin):
    list_display = ["name", "code", "email"]
    search_fields = ["name", "code"]


@admin.register(Agreement)
class AgreementAdmin(EditableAdmin):
    list_display = ["reference", "intermediary", "cases"]
    list_filter = ["intermediary"]
    search_fields = ["reference", "intermediary__name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Agreement]:
        return Agreement.objects.annotate(case_count=Count("case"))

    @admin.display(ordering="case_count")
    def cases(self, agreement: Any) -> int:
        return int(agreement.case_count)
