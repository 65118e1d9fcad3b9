"""Sending a spreadsheet in, checking how it is read, and importing or undoing it."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from cases.access import is_auditor, property_ids, queues_of
from cases.errors import NotAllowed, Refused
from cases.files.entries import checked_entry
from cases.files.limits import MAX_FILE_BYTES, MAX_ROWS
from cases.files.tables import TABLE_EXTENSIONS
from cases.imports import services
from cases.imports.downloads import refused_rows
from cases.imports.fields import template_header
from cases.imports.mapping import Mapping
from cases.imports.models import Contents, Import, Stage
from cases.imports.selectors import visible_imports, visible_lines
from cases.imports.tally import Effect, Tally
from cases.models import AgreementVersion, Assignment, Case, Intermediary, Property, Queue
from ladder.states import State
from refunddesk.accounts import is_demo_database
from refunddesk.demo_files import files_to_try
from refunddesk.web.display.first_steps import HIDING_COOKIE
from refunddesk.web.forms.imports import ContentsForm, MappingForm, RereadForm, UndoForm
from refunddesk.web.http import DeskRequest, download, download_sheet, page_of

PURPOSES = {
    Contents.REGISTER: "Your own export, one refund to a row.",
    Contents.REMITTANCES: "A settlement run, or an OTA's payout report.",
    Contents.STATEMENT: "An intermediary's list of guests credited, or its answer to our request.",
}


def imports(request: DeskRequest) -> HttpResponse:
    form = ContentsForm(request.POST or request.GET)
    contents = form.cleaned_data["contents"] if form.is_valid() else Contents.REGISTER
    if sent := request.FILES.get("file"):
        entry = checked_entry(sent.name or "", sent.read(MAX_FILE_BYTES + 1))
        try:
            file = services.receive(entry=entry, contents=contents, sender=request.user)
        except Refused as refusal:
            messages.error(request, str(refusal))
        else:
            services.set_going(file, timezone.localdate())
            return redirect(file)
    elif request.method == "POST":
        messages.error(request, "Choose a file.")
    files = visible_imports(request.user).select_related("sender", "intermediary").defer("outline")
    context = {
        "page": page_of(files.order_by("-pk"), request),
        "purposes": PURPOSES.items(),
        "chosen": contents,
        "may_import": not is_auditor(request.user),
        "waiting": visible_lines(request.user).waiting().count(),
        "to_try": is_demo_database() and files_to_try(timezone.localdate()),
        "extensions": TABLE_EXTENSIONS,
        "max_bytes": MAX_FILE_BYTES,
        "max_rows": MAX_ROWS,
    }
    return render(request, "desk/imports/list.html", context)


def detail(request: DeskRequest, pk: int) -> HttpResponse:
    file = _find(request, pk)
    if not request.htmx:
        return _render(request, file)
    if file.is_pending:
        return render(request, "desk/imports/progress.html", {"file": file})
    return HttpResponseClientRefresh()


@require_POST
def reread(request: DeskRequest, pk: int) -> HttpResponse:
    file = _find(request, pk)
    form = RereadForm(file, request.POST)
    if not form.is_valid():
        return _render(request, file, 400, reread_form=form)
    return _act(request, file, services.reread, **{"sheet": ""} | form.cleaned_data)


@require_POST
def answer(request: DeskRequest, pk: int) -> HttpResponse:
    given = {name: request.POST.get(name, "") for name in ("topic", "value")}
    return _act(request, _find(request, pk), services.answer, **given)


@require_POST
def confirm(request: DeskRequest, pk: int) -> HttpResponse:
    """Import only what was previewed: a form that has been edited is previewed first."""
    file = _find(request, pk)
    if file.is_reply or not file.mapping:
        return _act(request, file, services.apply)
    form = MappingForm(file, request.POST)
    if not form.is_valid():
        messages.error(request, "Nothing was changed. Correct what is marked below.")
        return _render(request, file, 400, form=form)
    if "apply" in request.POST:
        if form.mapping() == form.previewed:
            return _act(request, file, services.apply)
        messages.info(request, "You changed how the file is read, so check the new preview first.")
    return _act(request, file, services.remap, mapping=form.mapping())


@require_POST
def undo(request: DeskRequest, pk: int) -> HttpResponse:
    file, form = _find(request, pk), UndoForm(request.POST)
    if form.is_valid():
        return _act(request, file, services.undo, {"undo_form": form}, **form.cleaned_data)
    return _render(request, file, 400, undo_form=form)


@require_POST
def carry_on(request: DeskRequest, pk: int) -> HttpResponse:
    return _act(request, _find(request, pk), services.carry_on)


@require_POST
def discard(request: DeskRequest, pk: int) -> HttpResponse:
    file = _find(request, pk)
    try:
        services.discard(file=file, actor=request.user)
    except Refused as refusal:
        return _refused(request, file, refusal)
    messages.success(request, f"Discarded {file}. Nothing was imported.")
    return redirect("imports")


def original(request: DeskRequest, pk: int) -> FileResponse:
    file = _find(request, pk)
    return download(file.name, bytes(file.original.content))


def refused(request: DeskRequest, pk: int) -> FileResponse:
    file = _find(request, pk)
    if not file.refusals.exists():
        raise Http404
    return download_sheet("refused-rows", "xlsx", *refused_rows(file))


def template(request: DeskRequest, contents: str, format: str) -> FileResponse:
    if contents not in Contents.values:
        raise Http404
    return download_sheet(f"{contents}-template", format, template_header(Contents(contents)), [])


def sample(request: DeskRequest, name: str) -> FileResponse:
    for each in files_to_try(timezone.localdate()) if is_demo_database() else ():
        if each.name == name:
            return download(name, each.write())
    raise Http404


@require_POST
def hide_first_steps(request: DeskRequest) -> HttpResponse:
    response = redirect("home")
    response.set_cookie(
        HIDING_COOKIE, "1", max_age=timedelta(days=365), secure=request.is_secure(), httponly=True
    )
    return response


def _find(request: DeskRequest, pk: int) -> Import:
    people = ("sender", "applied_by", "undone_by")
    return get_object_or_404(visible_imports(request.user).select_related(*people), pk=pk)


def _act(
    request: DeskRequest,
    file: Import,
    service: Callable[..., None],
    sent: dict[str, forms.Form] | None = None,
    /,
    **arguments: Any,
) -> HttpResponse:
    try:
        service(file=file, actor=request.user, **arguments)
    except Refused as refusal:
        return _refused(request, file, refusal, **sent or {})
    services.set_going(file, timezone.localdate())
    return redirect(file)


def _refused(
    request: DeskRequest, file: Import, refusal: Refused, **sent: forms.Form
) -> HttpResponse:
    if isinstance(refusal, NotAllowed):
        raise refusal
    messages.error(request, str(refusal))
    return _render(request, file, 409, **sent)


def _render(
    request: DeskRequest, file: Import, status: int = 200, **sent: forms.Form
) -> HttpResponse:
    tally = Tally(**file.summary)
    context: dict[str, Any] = {
        "file": file,
        "tally": file.summary and tally,
        "effects": [
            (effect, tally.counts[effect], tally.examples.get(effect))
            for effect in Effect
            if effect is not Effect.WAITING or file.contents != Contents.REGISTER
        ],
        "totals": sorted(tally.totals.items()),
        "page": page_of(file.refusals.order_by("row", "pk"), request),
        "mapping": Mapping(**file.mapping),
        "may_change": services.may_change(request.user, file),
    }
    if not file.is_pending:
        context |= _result(request, file) if file.applied_at else _preview(request, file)
    return render(request, "desk/imports/page.html", context | sent, status=status)


def _preview(request: DeskRequest, file: Import) -> dict[str, Any]:
    if file.is_reply or not file.mapping:
        return {"reread_form": not file.is_reply and file.outline and RereadForm(file)}
    limited_to = property_ids(request.user)
    return {
        "form": MappingForm(file),
        "reread_form": RereadForm(file),
        "properties": Property.objects.filter(Q(pk__in=limited_to) if limited_to else Q()),
        "intermediaries": Intermediary.objects.all(),
    }


def _result(request: DeskRequest, file: Import) -> dict[str, Any]:
    if file.stage == Stage.UNDONE:
        return {}
    rows = Assignment.objects.open().filter(case__in=file.lines.values("case"))
    counts = dict(rows.values_list("queue").annotate(Count("pk")))
    own = queues_of(request.user)
    open_questions = Case.objects.filter(pk__in=file.lines.values("case"), state=State.UNDETERMINED)
    with_terms = AgreementVersion.objects.standing().values("agreement__intermediary")
    return {
        "queues": [(queue, counts[queue], queue in own) for queue in Queue if queue in counts],
        "waiting": file.lines.filter(is_current=True, case=None, is_set_aside=False).count(),
        "undo_form": UndoForm(),
        **open_questions.aggregate(
            unremitted=Count("pk", filter=Q(remitted_on=None)),
            without_terms=Count("pk", filter=~Q(intermediary__in=with_terms)),
        ),
    }
