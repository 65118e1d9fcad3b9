"""The rows of every queue."""

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from cases.admin.base import ReadOnlyAdmin, actor
from cases.errors import Refused
from cases.models import Assignment
from cases.services import desk
from cases.services.particulars import matching


class StandingFilter(admin.SimpleListFilter):
    title = parameter_name = "standing"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [("open", "Open"), ("closed", "Closed")]

    def queryset(self, request: HttpRequest, rows: QuerySet[Assignment]) -> QuerySet[Assignment]:
        return rows.filter(closed_at__isnull=self.value() == "open") if self.value() else rows


@admin.register(Assignment)
class AssignmentAdmin(ReadOnlyAdmin):
    list_display = ["case", "queue", "state", "owner", "due_on", "closed_at", "outcome"]
    list_filter = ["queue", StandingFilter, "is_urgent", "owner", "outcome"]
    list_select_related = ["case", "owner"]
    search_fields = ["case__search_text"]
    fields = [
        "case",
        "queue",
        "state",
        "owner",
        "opened_at",
        "first_touched_at",
        "due_on",
        "closed_at",
        "finished_by",
        "outcome",
    ]
    actions = ["release"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Assignment], search_term: str
    ) -> tuple[QuerySet[Assignment], bool]:
        return queryset.filter(matching(search_term, through="case__")), False

    def view_on_site(self, row: Assignment) -> str:
        return row.case.get_absolute_url()

    @admin.action(description="Release these rows from their owners")
    def release(self, request: HttpRequest, rows: QuerySet[Assignment]) -> None:
        released = 0
        for row in rows.filter(closed_at=None, owner__isnull=False):
            try:
                desk.release(case=row.case, actor=actor(request), version=row.case.version)
                released += 1
            except Refused as refusal:
                messages.warning(request, f"{row.case}: {refusal}")
        messages.success(request, f"Released {released}.")
