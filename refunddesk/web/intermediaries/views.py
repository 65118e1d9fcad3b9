from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.utils import timezone

from cases.access import is_supervisor, require_supervisor
from cases.errors import Refused
from cases.intermediaries import merging
from cases.intermediaries.entries import IntermediaryEntry
from cases.intermediaries.names import AnyParty
from cases.intermediaries.setting_up import Edit, save_intermediaries
from cases.models import Intermediary
from ladder.names import fold
from refunddesk.web.common.http import DeskRequest, ids_among
from refunddesk.web.common.refusals import explain
from refunddesk.web.intermediaries.forms import ExceptionForm, MergeNoteForm, PairForm
from refunddesk.web.intermediaries.grid import BLANK_ROWS, BLANK_ROWS_AT_FIRST, PAGE_SIZE, Grid

_WHERE_TO_GO = {"intermediary": "intermediaries", "property": "admin:cases_property_changelist"}


def grid(request: DeskRequest) -> HttpResponse:
    words = fold(request.GET.get("q", "")).split()
    found = [each for each in Intermediary.objects.order_by("name", "pk") if _has(each, words)]
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    if request.method != "POST":
        blanks = BLANK_ROWS if found or words else BLANK_ROWS_AT_FIRST
        rows = Grid(request.user, list(page), blanks if is_supervisor(request.user) else 0)
        return _render(request, rows, page)
    require_supervisor(request.user, "change an intermediary's profile or terms")
    rows = _posted_grid(request)
    if not rows.is_valid():
        messages.error(request, "Nothing was saved. Check the marked answers.")
        return _render(request, rows, page, 400)
    try:
        _save(request, rows.edits())
    except Refused as refusal:
        status = explain(request, Refused(f"Nothing was saved. {refusal}"))
        return _render(request, rows, page, status)
    return redirect(request.get_full_path())


def _render(request: DeskRequest, rows: Grid, page: Page[Any], status: int = 200) -> HttpResponse:
    context = {"grid": rows, "page": page, "supervising": is_supervisor(request.user)}
    return render(request, "intermediaries/grid.html", context, status=status)


def _has(intermediary: Intermediary, words: list[str]) -> bool:
    names = fold(" ".join((*intermediary.spellings, intermediary.code)))
    return all(word in names for word in words)


def _posted_grid(request: DeskRequest) -> Grid:
    """The rows that were on the page, whatever has been added since."""
    shown = ids_among(request.POST.getlist("row"))[:PAGE_SIZE]
    intermediaries = list(Intermediary.objects.filter(pk__in=shown).order_by("name", "pk"))
    if len(intermediaries) < len(shown):
        messages.warning(request, "An intermediary on that page has been merged into another.")
    blanks = min(len(request.POST.getlist("blank")), BLANK_ROWS_AT_FIRST)
    return Grid(request.user, intermediaries, blanks, request.POST)


def _save(request: DeskRequest, edits: list[Edit]) -> None:
    changes = save_intermediaries(edits=edits, actor=request.user, today=timezone.localdate())
    if changes:
        messages.success(request, f"Saved: {'; '.join(str(each.party) for each in changes)}")
    else:
        messages.info(request, "Nothing had changed.")


def exceptions(request: DeskRequest, pk: int) -> HttpResponse:
    require_supervisor(request.user, "change an intermediary's profile")
    intermediary = get_object_or_404(Intermediary, pk=pk)
    form = ExceptionForm(request.POST if request.method == "POST" else None)
    status = 400 if form.is_bound else 200
    if form.is_valid():
        entry = IntermediaryEntry(name=intermediary.name, exception=[form.entry()])
        try:
            _save(request, [Edit(intermediary, entry)])
        except Refused as refusal:
            status = explain(request, refusal)
        else:
            return redirect(request.path)
    profiles = intermediary.profiles.select_related("property").order_by("property__name")
    context = {
        "intermediary": intermediary,
        "usual": profiles.filter(property=None).first(),
        "exceptions": profiles.exclude(property=None),
        "form": form,
    }
    return render(request, "intermediaries/exceptions.html", context, status=status)


def merge(request: DeskRequest, model: type[AnyParty]) -> HttpResponse:
    """The address names the two, so the page shows what a post to it would do."""
    require_supervisor(request.user, f"merge two {model._meta.verbose_name_plural}")
    pair = PairForm(model, request.GET or None)
    why = MergeNoteForm(request.POST if request.method == "POST" else None)
    back, status = _WHERE_TO_GO[str(model._meta.model_name)], 400 if why.is_bound else 200
    if pair.is_valid() and why.is_valid():
        details = pair.cleaned_data | why.cleaned_data
        try:
            moved = merging.merge(actor=request.user, today=timezone.localdate(), **details)
        except Refused as refusal:
            status = explain(request, refusal)
        else:
            messages.success(
                request,
                f"Merged {details['loser']} into {details['winner']}, "
                f"with {moved:,} case{pluralize(moved)}.",
            )
            return redirect(back)
    context = {
        "kinds": model._meta.verbose_name_plural,
        "back": back,
        "pair": pair,
        "why": why,
        **(_effect(**pair.cleaned_data) if pair.is_valid() else {}),
    }
    return render(request, "intermediaries/merge.html", context, status=status)


def _effect(winner: AnyParty, loser: AnyParty) -> dict[str, Any]:
    effect = {"winner": winner, "loser": loser, "moving": loser.case_set.count()}
    if not (isinstance(winner, Intermediary) and isinstance(loser, Intermediary)):
        return effect
    return effect | {
        "retired": merging.giving_way(winner, loser),
        "agreements": merging.agreements_after(winner, loser),
    }
