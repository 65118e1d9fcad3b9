"""Which cases a draft's terms would move, and for how much. Nothing is written to any case."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import date
from heapq import nlargest

from django.utils import timezone

from cases.background import jobs
from cases.models import Case, Preview
from cases.models.agreement import Terms
from cases.models.policy import active_policy
from cases.register.deciding import BATCH_SIZE, facts_of, standing_sources
from cases.register.terms import TermsOnFile, as_version, terms_on_file
from ladder import kinds
from ladder.decide import decide
from ladder.decision import Decision
from ladder.facts import Facts, Json
from ladder.reasons import Cause

LARGEST_SHOWN = 20


@dataclass
class Move:
    """Cases that go from one state to another. Amounts are in minor units."""

    before: str
    after: str
    currency: str
    cases: int = 0
    authorised: int = 0
    shortfall_before: int = 0
    shortfall_after: int = 0
    claimable_after: int = 0


@dataclass
class _Tally:
    version: int
    counts: Counter[str] = field(default_factory=Counter)
    moves: dict[tuple[str, str, str], Move] = field(default_factory=dict)
    largest: list[Json] = field(default_factory=list)

    def add(self, case: Case, facts: Facts, decision: Decision) -> None:
        causes = {doubt.cause for doubt in facts.doubts}
        covered = facts.agreed(kinds.AGREEMENT_VERSION) == self.version
        self.counts.update(
            covered=covered,
            ambiguous=Cause.SEVERAL_AGREEMENTS in causes,
            undated=Cause.VERSION_UNKNOWN in causes,
            conflicting=covered and any(len(facts.values(kind)) > 1 for kind in kinds.TERMS),
        )
        shortfall = decision.shortfall.minor if decision.shortfall else 0
        claimable = decision.claimable.minor if decision.claimable else 0
        if (case.state, case.claimable or 0) == (decision.state, claimable):
            self.counts.update(new_deadline=case.claim_deadline != decision.claim_deadline)
            return
        self.counts.update(moved=1)
        key = (case.state, decision.state.value, case.currency)
        move = self.moves.setdefault(key, Move(*key))
        move.cases += 1
        move.authorised += case.authorised or 0
        move.shortfall_before += case.shortfall
        move.shortfall_after += shortfall
        move.claimable_after += claimable
        alone = Move(*key, 1, case.authorised or 0, case.shortfall, shortfall, claimable)
        self.largest.append({"case": case.pk, "name": str(case), **asdict(alone)})

    def outcome(self) -> Json:
        self.largest = nlargest(LARGEST_SHOWN, self.largest, key=_weight)
        moves = sorted(self.moves.values(), key=lambda move: -move.cases)
        return {**self.counts, "moves": list(map(asdict, moves)), "largest": self.largest}


def _weight(move: Json) -> tuple[int, int]:
    return abs(move["shortfall_after"] - move["shortfall_before"]), move["authorised"]


def work_out(preview: Preview, today: date) -> None:
    """It stops early once a newer preview, or the confirmation, has taken its place."""
    version = preview.version
    intermediary = version.agreement.intermediary_id
    on_file = terms_on_file([Case(intermediary_id=intermediary)])
    draft = as_version(version, Terms.from_json(preview.terms_json))
    on_file = TermsOnFile(
        {intermediary: [*on_file.versions.get(intermediary, ()), draft]}, on_file.profiles
    )
    ids = list(Case.objects.filter(intermediary=intermediary).values_list("pk", flat=True))
    claim = Preview.objects.filter(pk=preview.pk, attempts=preview.attempts, due_at__isnull=False)
    tally = _Tally(version.pk)
    for start in range(0, len(ids), BATCH_SIZE):
        progress = {"total": len(ids), "done": start, "outcome": tally.outcome()}
        if not claim.update(due_at=timezone.now() + Preview.lease(), **progress):
            return
        for decided in _try(ids[start : start + BATCH_SIZE], on_file, today):
            tally.add(*decided)
    jobs.finish(preview, total=len(ids), done=len(ids), outcome=tally.outcome())


def _try(
    ids: list[int], on_file: TermsOnFile, today: date
) -> Iterator[tuple[Case, Facts, Decision]]:
    sources, policy = standing_sources(ids), active_policy().policy
    for case in Case.objects.filter(pk__in=ids).select_related("property"):
        facts = facts_of(case, sources[case.pk], today, on_file)
        yield case, facts, decide(facts, policy, today)
