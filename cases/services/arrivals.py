"""What follows when cases join or leave the register, or when their references change."""

from collections.abc import Collection
from datetime import date

from django.db import transaction

from cases.imports.lines import match_again, retry_lines
from cases.imports.models import Line
from cases.models import Case
from cases.services.deciding import decide_cases
from cases.services.duplicates import review_duplicates
from cases.services.particulars import refresh_particulars


@transaction.atomic(savepoint=False)
def settle_in(case_ids: Collection[int], today: date) -> None:
    """Give them the lines that were waiting for them, look for duplicates, and decide."""
    touched = {*case_ids, *retry_lines(case_ids)}
    decide_cases(sorted(touched | review_duplicates(touched)), today)


def names_changed(today: date) -> None:
    """Call it after an intermediary or an alias is added: lines may have been waiting for it."""
    settle_in(match_again(list(Line.objects.waiting())), today)


def follow_change(case: Case, today: date) -> None:
    """Call it with the case locked, after its sources have changed. Other cases may move too."""
    refresh_particulars(case)
    settle_in([case.pk], today)
    case.refresh_from_db()
