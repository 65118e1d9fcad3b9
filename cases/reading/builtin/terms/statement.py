"""What one clause does with the commission, from its predicate, its parties and its negations.

One predicate bears on the commission: the intermediary holds it, or gives it back. Each negation
reverses that, and so does its being the other side who holds it.
"""

from dataclasses import dataclass

from cases.reading.builtin.terms.mention import NIL, Mention
from cases.reading.builtin.terms.predicates import predicate_of
from cases.reading.builtin.terms.sides import falls_on_other_side, favours_intermediary
from cases.reading.classifier.vocabulary import senses_of

_NEAR = 10


@dataclass(frozen=True, slots=True)
class Statement:
    """Whether the intermediary has the commission, and whether the clause is hard to misread."""

    keeps: bool
    is_plain: bool


def statement_in(mention: Mention) -> Statement | None:
    if falls_on_other_side(mention):
        return Statement(keeps=_is_reversed(mention, len(mention.words)), is_plain=False)
    verb = predicate_of(mention)
    if verb is None:
        return _without_predicate(mention)
    if _is_an_unattached_right(mention, verb):
        return None
    # In "keeping fees is not allowed", what bears on the predicate runs to the clause's end.
    reach = len(mention.words) if mention.is_in_subject(verb) else max(verb, mention.at) + 1
    return Statement(
        keeps=favours_intermediary(mention, verb) != _is_reversed(mention, reach),
        is_plain=_reverses_simply(mention, reach) and _is_understood(mention, verb),
    )


def _without_predicate(mention: Mention) -> Statement | None:
    """As in "waives its fee", or "everything back except our fee"."""
    reach = len(mention.words)
    if mention.is_done_away:
        return Statement(not _is_reversed(mention, reach), _reverses_simply(mention, reach))
    is_excepted = "exception" in senses_of(mention.words[: mention.at][-2:])
    return Statement(keeps=True, is_plain=False) if is_excepted else None


def _is_an_unattached_right(mention: Mention, verb: int) -> bool:
    """In "the agent X-es its claim to fees", all turns on the unknown X."""
    known = senses_of(mention.words) & {"have", "negation", "be", "modal", "undo"}
    return mention.words[verb].text in {"claim", "right", "title"} and not known


def _is_reversed(mention: Mention, reach: int) -> bool:
    """A "nor" counts only where it opens the clause, for "neither ... nor" denies once."""
    words = mention.words
    negations = sum(word.means("negation") for word in words[:reach])
    undoings = sum(index < reach for index in mention.undoings)
    opens_with_nor = words[0].means("nor") and not negations
    ends_in_nothing = mention.word(reach).text in {*NIL, "nothing"} or words[-1].text == "free"
    return (negations + undoings + opens_with_nor + ends_in_nothing) % 2 == 1


def _reverses_simply(mention: Mention, reach: int) -> bool:
    """Stacked reversals are easily misread, and so is a stray one."""
    negations = [index for index, word in enumerate(mention.words) if word.means("negation")]
    return len(negations) <= 1 and len(mention.undoings) <= 1 and max([0, *negations]) <= reach


def _is_understood(mention: Mention, verb: int) -> bool:
    """No unknown verb stands over the predicate, as in "declines to keep" or "fees paid are X"."""
    words = mention.words
    if abs(verb - mention.at) > _NEAR:
        return False
    if mention.is_in_subject(verb):
        return bool(senses_of(words[max(mention.auxiliary, 0) :]) & {"undo", "licence", "stand"})
    link = next((at for at in range(max(verb - 3, 0), verb) if words[at].text == "to"), None)
    if link is None or mention.word(link - 1).means("modal", "be", "negation", "we"):
        return True
    return bool(senses_of(words[:verb]) & {"licence", "entitlement"})
