"""What follows when cases join the register, or when their references or parties change."""

from collections.abc import Collection
from datetime import date

from django.db import transaction

from cases.models import Case
from cases.register.bookings.rebuilding import rebuild, rebuild_later
from cases.register.deciding import decide_cases
from cases.register.identity import refresh_identity
from cases.register.locks import try_lock_register


@transaction.atomic(savepoint=False)
def place_lines(case_ids: Collection[int], today: date) -> None:
    """Give them the lines that were waiting for them, look for duplicates, and decide.

    The caller may hold a case's lock, so waiting here for the register's could deadlock.
    """
    if try_lock_register():
        rebuild(today, case_ids=case_ids)
    else:
        decide_cases(sorted(case_ids), today)
        rebuild_later(case_ids=sorted(case_ids))


def follow_change(case: Case, today: date) -> None:
    """Call it with the case locked, after its sources have changed. Other cases may move too."""
    refresh_identity(case)
    place_lines([case.pk], today)
    case.refresh_from_db()
