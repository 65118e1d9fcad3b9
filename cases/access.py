"""Who may do what. Each desk is a group named after it, and supervisors may work any row."""

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Q, QuerySet

from cases.errors import NotAllowed
from cases.models import Queue
from cases.services.policies import active_policy

SUPERVISORS = "supervisors"


def group_names(user: User) -> frozenset[str]:
    """Asked for many times in a request, so kept on the user object as Django keeps permissions."""
    if not hasattr(user, "_group_names"):
        user._group_names = frozenset(user.groups.values_list("name", flat=True))  # type: ignore[attr-defined]
    names: frozenset[str] = user._group_names  # type: ignore[attr-defined]
    return names


def is_supervisor(user: User | AnonymousUser) -> bool:
    if isinstance(user, AnonymousUser) or not user.is_active:
        return False
    return user.is_superuser or SUPERVISORS in group_names(user)


def require_supervisor(user: User, to: str) -> None:
    if not is_supervisor(user):
        raise NotAllowed(f"Only a supervisor may {to}.")


def group_for(queue: str) -> str:
    return active_policy().policy.review_group if queue == Queue.REVIEW else queue


def may_work(user: User, queue: str) -> bool:
    return is_supervisor(user) or (user.is_active and group_for(queue) in group_names(user))


def require_desk(user: User, queue: str) -> None:
    if not may_work(user, queue):
        raise NotAllowed(f"You do not work in {Queue(queue).label}. A supervisor can add you.")


def queues_of(user: User) -> list[Queue]:
    return [queue for queue in Queue if may_work(user, queue)]


def supervisors() -> QuerySet[User]:
    return _active_in(SUPERVISORS)


def workers_of(queue: str) -> QuerySet[User]:
    return _active_in(SUPERVISORS, group_for(queue))


def _active_in(*groups: str) -> QuerySet[User]:
    members = User.objects.filter(Q(is_superuser=True) | Q(groups__name__in=groups), is_active=True)
    return members.distinct().order_by("first_name", "username")
