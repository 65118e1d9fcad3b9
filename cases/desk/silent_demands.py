"""RP-10: a supervisor owns a silent demand, withdraws it, or closes any demand seen on file."""

from dataclasses import replace
from datetime import date

from django.contrib.auth.models import User
from django.db import transaction

from cases.access import require_supervisor
from cases.desk.corrections import apply_correction
from cases.errors import Refused
from cases.formatting import person
from cases.history import record, require_reason
from cases.models import Case, Source
from cases.register.locks import lock_case
from ladder import kinds
from ladder.decide import decide
from ladder.demands import imported_demands, live_demands, silent_demands
from ladder.facts import Basis, Fact, Facts
from ladder.values import Demand


@transaction.atomic
def ratify(*, case: Case, actor: User, version: int, today: date, reason: str) -> None:
    silent = _start(case, actor, version, reason)
    current = case.current()
    decision = decide(current.facts, current.policy.policy, today)
    if not decision.state.is_recoverable:
        raise Refused(
            f"The case is “{decision.state.label}”, so there is nothing to demand. Withdraw it."
        )
    if decision.requires_human:
        raise Refused("The reading of this case needs a check first. Confirm or correct it.")
    owned = [replace(demand, approver=person(actor), reason=reason.strip()) for demand in silent]
    if len(set(live_demands(current.facts)) - set(silent) | set(owned)) > 1:
        raise Refused(
            "Another demand on this case is live, and a case may have only one. "
            "Withdraw this one, or close the other on the case's page."
        )
    record(case, "demand.ratified", "Ratified the silent demand", actor=actor, note=reason)
    _replace_demands(case, actor, today, reason, silent, owned)


@transaction.atomic
def withdraw(*, case: Case, actor: User, version: int, today: date, reason: str) -> None:
    silent = _start(case, actor, version, reason)
    record(case, "demand.withdrawn", "Withdrew the silent demand", actor=actor, note=reason)
    withdrawn = [replace(demand, withdrawn=True) for demand in silent]
    _replace_demands(case, actor, today, reason, silent, withdrawn)


@transaction.atomic
def close_imported(
    *, case: Case, actor: User, version: int, today: date, position: int, reason: str
) -> None:
    """End one of `imported_on(case)`, silent or tracked, so that it blocks no new demand."""
    require_supervisor(actor, "close a demand seen on file")
    require_reason(reason)
    lock_case(case, version)
    demands = imported_on(case)
    if not 0 <= position < len(demands):
        raise Refused("That demand is no longer live.")
    demand = demands[position]
    summary = f"Closed the demand seen on file ({demand})"
    record(case, "demand.closed", summary, actor=actor, note=reason)
    _replace_demands(case, actor, today, reason, [demand], [replace(demand, withdrawn=True)])


def imported_on(case: Case) -> list[Demand]:
    own = case.sources.filter(type=Source.Type.DEMAND).values_list("pk", flat=True)
    return imported_demands(case.current().facts, set(own))


def _start(case: Case, actor: User, version: int, reason: str) -> list[Demand]:
    require_supervisor(actor, "settle a silent demand")
    require_reason(reason)
    lock_case(case, version)
    silent = silent_demands(case.current().facts)
    if not silent:
        raise Refused("This case has no silent demand.")
    return silent


def _replace_demands(
    case: Case, actor: User, today: date, reason: str, old: list[Demand], new: list[Demand]
) -> None:
    overrules = tuple(fact for fact in case.current().facts.of(kinds.DEMAND) if fact.value in old)
    quotes = {fact.value: fact.quote for fact in overrules}
    adds = tuple(
        Fact(kinds.DEMAND, after, quotes.get(before), basis=Basis.PERSON)
        for before, after in zip(old, new, strict=True)
    )
    apply_correction(case, actor, today, reason, adds=Facts(adds), overrules=Facts(overrules))
