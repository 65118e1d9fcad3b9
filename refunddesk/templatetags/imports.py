"""Template tags for what has been imported, and what has yet to be."""

from typing import Any

from django import template
from django.template import RequestContext

from cases.access import is_auditor, is_supervisor
from cases.imports.lines import in_words
from cases.imports.selectors import (
    statement_days,
    visible_imports,
    visible_lines,
    waiting_lines_like,
)
from cases.models import Case
from refunddesk.web.display import first_steps as checklist

register = template.Library()
register.filter(in_words)


@register.inclusion_tag("desk/imports/first_steps.html", takes_context=True)
def first_steps(context: RequestContext) -> dict[str, Any]:
    """Once there are cases, the desks have work to do, and only supervisors are reminded."""
    request, has_cases = context["request"], Case.objects.exists()
    wanted = is_supervisor(request.user) and checklist.HIDING_COOKIE not in request.COOKIES
    shown = wanted if has_cases else not is_auditor(request.user)
    steps = checklist.first_steps(request.user) if shown else []
    return {
        "steps": steps,
        "done": sum(step.is_done for step in steps),
        "next": next((step for step in steps if not step.is_done), None),
        "may_hide": has_cases,
    }


@register.simple_tag(takes_context=True)
def next_first_step(context: RequestContext) -> checklist.Step | None:
    step: checklist.Step | None = first_steps(context)["next"]
    return step


@register.inclusion_tag("desk/imports/case_lines.html", takes_context=True)
def imported_lines(context: RequestContext, case: Case) -> dict[str, Any]:
    user = context["request"].user
    lines = case.lines.filter(is_current=True).select_related("file", "settled_by")
    shown = list(lines.defer("file__outline", "file__summary").order_by("day", "pk"))
    files = visible_imports(user).filter(pk__in={line.file_id for line in shown})
    alike = waiting_lines_like([case]).get(case.pk, ())
    return {
        "lines": shown,
        "readable": set(files.values_list("pk", flat=True)),
        "covered_to": statement_days([case]).get(case.pk),
        "has_waiting": bool(alike),
        "waiting": visible_lines(user).filter(pk__in=alike).select_related("file")[:3],
    }
