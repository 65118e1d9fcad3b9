"""What follows when cases join or leave the register, or when their references change."""

from collections.abc import Collection
from datetime import date

from django.db import transaction

from cases.imports.lines import retry_lines
from cases.services.deciding import decide_cases
from cases.services.duplicates import review_duplicates


@transaction.atomic(savepoint=False)
def settle_in(case_ids: Collection[int], today: date) -> None:
    """Give them the lines that were waiting for them, look for duplicates, and decide."""
    touched = {*case_ids, *retry_lines(case_ids)}
    decide_cases(sorted(touched | review_duplicates(touched)), today)
