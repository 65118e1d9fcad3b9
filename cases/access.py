"""Who may do what. Each desk is a group named after it, and supervisors may work any task."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Q, QuerySet

from cases.errors import NotAllowed
from cases.models import Case, Queue
from cases.models.policy import active_policy

T = TypeVar("T")

SUPERVISORS = "supervisors"
AUDITORS = "auditors"


def _remembered(user: User, name: str, query: Callable[[], Iterable[T]]) -> frozenset[T]:
    """Asked for many times in a request, so kept on the user object, as permissions are."""
    if not hasattr(user, name):
        setattr(user, name, frozenset(query()))
    values: frozenset[T] = getattr(user, name)
    return values


def group_names(user: User) -> frozenset[str]:
    return _remembered(user, "_group_names", lambda: user.groups.values_list("name", flat=True))


def is_supervisor(user: User | AnonymousUser) -> bool:
    if isinstance(user, AnonymousUser) or not user.is_active:
        return False
    return user.is_superuser or SUPERVISORS in group_names(user)


def is_auditor(user: User | AnonymousUser) -> bool:
    if isinstance(user, AnonymousUser) or is_supervisor(user):
        return False
    return AUDITORS in group_names(user)


def oversees(user: User | AnonymousUser) -> bool:
    """Supervisors and auditors may read every page."""
    return is_supervisor(user) or is_auditor(user)


def require_oversight(user: User, to: str) -> None:
    if not oversees(user):
        raise NotAllowed(f"Only a supervisor or an auditor may {to}.")


def property_ids(user: User) -> frozenset[int]:
    """The properties that someone is limited to. None at all means no limit."""
    if is_supervisor(user):
        return frozenset()
    return _remembered(user, "_property_ids", lambda: user.properties.values_list("pk", flat=True))


def oversees_every_property(user: User) -> bool:
    return oversees(user) and not property_ids(user)


def require_whole_view(user: User, of: str) -> None:
    """For a page whose figures cannot be divided by property."""
    require_oversight(user, f"see {of}")
    if property_ids(user):
        raise NotAllowed(f"You are limited to some properties, and {of} covers them all.")


def in_scope(user: User, through: str = "") -> Q:
    """The cases that someone may see. `through` is the path to the case, such as "case__"."""
    limited_to = property_ids(user)
    return Q(**{f"{through}property__in": limited_to}) if limited_to else Q()


def visible_cases(user: User) -> QuerySet[Case]:
    return Case.objects.filter(in_scope(user))


def require_supervisor(user: User, to: str) -> None:
    if not is_supervisor(user):
        raise NotAllowed(f"Only a supervisor may {to}.")


def group_for(queue: str) -> str:
    return active_policy().policy.review_group if queue == Queue.REVIEW else queue


def may_work(user: User, queue: str) -> bool:
    if is_supervisor(user):
        return True
    return user.is_active and not is_auditor(user) and group_for(queue) in group_names(user)


def require_desk(user: User, queue: str) -> None:
    if not may_work(user, queue):
        raise NotAllowed(f"You do not work in {Queue(queue).label}. A supervisor can add you.")


def queues_of(user: User) -> list[Queue]:
    """The queues that someone may look at."""
    return [queue for queue in Queue if oversees(user) or may_work(user, queue)]


def supervisors() -> QuerySet[User]:
    return _active_in(SUPERVISORS)


def workers_of(queue: str) -> QuerySet[User]:
    return _active_in(SUPERVISORS, group_for(queue))


def _active_in(*groups: str) -> QuerySet[User]:
    members = User.objects.filter(Q(is_superuser=True) | Q(groups__name__in=groups), is_active=True)
    return members.distinct().order_by("first_name", "username")
