"""What follows when cases join the register, or when their references change."""

from collections.abc import Sequence
from datetime import date

from cases.services.deciding import decide_cases


def settle_in(case_ids: Sequence[int], today: date) -> None:
    decide_cases(case_ids, today)
