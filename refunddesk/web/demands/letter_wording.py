"""The supervisor's page for the wording of letters."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from cases.access import require_oversight
from recovery.demands.letter_wording import save_wording
from recovery.demands.letters.wording import PLACEHOLDERS, shipped_wording, wording_for
from recovery.models import LetterKind
from refunddesk.web.common.http import DeskRequest
from refunddesk.web.demands.forms import WordingForm


def edit(request: DeskRequest, kind: str) -> HttpResponse:
    require_oversight(request.user, "see the wording of letters")
    if kind not in LetterKind.values:
        raise Http404
    in_use = wording_for(kind)
    shown = shipped_wording(kind) if "standard" in request.GET else in_use
    initial = {"letterhead": in_use.letterhead, "subject": shown.subject, "body": shown.body}
    form = WordingForm(request.POST or None, initial=initial)
    if form.is_valid():
        save_wording(kind=kind, actor=request.user, **form.cleaned_data)
        messages.success(request, "Saved. Letters approved from now on use this wording.")
        return redirect("demand-wording", kind)
    context = {
        "form": form,
        "kind": LetterKind(kind),
        "kinds": list(LetterKind),
        "in_use": in_use,
        "placeholders": {f"{{{name}}}": meaning for name, meaning in PLACEHOLDERS.items()},
    }
    return render(request, "demands/wording.html", context, status=400 if form.errors else 200)
