"""Sending case files in, and watching them being read."""

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from cases.files.limits import MAX_FILE_BYTES
from cases.models import UploadedFile
from cases.services.uploads import receive, visible_uploads
from refunddesk.web.forms.files import entries_in
from refunddesk.web.http import DeskRequest, page_of

RECENT = 8
_FAILED = Q(due_at=None) & ~Q(error="")


def new(request: DeskRequest) -> HttpResponse:
    if files := request.FILES.getlist("files"):
        return redirect(receive(entries=entries_in(files), sender=request.user))
    if request.method == "POST":
        messages.error(request, "Choose at least one file.")
    recent = visible_uploads(request.user).select_related("sender").order_by("-pk")[:RECENT]
    sizes = UploadedFile.objects.filter(upload__in=list(recent)).values("upload")
    counts = {
        row["upload"]: row
        for row in sizes.annotate(files=Count("pk"), failed=Count("pk", filter=_FAILED))
    }
    context = {
        "recent": [(upload, counts.get(upload.pk)) for upload in recent],
        "max_bytes": MAX_FILE_BYTES,
    }
    return render(request, "desk/upload_new.html", context)


def progress(request: DeskRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(visible_uploads(request.user), pk=pk)
    counts = upload.files.aggregate(
        total=Count("pk"),
        done=Count("pk", filter=Q(due_at=None)),
        failed=Count("pk", filter=_FAILED),
        **{f"{each}_count": Count("pk", filter=Q(result=each)) for each in UploadedFile.Result},
    )
    # What needs attention comes first: errors, then revisions.
    files = upload.files.select_related("case").order_by("-error", "result", "pk")
    template = "desk/parts/upload_progress.html" if request.htmx else "desk/upload.html"
    return render(
        request, template, {"upload": upload, "counts": counts, "page": page_of(files, request)}
    )
