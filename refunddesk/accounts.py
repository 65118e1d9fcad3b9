"""The first administrator, and the demo's throwaway accounts."""

from datetime import timedelta

from django.contrib.auth.models import Group, User
from django.core import signing
from django.urls import reverse
from django.utils.crypto import get_random_string

from cases.access import SUPERVISORS
from ladder.states import Desk

SETUP_LINK_LIFE = timedelta(days=1)
DEMO_GROUP = "demo"
DEMO_ACCOUNTS = {
    "supervisor": SUPERVISORS,
    "recovery": Desk.AGENCY_RECOVERY.value,
    "clerk": Desk.REFUND_CLERK.value,
    "treasury": Desk.TREASURY.value,
    "relations": Desk.GUEST_RELATIONS.value,
}

_SALT = "refunddesk.first-administrator"


def needs_administrator() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def setup_path() -> str:
    return reverse("setup", args=[signing.dumps(get_random_string(12), salt=_SALT)])


def opens_setup(token: str) -> bool:
    """Every link dies once there is an administrator."""
    try:
        signing.loads(token, salt=_SALT, max_age=SETUP_LINK_LIFE)
    except signing.BadSignature:
        return False
    return needs_administrator()


def is_demo_database() -> bool:
    real_users = User.objects.exclude(groups__name=DEMO_GROUP)
    return Group.objects.filter(name=DEMO_GROUP).exists() and not real_users.exists()


def open_demo_accounts() -> dict[str, str]:
    """Create or reopen one account per role, and return their new passwords."""
    demo, _ = Group.objects.get_or_create(name=DEMO_GROUP)
    passwords = {}
    for username, group in DEMO_ACCOUNTS.items():
        user, _ = User.objects.get_or_create(
            username=username, defaults={"first_name": "Demo", "last_name": username}
        )
        passwords[username] = get_random_string(14)
        user.set_password(passwords[username])
        user.is_active = True
        user.save()
        user.groups.set([demo, Group.objects.get(name=group)])
    return passwords


def close_demo_accounts() -> int:
    return User.objects.filter(groups__name=DEMO_GROUP, is_active=True).update(is_active=False)
