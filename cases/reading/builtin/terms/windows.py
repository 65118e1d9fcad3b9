"""The pass-through window and the claim window, among an agreement's many periods."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from cases.reading.builtin.terms.decoys import is_a_decoy
from cases.reading.builtin.terms.findings import FAIRLY_SURE, LIKELY, SURE, UNSURE, Finding
from cases.reading.builtin.terms.limits import Limit, find_limits
from cases.reading.builtin.terms.passages import Passage
from cases.reading.builtin.terms.starts import Start
from cases.reading.classifier import classifier
from cases.reading.classifier.vocabulary import senses_of
from cases.values.mentions.periods import skips_days_off
from ladder import kinds
from ladder.kinds import Kind
from ladder.periods import Period, Unit

Window = Kind[Period]

_LABELS = {kinds.PASS_THROUGH_WINDOW: "guest-payment", kinds.CLAIM_WINDOW: "claim"}
_CERTAINTY_BY_START = {
    Start.REMITTANCE: SURE,
    Start.IMPLIED_REMITTANCE: FAIRLY_SURE,
    Start.UNSTATED: LIKELY,
    Start.UNCLEAR: UNSURE,
}
_CONVINCING, _PROBABLE, _EVEN, _POSSIBLE = 0.9, 0.7, 0.5, 0.1
# What a reading's odds are multiplied by when the rest of the evidence tells against it.
_UNLIKELY = 0.1
# And when its own words and its start both bear it out.
_BORNE_OUT = 5
_SHORT_DAYS, _LONG_DAYS = 40, 75
_IDLE_WORDS, _TERSE_WORDS, _MOST_WORDS = 8, 14, 40
_BUSINESS = frozenset({"other_business", "other_duty", "other_event", "claim", "raise", "pay"})


def find_windows(passages: Sequence[Passage]) -> Iterator[Finding]:
    """The plain windows are placed first, since the other periods are then unlikely to be those."""
    limits = list(find_limits(passages))
    candidates = [limit for limit in limits if not is_a_decoy(limit)]
    first_look = [finding for limit in candidates for finding in _place(limit, ())]
    taken = {finding.kind for finding in first_look if finding.certainty >= FAIRLY_SURE}
    placed = [(limit, list(_place(limit, taken))) for limit in candidates]
    measured = {limit.passage.position for limit in limits}
    unmeasured = [passage for passage in passages if passage.position not in measured]
    yield from _in_context(placed, any(skips_days_off(passage.text) for passage in unmeasured))
    for passage in unmeasured:
        yield from _unmeasured(passage)


def _in_context(
    placed: list[tuple[Limit, list[Finding]]], redefines_days: bool
) -> Iterator[Finding]:
    """Other words may lengthen a window, and an odd one in a conflict may be the other window."""
    stretched = {
        position
        for limit, findings in placed
        if _may_lengthen(limit) and all(finding.fallback for finding in findings)
        for position in (limit.passage.position - 1, limit.passage.position)
    }
    found = [finding for _, findings in placed for finding in findings]
    stated = {(finding.kind, finding.value) for finding in found if not finding.fallback}
    rivals = Counter(kind for kind, _ in stated)
    for finding in found:
        is_doubtful = finding.value and (
            finding.passage.position in stretched
            or (redefines_days and finding.value.unit is Unit.DAYS)
            or (rivals[finding.kind] > 1 and _unusual_for(finding.value) is finding.kind)
        )
        yield replace(finding, certainty=UNSURE) if is_doubtful else finding


def _may_lengthen(limit: Limit) -> bool:
    """A period that is given for nothing in particular may belong to the window before it."""
    is_idle = limit.start is Start.UNSTATED and len(limit.text.split()) <= _IDLE_WORDS
    return "leeway" in limit.senses or (is_idle and limit.senses.isdisjoint(_BUSINESS))


def _grounds(limit: Limit) -> Window | None:
    """The window whose words the clause uses."""
    if limit.senses & {"claim", "bar"}:
        return kinds.CLAIM_WINDOW
    if limit.senses & {"raise", "other_duty"}:
        return None
    pays_guest = limit.senses & {"refund", "pass_on"} or {"guest", "pay"} <= limit.senses
    return kinds.PASS_THROUGH_WINDOW if pays_guest else None


def _chances(limit: Limit, taken: Collection[Window]) -> dict[Window, float]:
    """Little else in an agreement runs from the remittance."""
    verdict = classifier("windows").classify(limit.text)
    unlikely = {*taken, _unusual_for(limit.periods[0])} - {_grounds(limit)}
    odds = {
        kind: verdict[label] * (_UNLIKELY if kind in unlikely else 1)
        for kind, label in _LABELS.items()
    }
    if (grounded := _grounds(limit)) and _is_unexplained(limit):
        odds[grounded] *= _BORNE_OUT
    total = sum(odds.values()) + verdict["other"] * (_UNLIKELY if _is_unexplained(limit) else 1)
    return {kind: each / total for kind, each in odds.items()}


def _is_unexplained(limit: Limit) -> bool:
    """It runs from the remittance, and no word shows that it is for some other purpose."""
    return limit.start.is_remittance and not limit.senses & {"other_duty", "other_business"}


def _unusual_for(period: Period) -> Window | None:
    """Length helps to tell which window a vague clause sets. It never supplies a window."""
    days = period.count * (30 if period.unit is Unit.MONTHS else 1)
    if days <= _SHORT_DAYS:
        return kinds.CLAIM_WINDOW
    return kinds.PASS_THROUGH_WINDOW if days >= _LONG_DAYS else None


def _place(limit: Limit, taken: Collection[Window]) -> Iterator[Finding]:
    chances = _chances(limit, taken)
    kind = max(chances, key=chances.__getitem__)
    is_grounded = _grounds(limit) is kind
    stands_alone = limit.start.is_remittance or _is_about_refunds(limit, chances[kind])
    if chances[kind] < _EVEN or not stands_alone:
        for each, chance in chances.items():
            if chance >= _POSSIBLE:
                yield Finding(each, None, limit.passage, fallback=True)
        return
    is_hedged = _is_no_deadline(limit) or ("other_duty" in limit.senses and not is_grounded)
    certainty = min(
        _CERTAINTY_BY_START[limit.start],
        _certainty(chances[kind], is_grounded, by_elimination=bool(taken) and kind not in taken),
        UNSURE if is_hedged else SURE,
    )
    # A guess must not put a plain window in conflict, but a second plain window must.
    yields = is_hedged or not (
        is_grounded or chances[kind] >= (_EVEN if _is_unexplained(limit) else _CONVINCING)
    )
    for period in limit.periods:
        yield Finding(kind, period, limit.passage, certainty, fallback=yields)


def _is_no_deadline(limit: Limit) -> bool:
    """A hope, another party's time, or a least period, such as "not until 7 days after"."""
    lead_up = [word.text for word in limit.before[-1:]]
    is_a_wait = lead_up in (["until"], ["before"]) and "negation" in senses_of(limit.before)
    return is_a_wait or bool(limit.senses & {"hope", "not_ours", "floor"})


def _is_about_refunds(limit: Limit, chance: float) -> bool:
    """A clerk's bare "claims: 90 days" is, but a longer clause has to say so."""
    length = len(limit.text.split())
    says_so = bool(limit.senses & {"refund", "claim"}) or {"guest", "pay"} <= limit.senses
    return chance >= _PROBABLE and length <= (_MOST_WORDS if says_so else _TERSE_WORDS)


def _certainty(chance: float, is_grounded: bool, by_elimination: bool) -> float:
    if is_grounded:
        return SURE if chance >= _PROBABLE else LIKELY
    if chance < _CONVINCING:
        return UNSURE
    return FAIRLY_SURE if by_elimination else LIKELY


def _unmeasured(passage: Passage) -> Iterator[Finding]:
    """A limit in hours, or one that is garbled, is unread. "Promptly" is no limit at all."""
    model = classifier("windows")
    if "time_unit" in model.vocabulary.senses_in(passage.text):
        verdict = model.classify(passage.text)
        for kind, label in _LABELS.items():
            if verdict[label] >= _PROBABLE:
                yield Finding(kind, None, passage, fallback=True)
