"""Which findings are in force, once drafts, expired terms and amendments are allowed for."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from functools import partial
from typing import Any

from cases.reading.builtin.terms.findings import FAIRLY_SURE, UNSURE, Finding
from cases.reading.builtin.terms.passages import Passage
from cases.reading.builtin.terms.standing import (
    Standing,
    changes_a_period,
    disapplies,
    speaks_of_change,
    standings_of,
)
from cases.values.mentions.periods import periods_in
from ladder import kinds
from ladder.kinds import Kind

Terms = dict[Kind[Any], list[Finding]]

# An amendment is compared with this many earlier findings, which keeps the work linear.
_MEMORY = 20


def in_force(
    findings: Sequence[Finding], passages: Sequence[Passage], near: date | None
) -> list[Finding]:
    """The ordinary terms are laid down first; then each amendment is applied in turn."""
    stating = {each.passage.position for each in findings if each.value}
    standings = standings_of(passages, stating, near)
    terms: Terms = defaultdict(list)
    own = defaultdict(list)
    for finding in findings:
        if standings[finding.passage.position] is Standing.PLAIN:
            terms[finding.kind].append(finding)
        else:
            own[finding.passage.position].append(finding)
    for passage, standing in zip(passages, standings, strict=True):
        if standing in {Standing.AMENDING, Standing.DOUBTFUL}:
            changes = _changes(passage, own[passage.position], terms)
            for new in changes:
                _amend(terms[new.kind], new, standing)
            if not changes and changes_a_period(passage):
                _cast_doubt(terms, lambda old: old.kind is not kinds.COMMISSION_TERM)
        elif standing is Standing.PLAIN and passage.position not in stating and disapplies(passage):
            _cast_doubt(terms, partial(_is_cited_by, passage))
    return [finding for group in terms.values() for finding in _unless_superseded(group)]


def _cast_doubt(terms: Terms, is_affected: Callable[[Finding], bool]) -> None:
    """For words that bear on a term in some way that we cannot follow."""
    for group in terms.values():
        group[-_MEMORY:] = [
            replace(old, certainty=UNSURE) if is_affected(old) else old for old in group[-_MEMORY:]
        ]


def _is_cited_by(passage: Passage, finding: Finding) -> bool:
    is_named = bool(passage.clause_numbers & finding.passage.clause_numbers)
    return is_named and passage.sentence is not finding.passage.sentence


def _unless_superseded(group: list[Finding]) -> list[Finding]:
    """Terms that conflict amid talk of change may be an amendment that we failed to follow."""
    values = {each.value for each in group if not each.fallback}
    if len(values) > 1 and any(speaks_of_change(each.passage) for each in group):
        return [replace(each, certainty=UNSURE) for each in group]
    return group


def _changes(passage: Passage, own: list[Finding], terms: Terms) -> list[Finding]:
    """What it plainly says; failing that, what it does to the clause that it names."""
    plain = [each for each in own if each.value and not each.fallback]
    changes = plain or list(_bare_changes(passage, own, terms))
    return changes or list(_unnamed_change(passage, terms)) or own


def _unnamed_change(passage: Passage, terms: Terms) -> Iterator[Finding]:
    """ "That period is cut to 14 days" most likely means the window just before it."""
    for kind in (kinds.PASS_THROUGH_WINDOW, kinds.CLAIM_WINDOW):
        if any(old.passage.position == passage.position - 1 for old in terms[kind][-_MEMORY:]):
            yield from (Finding(kind, new, passage) for new in periods_in(passage.text)[-1:])


def _bare_changes(passage: Passage, own: list[Finding], terms: Terms) -> Iterator[Finding]:
    """ "In clause 7, for 30 days read 21" takes its meaning from clause 7."""
    periods = periods_in(passage.text)
    for kind, group in terms.items():
        for old in group[-1:]:
            is_named = bool(passage.clause_numbers & old.passage.clause_numbers)
            new = [period for period in periods if period != old.value]
            if kind is not kinds.COMMISSION_TERM and new and (is_named or old.value in periods):
                certainty = min(old.certainty, FAIRLY_SURE if len(new) == 1 else UNSURE)
                yield Finding(kind, new[-1], passage, certainty)
            elif is_named and not periods and passage.sentence is not old.passage.sentence:
                guess = next((each.value for each in own if each.kind is kind), None)
                yield Finding(kind, guess, passage)


def _amend(group: list[Finding], new: Finding, standing: Standing) -> None:
    if standing is Standing.DOUBTFUL:
        group.append(replace(new, certainty=UNSURE))
        return
    recent = group[-_MEMORY:]
    left = [old for old in recent if not _replaces(new, old)]
    if len(left) < len(recent):
        new = replace(new, certainty=min(new.certainty, FAIRLY_SURE), fallback=False)
    group[-_MEMORY:] = [*left, new]


def _replaces(new: Finding, old: Finding) -> bool:
    """An amendment that names some other clause leaves this one standing, and in conflict."""
    named, own = new.passage.clause_numbers, old.passage.clause_numbers
    if named & own or old.value is None:
        return True
    return new.value is not None and not new.fallback and not (named and own)
