"""Who ends up with the commission, on what a passage explicitly says."""

from collections.abc import Iterator, Sequence

from cases.reading.builtin.terms.clauses import Clause, clauses_of
from cases.reading.builtin.terms.mention import Mention
from cases.reading.builtin.terms.predicates import PREDICATES
from cases.reading.builtin.terms.statement import statement_in
from cases.reading.builtin.terms.stays import allows_only_on_stays
from cases.reading.classifier.vocabulary import Word, senses_of
from ladder.values import CommissionTerm

OCCASIONS = frozenset({"cancellation", "refund"})
_UNSPOKEN = -1


def outcomes(words: Sequence[Word]) -> dict[CommissionTerm, bool]:
    """Each outcome that the passage provides for, and whether some clause puts it plainly."""
    if allows_only_on_stays(words):
        return {CommissionTerm.REBATED: "give_back" not in senses_of(words)}
    main, riders = clauses_of(words)
    excepted = any(map(_excepts_cancellation, riders))
    occasion_heads_all = any(senses_of(rider) & OCCASIONS for rider in riders)
    applies_throughout = occasion_heads_all or not senses_of(words) & OCCASIONS
    found: dict[CommissionTerm, bool] = {}
    for mention in _mentions(main):
        senses = senses_of(mention.words)
        is_elsewhere = senses & {"stay", "no_show"} and not senses & OCCASIONS
        statement = statement_in(mention)
        if statement and (occasion_heads_all or not is_elsewhere):
            keeps = statement.keeps != excepted
            term = CommissionTerm.RETAINED if keeps else CommissionTerm.REBATED
            applies = applies_throughout or bool(senses & {*OCCASIONS, "give_back"})
            found[term] = found.get(term) or (statement.is_plain and applies and not excepted)
    return found


def is_excepted(words: Sequence[Word]) -> bool:
    """Whether the passage gives a rule for every occasion but a cancellation."""
    return any(map(_excepts_cancellation, clauses_of(words)[1]))


def _excepts_cancellation(rider: Clause) -> bool:
    """As in "unless it is cancelled" and "if it is not cancelled", but not "cancelled or not"."""
    at = next((at for at, word in enumerate(rider) if word.means("cancellation")), None)
    if at is None:
        return False
    return rider[0].means("exception") != ("negation" in senses_of(rider[max(at - 3, 0) : at]))


def _mentions(clauses: Sequence[Clause]) -> Iterator[Mention]:
    """Once commission is named, later clauses may go on about it, until other money comes up."""
    is_topic = False
    for clause in clauses:
        at = next((at for at, word in enumerate(clause) if word.means("commission")), None)
        if at is None and is_topic:
            at = _understood_in(clause)
        is_topic = at is not None or (is_topic and "money" not in senses_of(clause))
        if at is not None:
            yield Mention(clause, at)


def _understood_in(clause: Clause) -> int | None:
    """Where the commission stands as "it", or goes unspoken, as in "and is not kept"."""
    if "money" in senses_of(clause[:4]):
        return None
    for index, word in enumerate(clause):
        if word.text in {"it", "same"}:
            return index
    has_no_subject = clause[0].means("be", "modal", "negation", *PREDICATES)
    has_no_object = "be" in senses_of(clause[:3]) or len(clause) <= 3
    return _UNSPOKEN if has_no_subject and has_no_object else None
