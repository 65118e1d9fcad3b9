"""Changing the policy without a deployment. Old determinations keep their own."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q, QuerySet

from cases.access import require_supervisor
from cases.errors import Refused
from cases.files.documents import read_document
from cases.files.errors import Unreadable
from cases.history import record, require_reason
from cases.models import Case, PolicyProposal, PolicyVersion
from cases.models.policy import active_policy
from cases.models.reading import text_digest
from cases.people.rights import desks
from cases.people.two_supervisors import COOLING_OFF, lacks_second_supervisor
from cases.register.deciding import BATCH_SIZE, decide_cases, decide_soon
from ladder.exposure import Figure
from ladder.policy import InvalidPolicy, Policy, parse_policy
from ladder.policy_changes import changes
from ladder.states import State


@dataclass(frozen=True)
class Move:
    description: str
    cases: QuerySet[Case]


@transaction.atomic
def propose(*, content: bytes, actor: User) -> PolicyProposal:
    require_supervisor(actor, "change the policy")
    try:
        text = read_document("policy.txt", content).text
        policy = parse_policy(text)
    except (Unreadable, InvalidPolicy) as fault:
        raise Refused(f"That is not a usable policy. {fault}") from None
    if policy == active_policy().policy:
        raise Refused("That file says the same as the policy in force.")
    if not desks().filter(name=policy.review_group).exists():
        raise Refused(
            f"No group is called {policy.review_group}. Add it under Desks in admin first."
        )
    record(None, "policy.proposed", f"Proposed the policy {policy.name}", actor=actor)
    return PolicyProposal.objects.create(text=text, proposed_by=actor)


def moves(old: Policy, new: Policy, today: date) -> Iterator[Move]:
    """No policy changes a state. It can change a desk, an RD-1 figure or the screen's reading."""
    for state in State:
        before, after = old.routes[state], new.routes[state]
        cases = Case.objects.filter(state=state)
        if before.desk and after.desk and before.desk != after.desk:
            yield Move(f"{state.label}: from {before.desk.label} to {after.desk.label}", cases)
        if state.is_recoverable and before.service_days != after.service_days:
            cases = cases.alias(allowed=F("claim_deadline") - F("opens_on"))
            needed = timedelta(days=after.service_days)
            late, in_time = Q(allowed__lt=needed), Q(allowed__gte=needed)
            yield Move(
                f"{state.label}: from claimable in time to forfeited",
                cases.filter(late, figure=Figure.IN_TIME),
            )
            yield Move(
                f"{state.label}: from forfeited to claimable in time",
                cases.filter(in_time, figure=Figure.FORFEITED),
            )
    if old.screen_days != new.screen_days:
        last_in_time = today - timedelta(days=new.screen_days)
        turn = Q(face_reading=State.WITHIN_TERMS, remitted_on__lt=last_in_time)
        turn |= Q(face_reading=State.PAST_TERMS, remitted_on__gte=last_in_time)
        yield Move("The screen's reading changes", Case.objects.filter(turn))


def needs_another_supervisor(proposal: PolicyProposal, actor: User) -> bool:
    loosens = any(change.loosens for change in changes(active_policy().policy, proposal.policy))
    return loosens and lacks_second_supervisor(proposal.proposed_by, actor)


def activate(
    *, proposal: PolicyProposal, actor: User, replaces: int, reason: str, today: date
) -> None:
    """`replaces` is the version that the preview was drawn against."""
    require_reason(reason)
    with transaction.atomic():
        # Activations take turns on the first version, which always exists.
        active_policy()
        PolicyVersion.objects.select_for_update(no_key=True).order_by("pk").first()
        _close(proposal, actor, PolicyProposal.Status.ACTIVATED)
        old = active_policy()
        if old.pk != replaces:
            raise Refused("The policy changed while you had this open. Look at the changes again.")
        if needs_another_supervisor(proposal, actor):
            raise Refused(
                "This loosens a control, so another supervisor must activate it. For "
                f"{COOLING_OFF.days} days, one who was removed still counts, and one whom the "
                "other appointed or gave a password does not."
            )
        moved = [
            pk
            for move in moves(old.policy, proposal.policy, today)
            for pk in move.cases.values_list("pk", flat=True)[:BATCH_SIZE]
        ]
        new = PolicyVersion.objects.create(text=proposal.text, sha256=text_digest(proposal.text))
        record(None, "policy.activated", f"Activated the policy {new}", actor=actor, note=reason)
        decide_soon(Case.objects.all(), today)
    # These first, so that the queues show the change at once. Ageing takes up the rest.
    decide_cases(moved[:BATCH_SIZE], today)


@transaction.atomic
def discard(*, proposal: PolicyProposal, actor: User) -> None:
    _close(proposal, actor, PolicyProposal.Status.DISCARDED)
    record(None, "policy.discarded", f"Discarded the proposed policy {proposal}", actor=actor)


def _close(proposal: PolicyProposal, actor: User, status: PolicyProposal.Status) -> None:
    require_supervisor(actor, "change the policy")
    waiting = PolicyProposal.objects.filter(pk=proposal.pk, status=PolicyProposal.Status.WAITING)
    if not waiting.update(status=status):
        raise Refused("Someone has already dealt with this proposal.")
