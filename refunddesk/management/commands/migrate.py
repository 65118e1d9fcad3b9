from typing import Any

from django.core.management import call_command
from django.core.management.commands import migrate

from cases.management.base import require_database


class Command(migrate.Command):
    """Django's own, which would leave out the table where failed sign-ins are counted."""

    def handle(self, *args: Any, **options: Any) -> None:
        require_database()
        if not (options["check_unapplied"] or options["plan"]):
            call_command("createcachetable", verbosity=0)
        super().handle(*args, **options)
