"""Who ends up with the commission, worked out from predicate, party and negation.

A clause that speaks of commission has one predicate that bears on it: the intermediary holds it,
or gives it back. Each negation reverses that, and so does its being the other side who holds it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from cases.reading.builtin.terms.clauses import Clause, main_clauses
from cases.reading.classifier.vocabulary import Word, senses_of
from ladder.values import CommissionTerm

_PREDICATES = ("hold", "less", "stand", "give_back", "nonreturnable")
_PARTIES = ("guest", "property", "intermediary", "we", "you")
_PREPOSITIONS = frozenset({"to", "by", "from", "of", "for", "with", "on", "against", "in"})
_BEFORE_NOUNS = frozenset({"after", "without", "any", "a", "the"})
_BEFORE_VERBS = frozenset({"to", "do", "does", "still"})
_NOTHING = frozenset({"nothing", "none", "nil", "free"})
_REACH = 14
_UNSPOKEN = -1


def outcomes(words: Sequence[Word]) -> set[CommissionTerm]:
    """What the passage explicitly provides. Two outcomes mean that it points both ways."""
    if allows_only_on_stays(words):
        return {CommissionTerm.REBATED}
    found = set()
    topical = False
    for clause in main_clauses(words):
        at = _commission_in(clause, topical)
        topical = at is not None or (topical and "money" not in senses_of(clause))
        if at is not None and (kept := _Statement(clause, at).keeps()) is not None:
            found.add(CommissionTerm.RETAINED if kept else CommissionTerm.REBATED)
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
    if not topical or "money" in senses_of(clause):
        return None
    for index, word in enumerate(clause):
        if word.text in {"it", "same"}:
            return index
    has_no_subject = clause[0].means("be", "modal", "negation", *_PREDICATES)
    has_no_object = "be" in senses_of(clause[:3]) or len(clause) <= 3
    return _UNSPOKEN if has_no_subject and has_no_object else None


@dataclass(frozen=True, slots=True)
class _Statement:
    """A clause, and the index of the commission in it."""

    words: Clause
    at: int

    def keeps(self) -> bool | None:
        """Whether the intermediary has the commission, or None where nothing says."""
        verb = self._predicate()
        if verb is None:
            if self._is_done_away():
                return self._reversals(len(self.words)) % 2 == 0
            return True if "exception" in senses_of(self.words[: self.at][-2:]) else None
        if self._word(verb).means("stand") and self._has_unread_verb(verb):
            return None
        # "The right to commission lapses": the verb that counts comes later.
        is_subject = self._word(verb).means("entitlement") and "undo" in senses_of(self.words)
        end = len(self.words) if is_subject else max(verb, self.at) + 1
        return self._favours_intermediary(verb) == (self._reversals(end) % 2 == 0)

    def _word(self, index: int) -> Word:
        return self.words[index] if 0 <= index < len(self.words) else Word("")

    def _predicate(self) -> int | None:
        """The nearest that governs the commission; a doing word outranks "due" or "payable"."""
        nearby = range(max(self.at - _REACH, 0), min(self.at + _REACH, len(self.words)))
        return min(
            filter(self._governs, nearby),
            key=lambda index: (self.words[index].means("stand"), abs(index - self.at)),
            default=None,
        )

    def _governs(self, index: int) -> bool:
        word = self.words[index]
        if word.text == "back":
            return index == self.at + 1
        if not word.means(*_PREDICATES) or self._is_the_refund(index):
            return False
        if index < self.at:
            has_other_object = senses_of(self.words[index + 1 : self.at]) & {"refund", "money"}
            return word.means("hold") or not has_other_object
        following = self.words[index + 1 : index + 3]
        is_transitive = self._word(index + 1).text not in _PREPOSITIONS
        if is_transitive and senses_of(following) & {"refund", "money"}:
            return word.means("hold")
        return not self._describes_something_else(index)

    def _has_unread_verb(self, verb: int) -> bool:
        """ "Fees paid are X-ed" and "the agent X-es its claim to fees" turn on the unknown X."""
        if "undo" in senses_of(self.words):
            return False
        if self.words[verb].text in {"claim", "right", "title"}:
            return not senses_of(self.words[:verb]) & {"have", "negation", "modal"}
        rest = takewhile(
            lambda word: word.text not in {"that", "which"}, self.words[max(verb, self.at) + 1 :]
        )
        is_finite = verb < self.at or senses_of(self.words[self.at : verb]) & {"be", "modal"}
        return not is_finite and bool(senses_of(rest) & {"be", "modal"})

    def _is_the_refund(self, index: int) -> bool:
        """The word is a predicate in "we refund our fee", but not in "out of the refund"."""
        if not self.words[index].means("refund"):
            return False
        previous = self._word(index - 1)
        if previous.means("be", "modal") or previous.text in {"we", "to"}:
            return False
        if index > self.at:
            return not previous.means("negation", "commission")
        between = self.words[index + 1 : self.at]
        return not all(w.means("determiner", *_PARTIES) or w.text == "of" for w in between)

    def _describes_something_else(self, index: int) -> bool:
        """In "no fee is due on nights refunded", it is the nights that are refunded."""
        between = self.words[self.at + 1 : index]
        recent = [word.text for word in between[-3:]]
        is_purpose = recent[-2:] == ["to", "be"] and "money" in senses_of(between[-3:])
        if is_purpose or "that" in recent or "which" in recent:
            return True
        if senses_of(between[-2:]) & {"be", "modal", "negation"}:
            return False
        is_participle = self.words[index].text.split()[0].endswith(("ed", "id", "ing"))
        return is_participle and not _PREPOSITIONS.isdisjoint(recent)

    def _is_done_away(self) -> bool:
        """With no predicate, there may yet be "waives its fee", "no fee" or "fee: nil"."""
        return (
            "undo" in senses_of(self.words)
            or any(map(self._undoes, range(len(self.words))))
            or self._word(self.at - 1).text == "no"
            or self.words[-1].text in _NOTHING - {"nothing"}
        )

    def _undoes(self, index: int) -> bool:
        word = self.words[index]
        if word.means("cancellation"):
            cancels_it = word.text in {"cancel", "cancels"} and 0 < self.at - index <= 2
            return cancels_it or (self._word(index - 1).means("be") and 0 < index - self.at <= 3)
        # A refund "reduced by commission" leaves the commission whole.
        by_commission = self._word(index + 1).text == "by" and index < self.at
        return word.means("undo") and not by_commission

    def _reversals(self, end: int) -> int:
        """A "nor" counts only where it opens the clause: "neither ... nor" denies once."""
        return (
            sum(self.words[index].means("negation") or self._undoes(index) for index in range(end))
            + self.words[0].means("nor")
            + (self._word(end).text in _NOTHING or self.words[-1].text == "free")
        )

    def _favours_intermediary(self, verb: int) -> bool:
        word = self.words[verb]
        actor = self._party_after(verb, "by") or self._subject(verb)
        if word.means("nonreturnable", "less"):
            return True
        if word.means("give_back"):
            return False
        if word.means("burden") and "undo" not in senses_of(self.words):
            return not (actor and actor.means("intermediary", "we"))
        if word.means("hold", "entitlement"):
            return not self._is_other_side(actor)
        return not self._is_other_side(self._party_after(verb, "to", "with"))

    def _subject(self, verb: int) -> Word | None:
        """The last party that stands before a verb, where the predicate is an active verb."""
        is_noun = self._word(verb - 1).text in _PREPOSITIONS - {"to"} | _BEFORE_NOUNS
        if verb > self.at or (is_noun and not self.words[verb].means("entitlement")):
            return None
        for index in reversed(range(verb)):
            following = self.words[index + 1]
            acts = index + 1 == verb or following.means("modal", "be", "have", "negation")
            if self.words[index].means(*_PARTIES) and (acts or following.text in _BEFORE_VERBS):
                return self.words[index]
        return None

    def _party_after(self, verb: int, *links: str) -> Word | None:
        for index in range(verb + 1, verb + 6):
            at = index + 1 + (self._word(index + 1).text == "the")
            party, owns = self._word(at), self._word(at + 1).text == "'s"
            if self._word(index).text in links and party.means(*_PARTIES) and not owns:
                return party
        return None

    def _is_other_side(self, party: Word | None) -> bool:
        """A pronoun is the other side in "you keep our fee" and "we keep your fee"."""
        if party is None:
            return False
        owner = self._word(self.at - 1).text
        crossed = (party.means("you") and owner == "our") or (party.means("we") and owner == "your")
        return crossed or party.means("guest", "property")
