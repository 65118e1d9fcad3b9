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


class PartyAdmin(EditableAdmin):
    search_fields = ["name", "code"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """Its cases find it by its code or its name, so changing one would split it in two."""
        if not (obj and obj.case_set.exists()):
            return []
        is_named = obj.name != obj.code
        return [name for name, known in (("name", is_named), ("code", obj.code)) if known]


@admin.register(Property)
class PropertyAdmin(PartyAdmin):
    list_display = ["name", "code", "country"]
    fields = ["name", "code", "country"]

    def save_model(
        self, request: HttpRequest, obj: Property, form: ModelForm[Any], change: bool
    ) -> None:
        super().save_model(request, obj, form, change)
        if "country" in form.changed_data:
            decide_soon(obj.case_set.all(), timezone.localdate())


@admin.register(Intermediary)
class IntermediaryAdmin(PartyAdmin):
    list_display = ["name", "code", "email"]


@admin.register(Agreement)
class AgreementAdmin(EditableAdmin):
    list_display = ["reference", "intermediary", "cases"]
    list_filter = ["intermediary"]
    search_fields = ["reference", "intermediary__name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Agreement]:
        return Agreement.objects.annotate(case_count=Count("case"))

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """Terms never pass to another intermediary, and cases find theirs by its reference."""
        if obj is None:
            return []
        return ["intermediary", "reference"] if obj.case_count else ["intermediary"]

    @admin.display(ordering="case_count")
    def cases(self, agreement: Any) -> int:
        return int(agreement.case_count)
