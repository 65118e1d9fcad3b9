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
from cases.desk.bulk import assign_many, finish_many, register_mark
from cases.files.spreadsheets import Row, major_units
from cases.formatting import person
from cases.models import Case, Queue, Revision, Task
from cases.models.policy import active_policy
from cases.models.task import TaskQuerySet
from recovery.accounts.balances import balances
from refunddesk.web.common.attempts import Attempt
from refunddesk.web.common.filters import QueueFilter
from refunddesk.web.common.http import DeskRequest, download_sheet, page_by_keys
from refunddesk.web.queues.forms import BulkForm

REVISIONS_SHOWN = 20
PURPOSES = {
    Queue.AGENCY_RECOVERY: "The guest is out of pocket. Claim before the deadline.",
    Queue.REFUND_CLERK: "Nothing to claim: paid as agreed, still in time, or a duplicate.",
    Queue.TREASURY: "Authorised, but no money has left the property.",
    Queue.GUEST_RELATIONS: "The guest received more than was owed.",
    Queue.REVIEW: "The file does not decide, or its reading needs a check before a desk acts.",
}
EXPORT_HEADER = [
    *("case", "guest", "booking", "property", "intermediary", "state", "face_reading"),
    *("currency", "authorised", "shortfall", "claimable", "claim_deadline", "due_on", "owner"),
    *("demand_status", "date_promised", "flags", "requires_human", "outcome", "due_to_property"),
    "open",
]


def queue(request: DeskRequest, queue: Queue) -> HttpResponse:
    mark = register_mark()  # taken first, so that it never covers a task that the page missed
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
        context["held"] = _tasks(request, Queue.REVIEW).open().filter(state__in=states).count()
    return render(request, "queues/queue.html", context)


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
    chosen = selection.tasks.count()
    with Attempt(request):
        if "finish" in request.POST:
            verb = "Finished"
            done = finish_many(
                selection=selection, actor=request.user, outcome=data["outcome"], note=data["note"]
            )
        else:
            verb = "Assigned"
            done = assign_many(selection=selection, actor=request.user, to=data["to"])
        messages.success(request, f"{verb} {done:,} task{pluralize(done)}.")
        if done < chosen:
            messages.warning(
                request,
                f"Left out {chosen - done:,}: urgent, in need of a check, someone else's, "
                "or changed since you opened the page.",
            )
    return back


def export(request: DeskRequest, queue: Queue, format: str) -> FileResponse:
    tasks = _export_tasks(_listing(request, queue).qs)
    return download_sheet(f"{queue}-{timezone.localdate()}", format, EXPORT_HEADER, tasks)


def next_task(request: DeskRequest, queue: Queue, after: int = 0) -> HttpResponse:
    """The first task that this person could work, counting on from `after` and round again."""
    require_desk(request.user, queue)
    tasks = _tasks(request, queue).open().filter(Q(owner=None) | Q(owner=request.user))
    tasks = tasks.exclude(pk=after).in_working_order()
    current = Task.objects.filter(pk=after).first()
    task = (current and tasks.after(current).first()) or tasks.first()
    if task is None:
        messages.info(request, "There is no other task for you in this queue.")
        return redirect("queue", queue)
    return redirect("case", task.case_id)


def _shows_finished(request: DeskRequest) -> bool:
    return request.GET.get("show") == "finished"


def _tasks(request: DeskRequest, queue: Queue) -> TaskQuerySet:
    return Task.objects.filter(in_scope(request.user, "case__"), queue=queue)


def _listing(request: DeskRequest, queue: Queue) -> QueueFilter:
    if not oversees(request.user):
        require_desk(request.user, queue)
    tasks = _tasks(request, queue).for_display()
    if _shows_finished(request):
        tasks = tasks.exclude(outcome="").order_by("-closed_at")
    else:
        tasks = tasks.open().in_working_order()
    return QueueFilter(request.GET, tasks, request=request)


def _export_tasks(tasks: QuerySet[Task]) -> Iterator[Row]:
    owed = balances(Case.objects.filter(pk__in=tasks.values("case")), timezone.localdate(), "pk")
    for task in tasks.iterator(chunk_size=2000):
        case = task.case
        amounts = (case.authorised, case.shortfall, case.claimable)
        yield [
            *(str(case), case.guest_name, case.booking_reference),
            *(str(case.property or ""), str(case.intermediary or "")),
            *(case.state, case.face_reading, case.currency),
            *(major_units(amount, case.currency) for amount in amounts),
            *(case.claim_deadline, task.due_on, person(task.owner), case.demand_status),
            *(case.has_promise, " ".join(case.flags), case.requires_human, task.outcome),
            major_units(case.due_to_property, case.currency),
            major_units(owed[case.currency, case.pk].open, case.currency),
        ]
