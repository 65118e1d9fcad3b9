"""A person's word on the facts. The ladder then runs again: nobody edits a state."""

from collections.abc import Sequence
from datetime import date
from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db import transaction

from cases.access import require_supervisor, visible_cases
from cases.desk.tasks import start_work
from cases.errors import NotAllowed, Refused
from cases.formatting import person
from cases.history import record, require_reason
from cases.models import Case, CeilingEntry, Source
from cases.models.policy import active_policy
from cases.reading.recheck.places import overlap
from cases.register.ceiling import add_within_ceiling
from cases.register.changes import follow_change
from ladder import kinds
from ladder.claims import claim_given_up
from ladder.decide import decide
from ladder.facts import Basis, Doubt, Fact, Facts
from ladder.kinds import Kind
from ladder.outcomes import instalment_marks

T = TypeVar("T")

SUPERVISORS_ONLY: tuple[Kind[Any], ...] = (*kinds.TERMS, kinds.DEMAND, kinds.DEMAND_FLAGGED)

# A party's code outranks its name, and a lag the intake date, so a correction must drop them too.
_GOES_WITH: dict[Kind[Any], Kind[Any]] = {
    kinds.PROPERTY_NAME: kinds.PROPERTY_CODE,
    kinds.INTERMEDIARY_NAME: kinds.INTERMEDIARY_CODE,
    kinds.INTAKE_ON: kinds.INTAKE_LAG,
}


@transaction.atomic
def correct_fact(
    *,
    case: Case,
    actor: User,
    version: int,
    today: date,
    kind: Kind[T],
    value: T | None,
    reason: str,
    instead_of: T | None = None,
) -> None:
    """State a fact, or with no value that the file does not state it.

    Of a kind that repeats, only `instead_of` is replaced; of any other, every earlier value.
    """
    facts = _start(case, actor, version, kind, reason)
    replaced = [fact for fact in facts.of(kind) if not kind.repeats or fact.value == instead_of]
    doubts = _doubts_answered(facts, kind, replaced, is_adding=value is not None)
    dropped = facts.of(_GOES_WITH[kind]) if kind in _GOES_WITH else []
    if value is None and not (replaced or dropped or doubts):
        raise Refused(f"There is no {kind.label} on file to remove.")
    adds = [] if value is None else [_stated_by_person(kind, value, replaced, doubts)]
    was = " and ".join(dict.fromkeys(map(str, replaced)))
    if adds:
        summary = f"Set the {kind.label} to {adds[0]}" + (f" (was {was})" if was else "")
    elif replaced or dropped:
        summary = f"Removed the {kind.label}" + (f": {was}" if was else "")
    else:
        summary = f"Found no {'other ' if facts.of(kind) else ''}{kind.label} on file"
    record(case, "fact.corrected", summary, actor=actor, note=reason, kind=kind.name)
    overrules = Facts((*replaced, *dropped), tuple(doubts))
    apply_correction(case, actor, today, reason, adds=Facts(tuple(adds)), overrules=overrules)
    if not visible_cases(actor).filter(pk=case.pk).exists():
        raise NotAllowed("That moves the case to another property, so ask a supervisor.")


@transaction.atomic
def mark_instalments(*, case: Case, actor: User, version: int, today: date, reason: str) -> None:
    """The pieces of evidence now on file are separate payments, so they add up."""
    facts = _start(case, actor, version, kinds.INSTALMENT, reason)
    marks = instalment_marks(facts)
    if len(marks.stated) < 2:
        raise Refused("Instalments need at least two pieces of evidence.")
    summary = f"Marked {len(marks.stated)} credits as instalments"
    record(case, "fact.corrected", summary, actor=actor, note=reason, kind=kinds.INSTALMENT.name)
    apply_correction(case, actor, today, reason, adds=marks)


@transaction.atomic
def confirm_reading(*, case: Case, actor: User, version: int, today: date, note: str = "") -> None:
    """Vouch for the facts as shown. What could not be read at all still needs a correction."""
    start_work(case, actor, version)
    facts = case.current().facts
    record(case, "reading.confirmed", "Confirmed the reading", actor=actor, note=note)
    doubts = tuple(doubt for doubt in facts.doubts if doubt.cause.can_be_confirmed)
    apply_correction(
        case, actor, today, note, overrules=Facts(doubts=doubts), confirms=Facts(facts.stated)
    )


def apply_correction(
    case: Case,
    actor: User,
    today: date,
    reason: str,
    *,
    adds: Facts = Facts(),
    overrules: Facts = Facts(),
    confirms: Facts = Facts(),
) -> None:
    """Call it in a transaction, with the case locked: the ceiling may still refuse it."""
    before = decide(case.current().facts, active_policy().policy, today)
    intermediary_id = case.intermediary_id
    Source.objects.create(
        case=case,
        type=Source.Type.CORRECTION,
        label=person(actor)[:300],
        author=actor,
        reason=reason.strip(),
        facts=adds.to_json(),
        overrules=overrules.to_json(),
        confirms=confirms.to_json(),
    )
    follow_change(case, today)
    if given_up := claim_given_up(before, case.current().decision):
        add_within_ceiling(
            type=CeilingEntry.Type.CORRECTION,
            intermediary_id=intermediary_id,
            currency=given_up.currency,
            amounts={case.pk: given_up.minor},
            actor=actor,
            today=today,
        )


def _start(case: Case, actor: User, version: int, kind: Kind[Any], reason: str) -> Facts:
    if kind in SUPERVISORS_ONLY:
        require_supervisor(actor, f"correct the {kind.label}")
    require_reason(reason)
    start_work(case, actor, version)
    return case.current().facts


def _doubts_answered(
    facts: Facts, kind: Kind[T], replaced: Sequence[Fact[T]], *, is_adding: bool
) -> list[Doubt]:
    """Of a kind that repeats, one value answers for one sentence. The rest stay in doubt."""
    doubts = [doubt for doubt in facts.doubts if doubt.kind is kind]
    if kind.repeats and replaced:
        return [each for each in doubts if any(overlap(each.quote, f.quote) for f in replaced)]
    if kind.repeats and is_adding and len({doubt.quote for doubt in doubts}) > 1:
        return []
    return doubts


def _stated_by_person(
    kind: Kind[T], value: T, replaced: Sequence[Fact[T]], doubts: Sequence[Doubt]
) -> Fact[T]:
    """Keep the sentence that states this value, or the only one that nobody could read."""
    quotes = [fact.quote for fact in replaced if fact.value == value and fact.quote]
    unread = {doubt.quote for doubt in doubts if doubt.quote}
    quote = quotes[0] if quotes else unread.pop() if len(unread) == 1 else None
    return Fact(kind, value, quote, basis=Basis.PERSON)
