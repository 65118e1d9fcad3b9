"""Who ends up with the commission, on what a passage explicitly says."""

from collections.abc import Sequence

from cases.reading.builtin.terms.clauses import Clause, main_clauses
from cases.reading.builtin.terms.statement import PREDICATES, Statement
from cases.reading.classifier.vocabulary import Word, senses_of
from ladder.values import CommissionTerm

_UNSPOKEN = -1


def outcomes(words: Sequence[Word]) -> dict[CommissionTerm, bool]:
    """Each outcome that the passage provides for, and whether some clause puts it plainly."""
    if allows_only_on_stays(words):
        return {CommissionTerm.REBATED: "give_back" not in senses_of(words)}
    found: dict[CommissionTerm, bool] = {}
    topical = False
    for clause in main_clauses(words):
        at = _commission_in(clause, topical)
        topical = at is not None or (topical and "money" not in senses_of(clause))
        statement = None if at is None else Statement(clause, at)
        if statement and statement.keeps is not None:
            term = CommissionTerm.RETAINED if statement.keeps else CommissionTerm.REBATED
            found[term] = found.get(term, False) or statement.is_plain
        elif clause[0].text == "not" and "cancellation" in senses_of(clause):
            # "Due on stays, not on cancellations" takes back what it seemed to say.
            found = dict.fromkeys(found, False)
    return found


def allows_only_on_stays(words: Sequence[Word]) -> bool:
    """Commission "only on stays", "not until the stay" or "only on what the hotel keeps"."""
    senses = senses_of(words)
    unless = "exception" in senses or any(word.text == "until" for word in words)
    exclusive = "only" in senses or (unless and "negation" in senses)
    return exclusive and ("stay" in senses or _property_keeps(words))


def _property_keeps(words: Sequence[Word]) -> bool:
    return any(
        word.means("hold")
        and senses_of(words[max(index - 2, 0) : index + 4]) & {"property", "you"}
        and "commission" not in senses_of(words[index : index + 4])
        for index, word in enumerate(words)
    )


def _commission_in(clause: Clause, topical: bool) -> int | None:
    """Where the commission stands: as itself, as "it", or unspoken, as in "and is not kept"."""
    for index, word in enumerate(clause):
        if word.means("commission"):
            return index
    if not topical or "money" in senses_of(clause[:4]):
        return None
    for index, word in enumerate(clause):
        if word.text in {"it", "same"}:
            return index
    has_no_subject = clause[0].means("be", "modal", "negation", *PREDICATES)
    has_no_object = "be" in senses_of(clause[:3]) or len(clause) <= 3
    return _UNSPOKEN if has_no_subject and has_no_object else None
