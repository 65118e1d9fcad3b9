"""Which findings are in force, once drafts, expired terms and amendments are allowed for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from cases.reading.builtin.terms.findings import EVEN, POSSIBLE, Finding
from cases.reading.builtin.terms.passages import Passage, period_shares
from cases.reading.classifier import classifier
from cases.values.mentions.dates import dates_in
from ladder.periods import Period

# An amendment is compared with this many earlier findings, which keeps the work linear.
_MEMORY = 20


@dataclass(frozen=True, slots=True)
class _Standing:
    """The chances that a passage binds nobody, and that it takes the place of another."""

    void: float
    amending: float
    clause_numbers: frozenset[str]


def in_force(
    findings: Sequence[Finding], passages: Sequence[Passage], near: date | None
) -> list[Finding]:
    """The ordinary terms are laid down first; then each amendment is applied in turn."""
    own = defaultdict(list)
    for finding in findings:
        own[finding.passage.position].append(finding)
    stating = {each.passage.position for each in findings if each.chance >= EVEN}
    stating |= {passage.position for passage in passages if period_shares(passage.text)}
    terms: list[Finding] = []
    amendments = []
    for passage, standing in zip(passages, _standings(passages, stating), strict=True):
        found = [_unless_void(each, standing) for each in own[passage.position]]
        if standing.amending >= EVEN:
            amendments.append((passage, standing, found))
        else:
            terms += found
    for passage, standing, found in amendments:
        recent = terms[-_MEMORY:]
        changes = [each for each in found if each.value and each.chance >= EVEN]
        changes = changes or list(_bare_changes(passage, standing, recent)) or found
        if near and any(day > near for day in dates_in(passage.text)):
            terms += (replace(each, chance=1, unaccounted=passage.text) for each in changes)
        else:
            terms[-_MEMORY:] = [*_left_by(changes, standing, recent), *changes]
    return terms


def _standings(passages: Sequence[Passage], stating: set[int]) -> list[_Standing]:
    """A passage that states no term may speak for the one after it, or the one before."""
    standings = list(map(_standing, passages))
    for at in range(1, len(passages)):
        one, other = standings[at - 1 : at + 1]
        is_one_sentence = passages[at - 1].sentence is passages[at].sentence
        is_elsewhere = bool(other.clause_numbers - one.clause_numbers)
        announces = passages[at - 1].text.endswith(":")
        if other.void >= EVEN and at not in stating and not is_elsewhere:
            if is_one_sentence or one.amending >= POSSIBLE:
                standings[at - 1] = other
        elif at in stating and at - 1 not in stating and max(one.void, one.amending) >= EVEN:
            leads_in = is_one_sentence or announces or (one.amending >= EVEN and not is_elsewhere)
            standings[at] = one if leads_in else other
    return standings


def _standing(passage: Passage) -> _Standing:
    verdict = classifier("standing").classify(passage.text)
    return _Standing(verdict["void"], verdict["amending"], passage.clause_numbers)


def _unless_void(finding: Finding, standing: _Standing) -> Finding:
    """A clause that seems void stays just possible, so a person sees it if there is no other."""
    least = POSSIBLE if finding.chance >= EVEN else 0
    return replace(finding, chance=max(finding.chance * (1 - standing.void), least))


def _bare_changes(passage: Passage, standing: _Standing, terms: list[Finding]) -> Iterator[Finding]:
    """ "In clause 7, for 30 days read 21" takes its meaning from clause 7."""
    periods = [period for share in period_shares(passage.text) for period in share.values]
    stated = [old for old in terms if old.value and old.chance >= EVEN]
    meant = [
        old
        for old in stated
        if standing.clause_numbers & old.passage.clause_numbers or old.value in periods
    ]
    follows = [old for old in stated if periods and old.passage.position == passage.position - 1]
    for old in meant or follows:
        new = [period for period in periods if period != old.value]
        if len(new) == 1 and isinstance(old.value, Period):
            yield Finding(old.kind, new[0], passage, min(old.chance, standing.amending))
        elif old.passage.sentence is not passage.sentence and (
            not periods or isinstance(old.value, Period)
        ):
            yield Finding(old.kind, None, passage, standing.amending)


def _left_by(
    changes: list[Finding], standing: _Standing, terms: list[Finding]
) -> Iterator[Finding]:
    """An amendment that names some other clause leaves this one standing, and in conflict."""
    changed = {each.kind for each in changes if each.chance >= EVEN}
    for old in terms:
        named, own = standing.clause_numbers, old.passage.clause_numbers
        if old.kind not in changed or (old.value and named and own and not named & own):
            yield old
        elif (unamended := old.chance * (1 - standing.amending)) >= POSSIBLE:
            yield replace(old, chance=unamended)
