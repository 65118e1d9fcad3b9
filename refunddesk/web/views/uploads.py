"""Sending case files in, and watching them being read."""

from collections.abc import Iterable, Iterator

from django.contrib import messages
from django.core.files import File
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from cases.intake.archives import Entry, unpack
from cases.intake.limits import MAX_FILE_BYTES
from cases.models import Upload, UploadedFile
from cases.services.uploads import receive
from refunddesk.web.http import DeskRequest, page_of

RECENT = 8
_FAILED = Q(due_at=None) & ~Q(error="")


def new(request: DeskRequest) -> HttpResponse:
    if files := request.FILES.getlist("files"):
        return redirect(receive(entries=_entries(files), sender=request.user))
    if request.method == "POST":
        messages.error(request, "Choose at least one file.")
    recent = Upload.objects.select_related("sender").order_by("-pk")[:RECENT]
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
    upload = get_object_or_404(Upload, pk=pk)
    counts = upload.files.aggregate(
        total=Count("pk"),
        done=Count("pk", filter=Q(due_at=None)),
        failed=Count("pk", filter=_FAILED),
        **{result.value: Count("pk", filter=Q(result=result)) for result in UploadedFile.Result},
    )
    # What needs attention comes first: errors, then revisions.
    files = upload.files.select_related("case").order_by("-error", "result", "pk")
    template = "desk/parts/upload_progress.html" if request.htmx else "desk/upload.html"
    return render(
        request, template, {"upload": upload, "counts": counts, "page": page_of(files, request)}
    )


def _entries(files: Iterable[File[bytes]]) -> Iterator[Entry]:
    for file in files:
        yield from unpack(file.name or "", file.read(MAX_FILE_BYTES + 1))
