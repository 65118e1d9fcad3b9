"""What a person says about a line that the software could not place."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from cases.access import is_auditor, is_supervisor, sees_property, visible_cases
from cases.errors import NotAllowed, Refused
from cases.history import record, require_reason
from cases.imports.selectors import visible_lines
from cases.models import Case, Intermediary, Property, Source
from cases.models.imports import Contents, Line, Reference
from cases.register.bookings.observations import CHOICE
from cases.register.bookings.rebuilding import rebuild, save_choices, try_new_names
from cases.register.identity import find_party, plain_reference
from cases.register.locks import lock_register
from ladder import kinds
from ladder.booking.lines import Choice, Says
from ladder.booking.outcome import Fate, Wait
from ladder.money import Money

_EITHER_WAY = (Wait.SAME_OR_FURTHER, Wait.CORRECTION_OR_SECOND)


def may_be_either(line: Line) -> bool:
    """Whether it waits to be told that it is the same as an earlier line, or a further one."""
    return line.waits_because in _EITHER_WAY


def may_become_alias(line: Line, user: User) -> bool:
    is_new = bool(line.named) and line.intermediary_id is None
    return is_new and is_supervisor(user) and find_party(Intermediary, line.named) is None


@transaction.atomic
def match_line(
    *,
    line: Line,
    case: Case,
    actor: User,
    today: date,
    is_further: bool = False,
    adds_alias: bool = False,
) -> None:
    """With `is_further` it is one more payment, or refund, beside the one that the case has."""
    _lock_open(line, actor)
    _require_within_reach(line, actor, [case.pk])
    adds_alias = adds_alias and may_become_alias(line, actor)
    is_same = not is_further and (may_be_either(line) or line.contents == Contents.REGISTER)
    _choose(line, Choice(((case.pk, None),), is_same=is_same, is_further=is_further), actor, today)
    if adds_alias and case.intermediary:
        case.intermediary.aliases.append(line.named)
        case.intermediary.save(update_fields=["aliases"])
        summary = f"Made “{line.named}” an alias of {case.intermediary}"
        record(None, "intermediary.alias-added", summary, actor=actor)
        try_new_names(today)


@transaction.atomic
def split_line(*, line: Line, shares: Mapping[int, Money], actor: User, today: date) -> None:
    """`shares` are by case, and must add up to the line."""
    _lock_open(line, actor)
    _require_within_reach(line, actor, list(shares))
    if line.contents == Contents.REGISTER or line.amount is None:
        raise Refused("Only a payment can be split.")
    total = sum(shares.values(), Money(0, line.currency))
    if total != line.amount:
        raise Refused(f"The shares come to {total}, and the line to {line.amount}.")
    _choose(line, Choice(tuple((case, each.minor) for case, each in shares.items())), actor, today)


@transaction.atomic
def set_aside(*, line: Line, actor: User, today: date, reason: str) -> None:
    """It is about none of our refunds. It is not tried again, but can still be given a case."""
    require_reason(reason)
    _lock_open(line, actor)
    record(None, "line.set-aside", f"Set aside {line}", actor=actor, note=reason, line=line.pk)
    _choose(line, Choice(is_set_aside=True), actor, today, reason)


@transaction.atomic
def make_due(*, line: Line, actor: User, today: date, reason: str) -> None:
    """An unexplained deduction should not have been made, so the hotel is owed it."""
    require_reason(reason)
    _lock_unexplained(line, actor)
    summary = f"Made {line} due to the property: {line.amount}"
    record(None, "line.made-due", summary, actor=actor, note=reason, line=line.pk)
    _choose(line, Choice(is_due=True), actor, today, reason)


@transaction.atomic
def record_authorisation(
    *,
    line: Line,
    actor: User,
    today: date,
    reason: str,
    hotel: Property,
    intermediary: Intermediary,
    booking: str,
    authorised: Money,
    guest: str = "",
) -> Case:
    """An unexplained deduction was for a refund that no register lists. It becomes a case."""
    require_reason(reason)
    _lock_unexplained(line, actor)
    if not sees_property(actor, hotel.pk):
        raise NotAllowed("That is not one of your properties.")
    stated = {
        kinds.BOOKING_REFERENCE.name: plain_reference(booking),
        kinds.GUEST_NAME.name: guest.strip(),
        kinds.PROPERTY_NAME.name: hotel.name,
        kinds.PROPERTY_CODE.name: hotel.code,
        kinds.INTERMEDIARY_NAME.name: intermediary.name,
        kinds.INTERMEDIARY_CODE.name: intermediary.code,
        kinds.AUTHORISED.name: kinds.AUTHORISED.adapter.dump_python(authorised),
    }
    refund = Line(
        file=line.file,
        row=line.row,
        contents=Contents.REGISTER.value,
        says=Says.NOTHING.value,
        stated={name: value for name, value in stated.items() if value},
        minor=authorised.minor,
        currency=authorised.currency,
        choice=CHOICE.dump_python(Choice(is_further=True), mode="json"),
        settled_at=timezone.now(),
        settled_by=actor,
        reason=reason.strip(),
    )
    rebuild(today, lines=[refund])
    if refund.case_id is None:
        raise Refused("This file does not speak for that property.")
    line.refresh_from_db()
    _choose(line, Choice(((refund.case_id, None),)), actor, today, reason)
    return Case.objects.get(pk=refund.case_id)


@transaction.atomic
def take_back(*, line: Line, actor: User, today: date, reason: str) -> None:
    """Undo a person's choice, so that the line is placed, or waits, as it would by itself."""
    require_reason(reason)
    _lock(line, actor)
    case = visible_cases(actor).filter(pk=line.case_id or 0).first()
    if not (line.has_choice and (case or not line.case_id)):
        raise Refused("Only what a person chose about a line can be taken back.")
    record(case, "line.unmatched", f"Took back the choice about {line}", actor=actor, note=reason)
    of_row = list(line.file.lines.filter(row=line.row, stands=True))
    if recorded := [each for each in of_row if each.contents != line.file.contents]:
        _drop_authorisation(recorded, of_row, actor, today)
    else:
        _choose(line, Choice(), actor, today)


