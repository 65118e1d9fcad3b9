"""For Django's own commands on accounts, so that the history shows what they did."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models.signals import post_save

from cases.management.base import DatabaseCommand
from cases.people.rights import Rights, record_change


class AccountCommand(DatabaseCommand):
    """They wait at a prompt, so they cannot hold the lock that `changing_rights` takes."""

    def handle(self, *args: Any, **options: Any) -> str | None:
        before = {user: Rights.of(user) for user in User.objects.all()}

        def record(instance: User, **_: Any) -> None:
            record_change(instance, before.get(instance), Rights.of(instance), actor=None)

        post_save.connect(record, sender=User)
        try:
            return super().handle(*args, **options)
        finally:
            post_save.disconnect(record, sender=User)
