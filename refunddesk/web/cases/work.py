"""The buttons on the case page. Each form's fields are its service's arguments."""

from collections.abc import Callable
from functools import partial

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST

from cases import history
from cases.desk import corrections, tasks
from cases.models import Case
from refunddesk.web.cases.page import find_case, render_case
from refunddesk.web.common.attempts import CHECK_THE_FORM, Attempt
from refunddesk.web.common.forms import (
    ConfirmForm,
    FinishForm,
    HandOverForm,
    NoteForm,
    ReasonForm,
    VersionedForm,
)
from refunddesk.web.common.http import DeskRequest


def act(
    request: DeskRequest, case: Case, service: Callable[..., object], done: str, **sent: forms.Form
) -> HttpResponse:
    """Run a service with the one form in `sent`, which is named as the template knows it."""
    (form,) = sent.values()
    with Attempt(request) as attempt:
        result = service(case=case, actor=request.user, **attempt.cleaned(form, CHECK_THE_FORM))
        return attempt.done(done, case, result=result)
    return render_case(request, case.pk, attempt.status, **sent)


@require_POST
def take(request: DeskRequest, pk: int) -> HttpResponse:
    form = VersionedForm(request.POST)
    return act(request, find_case(request, pk), tasks.take, "The task is yours.", form=form)


@require_POST
def release(request: DeskRequest, pk: int) -> HttpResponse:
    form = VersionedForm(request.POST)
    return act(request, find_case(request, pk), tasks.release, "Task released.", form=form)


@require_POST
def hand_over(request: DeskRequest, pk: int) -> HttpResponse:
    case = find_case(request, pk)
    form = HandOverForm(case.tasks.latest(), request.POST, auto_id="hand-over-%s")
    return act(request, case, tasks.hand_over, "Task handed over.", hand_over_form=form)


@require_POST
def finish(request: DeskRequest, pk: int) -> HttpResponse:
    case = find_case(request, pk)
    task = case.tasks.latest()
    form = FinishForm(task, request.POST, auto_id="finish-%s")
    response = act(request, case, tasks.finish, f"Finished {case}.", finish_form=form)
    if response.status_code == 302 and "next" in request.POST:
        return redirect("queue-next", task.queue, task.pk)
    return response


@require_POST
def add_note(request: DeskRequest, pk: int) -> HttpResponse:
    form = NoteForm(request.POST, auto_id="note-%s")
    return act(request, find_case(request, pk), history.add_note, "Note added.", note_form=form)


@require_POST
def confirm(request: DeskRequest, pk: int) -> HttpResponse:
    form = ConfirmForm(request.POST, auto_id="confirm-%s")
    service = partial(corrections.confirm_reading, today=timezone.localdate())
    return act(request, find_case(request, pk), service, "Reading confirmed.", confirm_form=form)


@require_POST
def mark_instalments(request: DeskRequest, pk: int) -> HttpResponse:
    form = ReasonForm(request.POST, auto_id="instalments-%s")
    service = partial(corrections.mark_instalments, today=timezone.localdate())
    done = "The credits now add up."
    return act(request, find_case(request, pk), service, done, instalments_form=form)
