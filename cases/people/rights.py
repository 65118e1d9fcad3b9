"""What a supervisor may change about a colleague's access."""

from collections.abc import Iterable

from allauth.mfa.models import Authenticator
from django.contrib.auth.models import User
from django.db import transaction

from cases import history
from cases.access import group_names, require_supervisor
from cases.errors import NotAllowed
from cases.formatting import person
from cases.models import Property

DEMO_GROUP = "demo-accounts"


def is_demo_account(user: User) -> bool:
    return DEMO_GROUP in group_names(user)


@transaction.atomic
def limit_to(*, user: User, properties: Iterable[Property], actor: User) -> None:
    """No properties at all lifts the limit."""
    require_supervisor(actor, "limit people to properties")
    chosen = set(properties)
    if chosen != set(user.properties.all()):
        user.properties.set(chosen)
        seen = ", ".join(sorted(each.name for each in chosen)) or "every property"
        history.record(None, "person.limited", f"{person(user)} now sees {seen}", actor=actor)


@transaction.atomic
def clear_second_factor(*, user: User, actor: User | None) -> bool:
    """With no actor, it is done at the server's own command line. Says whether there was one."""
    if actor:
        require_supervisor(actor, "clear a second factor")
        if actor == user:
            raise NotAllowed("Switch your own second factor off from your password page.")
        if user.is_superuser and not actor.is_superuser:
            raise NotAllowed("Only an administrator may clear an administrator's second factor.")
    cleared, _ = Authenticator.objects.filter(user=user).delete()
    if cleared:
        summary = f"Cleared the second factor of {person(user)}"
        history.record(None, "person.second-factor-cleared", summary, actor=actor)
    return bool(cleared)
