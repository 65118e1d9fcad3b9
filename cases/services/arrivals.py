"""What follows when cases join the register, or when their references or parties change."""

from collections.abc import Collection
from datetime import date

from django.db import transaction

from cases.imports.rebuilding import rebuild, rebuild_later, try_new_names
from cases.models import Case
from cases.services.deciding import decide_cases
from cases.services.particulars import refresh_particulars, try_lock_register


@transaction.atomic(savepoint=False)
def settle_in(case_ids: Collection[int], today: date) -> None:
    """Give them the lines that were waiting for them, look for duplicates, and decide.

    The caller may hold a case's lock, so waiting here for the register's could deadlock.
    """
    if try_lock_register():
        rebuild(today, case_ids=case_ids)
    else:
        decide_cases(sorted(case_ids), today)
        rebuild_later(case_ids=sorted(case_ids))


def names_changed(today: date) -> None:
    """Call it after an intermediary or an alias is added: lines may have been waiting for it."""
    try_new_names(today)


def follow_change(case: Case, today: date) -> None:
    """Call it with the case locked, after its sources have changed. Other cases may move too."""
    refresh_particulars(case)
    settle_in([case.pk], today)
    case.refresh_from_db()
