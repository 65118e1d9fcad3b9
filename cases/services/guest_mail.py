"""A guest's mail on its own. Its flags count at once; a person decides its case and amount."""

from collections.abc import Iterable

from cases.models import Case, GuestMail
from cases.services.mail_matching import suggest_cases

Status = GuestMail.Status


def cases_awaiting(case_ids: Iterable[int]) -> set[int]:
    """Those that a waiting mail, which names an amount, may be about."""
    mails = list(GuestMail.objects.filter(status=Status.WAITING, names_an_amount=True))
    suggested = suggest_cases(mails, Case.objects.all()).values()
    return {match.case.pk for matches in suggested for match in matches} & set(case_ids)
