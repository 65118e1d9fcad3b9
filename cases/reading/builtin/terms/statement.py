"""What one clause does with the commission, from its predicate, its parties and its negations.

One predicate bears on the commission: the intermediary holds it, or gives it back. Each negation
reverses that, and so does its being the other side who holds it.
"""

from dataclasses import dataclass
from functools import cached_property

from cases.reading.builtin.terms.clauses import Clause
from cases.reading.classifier.vocabulary import Word, senses_of

PREDICATES = ("hold", "less", "stand", "give_back", "nonreturnable")
_PARTIES = ("guest", "property", "intermediary", "we", "you")
_PREPOSITIONS = frozenset({"to", "by", "from", "of", "for", "with", "on", "against", "in"})
_BEFORE_NOUNS = frozenset({"after", "without", "any", "a", "the"})
_BEFORE_VERBS = frozenset({"to", "do", "does", "still"})
_RELATIVES = frozenset({"that", "which", "who"})
_NOTHING = frozenset({"nothing", "none", "nil", "free"})
_NEAR, _REACH = 10, 14


@dataclass(frozen=True)
class Statement:
    """A clause, and the index of the commission in it."""

    words: Clause
    at: int

    @cached_property
    def keeps(self) -> bool | None:
        """Whether the intermediary has the commission, or None where nothing says."""
        verb = self._predicate
        if verb is None and not self._is_done_away():
            return True if "exception" in senses_of(self.words[: self.at][-2:]) else None
        if verb is not None and self._is_unattached_right(verb):
            return None
        favoured = verb is None or self._favours_intermediary(verb)
        return favoured == (self._reversals() % 2 == 0)

    @property
    def is_plain(self) -> bool:
        """Stacked or stray reversals, and any verb that was not understood, are easily misread."""
        verb = self.at if self._predicate is None else self._predicate
        negations = [at for at, word in enumerate(self.words) if word.means("negation")]
        undoings = list(filter(self._undoes, range(len(self.words))))
        is_infinitive = any(word.text == "to" for word in self.words[max(verb - 3, 0) : verb])
        return (
            len(negations) <= 1
            and len(undoings) <= 1
            and all(at <= self._reach for at in negations)
            and abs(verb - self.at) <= _NEAR
            and (not is_infinitive or self._is_licensed(verb))
            and (not self._is_in_subject(verb) or self._ends_in_a_known_verb())
        )

    @cached_property
    def _reach(self) -> int:
        """How many words bear on the result: in "keeping fees is not allowed", all of them."""
        verb = self._predicate
        if verb is None or self._is_in_subject(verb):
            return len(self.words)
        return max(verb, self.at) + 1

    @cached_property
    def _auxiliary(self) -> int:
        """Where the subject ends, at the main clause's "is" or "shall"."""
        for index, word in enumerate(self.words):
            if word.means("be", "modal") and self._word(index - 1).text not in _RELATIVES:
                return index
        return -1

    def _is_in_subject(self, verb: int) -> bool:
        """As in "fees paid are ..." and "the right to a fee lapses"."""
        if self._word(verb).means("entitlement") and "undo" in senses_of(self.words[self.at :]):
            return True
        has_a_doer = senses_of(self.words[:verb][-3:]) & {*_PARTIES} and verb < self.at
        return max(verb, self.at) < self._auxiliary and not has_a_doer

    def _ends_in_a_known_verb(self) -> bool:
        return bool(senses_of(self.words[self._auxiliary :]) & {"undo", "licence", "stand"})

    def _is_licensed(self, verb: int) -> bool:
        """ "Entitled to keep" is understood, but "declines to keep" might not be."""
        links = [at for at in range(verb) if self.words[at].text == "to"]
        is_undertaken = self._word(links[-1] - 1).means("modal", "be", "negation", "we")
        return is_undertaken or bool(senses_of(self.words[:verb]) & {"licence", "entitlement"})

    def _word(self, index: int) -> Word:
        return self.words[index] if 0 <= index < len(self.words) else Word("")

    @cached_property
    def _predicate(self) -> int | None:
        """The nearest that governs the commission; a doing word outranks "due" or "payable"."""
        nearby = range(max(self.at - _REACH, 0), min(self.at + _REACH, len(self.words)))
        return min(
            filter(self._governs, nearby),
            key=lambda index: (
                self.words[index].means("stand"),
                self._is_in_subject(index),
                abs(index - self.at),
            ),
            default=None,
        )

    def _governs(self, index: int) -> bool:
        word = self.words[index]
        if word.text == "back":
            return index == self.at + 1
        if not word.means(*PREDICATES) or self._is_the_refund(index):
            return False
        if word.text in {"along with", "together with", "as well as"} and self._is_done_away():
            return False
        if index < self.at:
            has_other_object = senses_of(self.words[index + 1 : self.at]) & {"refund", "money"}
            return word.means("hold") or not has_other_object
        following = self.words[index + 1 : index + 3]
        is_transitive = self._word(index + 1).text not in _PREPOSITIONS
        if is_transitive and senses_of(following) & {"refund", "money"}:
            return word.means("hold")
        return not self._describes_something_else(index)

    def _is_unattached_right(self, verb: int) -> bool:
        """ "The agent X-es its claim to fees" turns on the unknown X."""
        known = senses_of(self.words) & {"have", "negation", "be", "modal", "undo"}
        return self.words[verb].text in {"claim", "right", "title"} and not known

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
        if index > self._auxiliary > self.at and index - self._auxiliary <= 2:
            return False
        if is_purpose or not _RELATIVES.isdisjoint(recent):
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
        # A refund "reduced by" or "for" commission leaves the commission whole.
        is_the_cause = self._word(index + 1).text in {"by", "for"} and index < self.at
        return word.means("undo") and not is_the_cause

    def _reversals(self) -> int:
        """A "nor" counts only where it opens the clause: "neither ... nor" denies once."""
        within = range(self._reach)
        ends_in_nothing = self._word(self._reach).text in _NOTHING or self.words[-1].text == "free"
        return (
            sum(self.words[at].means("negation") or self._undoes(at) for at in within)
            + (self.words[0].means("nor") and "negation" not in senses_of(self.words))
            + ends_in_nothing
        )

    def _favours_intermediary(self, verb: int) -> bool:
        word = self.words[verb]
        actor = self._party_after(verb, "by") or self._subject(verb)
        if word.means("nonreturnable", "less"):
            return True
        if word.means("give_back"):
            return self._word(verb + 1).means("reflexive")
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
