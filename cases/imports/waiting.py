"""Lines that found no one case, and what a person does with them."""

from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from cases.access import is_auditor, visible_cases
from cases.errors import NotAllowed, Refused
from cases.imports.lines import put_in_place
from cases.imports.matching import Placement, further_remittance
from cases.imports.models import Contents, Line, Says
from cases.imports.resemblance import digits_of, name_words, resemblances
from cases.imports.selectors import visible_lines
from cases.models import Case
from cases.services.arrivals import settle_in
from cases.services.history import record, require_reason
from cases.services.particulars import lock_register, matching

MOST_CANDIDATES = 10


def eligible_cases(line: Line, user: User) -> QuerySet[Case]:
    theirs = Q(intermediary=line.intermediary_id) | Q(intermediary=None)
    cases = visible_cases(user).filter(theirs if line.intermediary_id else Q())
    return cases.select_related("property", "intermediary").order_by("-pk")


def candidates(line: Line, user: User) -> list[tuple[Case, list[str]]]:
    """The cases that the line might be about, likeliest first, each with what they share."""
    named = Q(pk=line.case_number)
    for name in ("reference", "authorisation_reference", "booking_reference"):
        named |= Q(**{f"{name}__in": line.references})
    searches = [named]
    searches += [matching(digits) for each in line.references if (digits := digits_of(each))]
    if words := name_words(line.guest_name):
        searches.append(matching(" ".join(words)))
    if line.minor:
        same_amount = Q(owed=line.minor) | Q(authorised=line.minor)
        searches.append(Q(same_amount, currency=line.currency, credited=None))
    cases = eligible_cases(line, user)
    found = dict.fromkeys(
        case for each in searches for case in cases.filter(each)[:MOST_CANDIDATES]
    )
    alike = [(case, shared) for case in found if (shared := resemblances(line, case))]
    return alike[:MOST_CANDIDATES]


@transaction.atomic
def match_line(
    *, line: Line, case: Case, actor: User, today: date, is_further: bool = False
) -> None:
    """With `is_further`, the line is another remittance of the case's authorisation."""
    _lock_waiting(line, actor)
    if not eligible_cases(line, actor).filter(pk=case.pk).exists():
        raise Refused("That case did not go through this line's intermediary.")
    if is_further and not may_be_further(line, case):
        raise Refused("Only a remitted refund with an authorisation reference can have another.")
    line.settled_by, line.reason = actor, ""
    line.case_number = None if is_further else case.pk
    placement = further_remittance(line, case) if is_further else Placement(line, case)
    settle_in(put_in_place([placement]), today)


@transaction.atomic
def unmatch_line(*, line: Line, actor: User, today: date, reason: str) -> None:
    """Take back a person's choice of case, so that the line waits again."""
    require_reason(reason)
    _lock(line, actor)
    case = visible_cases(actor).filter(pk=line.case_id or 0).first()
    if not (case and line.was_picked):
        raise Refused("Only a line that a person matched can be taken off its case.")
    record(case, "line.unmatched", f"Took {line} off this case", actor=actor, note=reason)
    line.settled_by, line.case_number = None, None
    placement = Placement(line, waits_because="It was matched to the wrong case.")
    settle_in(put_in_place([placement]), today)


def may_be_further(line: Line, case: Case) -> bool:
    is_remittance = line.contents == Contents.REMITTANCES and line.says == Says.PAID
    return is_remittance and bool(case.remitted_on and case.authorisation_reference)


@transaction.atomic
def set_aside(*, line: Line, actor: User, reason: str) -> None:
    """It is about none of our refunds. It is not tried again, but can still be given a case."""
    require_reason(reason)
    _lock_waiting(line, actor)
    line.is_set_aside, line.settled_by, line.reason = True, actor, reason.strip()
    line.save()
    record(None, "line.set-aside", f"Set aside {line}", actor=actor, note=reason, line=line.pk)


def _lock(line: Line, actor: User) -> None:
    if is_auditor(actor) or not visible_lines(actor).filter(pk=line.pk).exists():
        raise NotAllowed("You may not deal with this line.")
    lock_register()
    line.refresh_from_db()


def _lock_waiting(line: Line, actor: User) -> None:
    _lock(line, actor)
    if line.case_id or not line.is_current:
        raise Refused("This line no longer waits: it has been matched, replaced or undone.")
