"""Deciding a case that a test has changed behind the services' back."""

from cases.register.deciding import decide_cases


def decide_case(case, today):
    decide_cases([case.pk], today)
    case.refresh_from_db()
