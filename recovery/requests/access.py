"""Who may ask an intermediary, and which requests they may see."""

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet

from cases.access import in_scope, may_work, oversees, sees_every_property
from cases.errors import NotAllowed
from cases.models import Queue
from recovery.requests.models import Question, Request

_NOT_YOUR_DESK = "Agency recovery and the review list deal with intermediaries."


def may_ask(user: User) -> bool:
    return may_work(user, Queue.AGENCY_RECOVERY) or may_work(user, Queue.REVIEW)


def may_follow(user: User) -> bool:
    return oversees(user) or may_ask(user)


def require_asker(user: User) -> None:
    if not may_ask(user):
        raise NotAllowed(_NOT_YOUR_DESK)


def require_follower(user: User) -> None:
    if not may_follow(user):
        raise NotAllowed(_NOT_YOUR_DESK)


def visible_requests(user: User) -> QuerySet[Request]:
    """A workbook is kept whole, so it is hidden from anyone who may not see all of its rows."""
    requests = Request.objects.defer("workbook")
    if sees_every_property(user):
        return requests
    foreign = Question.objects.filter(request=OuterRef("pk")).exclude(in_scope(user, "case__"))
    return requests.exclude(Exists(foreign))
