"""Downloading a determination's receipt, and checking it."""

from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.text import slugify

from cases.access import in_scope
from cases.models import Determination
from recovery.receipts import verify_history, verify_today, write_receipt
from refunddesk.web.common.http import DeskRequest, download


def receipt(request: DeskRequest, pk: int) -> FileResponse:
    determination = _find(request, pk)
    name = f"receipt-{slugify(str(determination.case))}-{determination.as_of}.json"
    return download(name, write_receipt(determination).content)


def check(request: DeskRequest, pk: int) -> HttpResponse:
    determination = _find(request, pk)
    case, sealed = determination.case, write_receipt(determination).sha256
    history = verify_history(determination)
    kept = request.GET.get("sha256", "").strip().lower()
    if kept and kept != sealed:
        others = case.determinations.exclude(pk=pk).select_related("case", "policy")
        if same := next((each for each in others if write_receipt(each).sha256 == kept), None):
            determination, sealed, history = same, kept, verify_history(same)
        else:
            history.faults.append("The record does not match the hash that you kept.")
    context = {
        "case": case,
        "determination": determination,
        "sha256": sealed,
        "kept": kept,
        "claims": [history, verify_today(determination, timezone.localdate())],
        "determinations": case.determinations.select_related("policy").order_by("-pk"),
    }
    return render(request, "cases/claims.html" if request.htmx else "cases/receipt.html", context)


def _find(request: DeskRequest, pk: int) -> Determination:
    determinations = Determination.objects.filter(in_scope(request.user, "case__"))
    return get_object_or_404(determinations.select_related("case", "policy"), pk=pk)
