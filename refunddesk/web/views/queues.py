"""The four desk queues and the review list."""

from collections.abc import Iterator

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from cases.access import in_scope, may_work, oversees, require_desk
from cases.errors import Refused
from cases.formatting import person
from cases.models import Assignment, Queue, Revision
from cases.models.assignment import AssignmentQuerySet
from cases.services.bulk import assign_many, finish_many, register_mark
from cases.services.policies import active_policy
from cases.spreadsheets import Row, major_units
from refunddesk.web.forms.bulk import BulkForm
from refunddesk.web.forms.filters import QueueFilter
from refunddesk.web.http import DeskRequest, download_sheet, page_by_keys

REVISIONS_SHOWN = 20
PURPOSES = {
    Queue.AGENCY_RECOVERY: "The guest is out of pocket. Claim before the deadline.",
    Queue.REFUND_CLERK: "Nothing to claim: settled as agreed, still in time, or a duplicate.",
    Queue.TREASURY: "Authorised, but no money has left the property.",
    Queue.GUEST_RELATIONS: "The guest received more than was owed.",
    Queue.REVIEW: "The file does not decide, or its reading needs a check before a desk acts.",
}
EXPORT_HEADER = [
    *("case", "guest", "booking", "property", "intermediary", "state", "face_reading"),
    *("currency", "authorised", "shortfall", "claimable", "claim_deadline", "due_on", "owner"),
    *("demand_status", "date_promised", "flags", "requires_human", "outcome", "due_to_property"),
]


def queue(request: DeskRequest, queue: Queue) -> HttpResponse:
    mark = register_mark()  # taken first, so that it never covers a row that the page missed
    listing = _listing(request, queue)
    working = may_work(request.user, queue) and not _shows_finished(request)
    context = {
        "queue": queue,
        "purpose": PURPOSES[queue],
        "finished": _shows_finished(request),
        "filter": listing.form,
        "page": page_by_keys(listing.qs, request),
        "bulk": working and BulkForm(queue, listing.qs, initial={"seen": mark}),
    }
    if queue == Queue.REVIEW:
        waiting = Revision.objects.filter(
            in_scope(request.user, "case__"), status=Revision.Status.WAITING
        )
        context["revisions"] = waiting.select_related("case").order_by("pk")[:REVISIONS_SHOWN]
        context["revision_count"] = waiting.count()
    else:
        routes = active_policy().policy.routes
        states = [state for state, route in routes.items() if route.desk == queue.value]
        context["held"] = _rows(request, Queue.REVIEW).open().filter(state__in=states).count()
    return render(request, "desk/queue.html", context)


@require_POST
def bulk(request: DeskRequest, queue: Queue) -> HttpResponse:
    form = BulkForm(queue, _listing(request, queue).qs, request.POST)
    back = redirect(f"{reverse('queue', args=[queue])}?{request.GET.urlencode()}")
    if not form.is_valid():
        messages.error(
            request, " ".join(map(str, form.non_field_errors())) or "Reload and try again."
        )
        return back
    selection, data = form.selection(), form.cleaned_data
    chosen = selection.rows.count()
    try:
        if "finish" in request.POST:
            verb = "Finished"
            done = finish_many(
                selection=selection, actor=request.user, outcome=data["outcome"], note=data["note"]
            )
        else:
            verb = "Assigned"
            done = assign_many(selection=selection, actor=request.user, to=data["to"])
    except Refused as refusal:
        messages.error(request, str(refusal))
        return back
    messages.success(request, f"{verb} {done:,} row{pluralize(done)}.")
    if done < chosen:
        messages.warning(
            request,
            f"Left out {chosen - done:,}: urgent, in need of a check, someone else's, "
            "or changed since you opened the page.",
        )
    return back


def export(request: DeskRequest, queue: Queue, format: str) -> FileResponse:
    rows = _export_rows(_listing(request, queue).qs)
    return download_sheet(f"{queue}-{timezone.localdate()}", format, EXPORT_HEADER, rows)


def next_row(request: DeskRequest, queue: Queue, after: int = 0) -> HttpResponse:
    """The first row that this person could work, counting on from `after` and round again."""
    require_desk(request.user, queue)
    rows = _rows(request, queue).open().filter(Q(owner=None) | Q(owner=request.user))
    rows = rows.exclude(pk=after).in_working_order()
    current = Assignment.objects.filter(pk=after).first()
    row = (current and rows.after(current).first()) or rows.first()
    if row is None:
        messages.info(request, "There is no other row for you in this queue.")
        return redirect("queue", queue)
    return redirect("case", row.case_id)


def _shows_finished(request: DeskRequest) -> bool:
    return request.GET.get("show") == "finished"


def _rows(request: DeskRequest, queue: Queue) -> AssignmentQuerySet:
    return Assignment.objects.filter(in_scope(request.user, "case__"), queue=queue)


def _listing(request: DeskRequest, queue: Queue) -> QueueFilter:
    if not oversees(request.user):
        require_desk(request.user, queue)
    rows = _rows(request, queue).for_display()
    if _shows_finished(request):
        rows = rows.exclude(outcome="").order_by("-closed_at")
    else:
        rows = rows.open().in_working_order()
    return QueueFilter(request.GET, rows, request=request)


def _export_rows(rows: QuerySet[Assignment]) -> Iterator[Row]:
    for row in rows.iterator(chunk_size=2000):
        case = row.case
        amounts = (case.authorised, case.shortfall, case.claimable)
        yield [
            *(str(case), case.guest_name, case.booking_reference),
            *(str(case.property or ""), str(case.intermediary or "")),
            *(case.state, case.face_reading, case.currency),
            *(major_units(amount, case.currency) for amount in amounts),
            *(case.claim_deadline, row.due_on, person(row.owner), case.demand_status),
            *(case.has_promise, " ".join(case.flags), case.requires_human, row.outcome),
            major_units(case.due_to_property, case.currency),
        ]