def _drop_authorisation(recorded: list[Line], of_row: list[Line], actor: User, today: date) -> None:
    """The refund that a person recorded goes, and the deduction is unexplained again."""
    case_ids = {each.case_id for each in of_row if each.case_id}
    if Source.objects.filter(case__in=case_ids, type=Source.Type.DEMAND, retracted_at=None):
        raise Refused("A demand has been sent on its case, so the refund stays on the register.")
    choose([each for each in of_row if each not in recorded], Choice(), actor)
    for refund in recorded:
        refund.stands = False
        refund.save(update_fields=["stands"])
    Reference.objects.filter(line__in=recorded).delete()
    rebuild(today, lines=of_row, case_ids=case_ids)


def choose(lines: list[Line], choice: Choice, actor: User, reason: str = "") -> None:
    for line in lines:
        line.choice = CHOICE.dump_python(choice, mode="json", exclude_defaults=True)
        line.settled_at, line.reason = timezone.now(), reason.strip()
        line.settled_by = actor if line.choice else None
    save_choices(lines)


def _choose(line: Line, choice: Choice, actor: User, today: date, reason: str = "") -> None:
    earlier = CHOICE.validate_python(line.choice)
    if may_be_either(line) and len(earlier.shares) > 1:
        choice = replace(choice, shares=earlier.shares)
    choose([line], choice, actor, reason)
    rebuild(today, lines=[line], case_ids=[case for case, _ in earlier.shares])


def _require_within_reach(line: Line, actor: User, case_ids: list[int]) -> None:
    cases = visible_cases(actor).filter(pk__in=case_ids)
    if len(cases) != len(case_ids) or not all(
        line.file.speaks_for(each.property_id) for each in cases
    ):
        raise Refused("This line's file does not speak for that case's property.")


def _lock(line: Line, actor: User) -> None:
    if is_auditor(actor) or not visible_lines(actor).filter(pk=line.pk).exists():
        raise NotAllowed("You may not deal with this line.")
    lock_register()
    line.refresh_from_db()


def _lock_open(line: Line, actor: User) -> None:
    _lock(line, actor)
    if not line.is_open:
        raise Refused("This line no longer waits: it has been matched, replaced or undone.")


def _lock_unexplained(line: Line, actor: User) -> None:
    _lock(line, actor)
    if not (line.stands and line.fate == Fate.UNEXPLAINED):
        raise Refused("This line is not an unexplained deduction.")
