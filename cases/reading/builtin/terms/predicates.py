"""Which word of a clause says what happens to the commission."""

from cases.reading.builtin.terms.mention import PARTIES, PREPOSITIONS, RELATIVES, Mention
from cases.reading.classifier.vocabulary import senses_of

PREDICATES = ("hold", "less", "stand", "give_back", "nonreturnable")

_REACH = 14
_OTHER_MONEY = frozenset({"refund", "money"})
_ACCOMPANYING = frozenset({"along with", "together with", "as well as"})


def predicate_of(mention: Mention) -> int | None:
    """A doing word outranks "due" or "payable", a main verb a participle, and the near the far."""

    def rank(index: int) -> tuple[bool, bool, int]:
        is_static = mention.words[index].means("stand", "have")
        return is_static, mention.is_in_subject(index), abs(index - mention.at)

    nearby = range(max(mention.at - _REACH, 0), min(mention.at + _REACH, len(mention.words)))
    return min((index for index in nearby if _governs(mention, index)), key=rank, default=None)


def _governs(mention: Mention, index: int) -> bool:
    word = mention.words[index]
    if word.text == "back":
        # In "holds its fee back", the verb has already said what happens.
        return index == mention.at + 1 and "hold" not in senses_of(mention.words[:index][-4:])
    if word.text == "after":
        between = mention.words[index + 1 : mention.at]
        return index < mention.at and all(each.means("determiner", *PARTIES) for each in between)
    if word.text in {"stand", "stands"} and mention.word(index + 1).means("undo"):
        return False
    if word.text in {"have", "has"}:
        return index == mention.at - 1 or (index == mention.at - 2 and _is_owned(mention))
    if word.text in {"go", "goes"}:
        return mention.word(index + 1).text == "to"
    if not word.means(*PREDICATES) or _is_the_refund(mention, index):
        return False
    if word.means("less") and index in mention.undoings:
        return False
    if word.text in _ACCOMPANYING and mention.is_done_away:
        return False
    return _takes_it(mention, index) if index < mention.at else _is_said_of_it(mention, index)


def _is_owned(mention: Mention) -> bool:
    return mention.word(mention.at - 1).means("determiner")


def _is_the_refund(mention: Mention, index: int) -> bool:
    """The word is a predicate in "we refund our fee", but not in "out of the refund"."""
    previous = mention.word(index - 1)
    is_a_verb = previous.means("be", "modal") or previous.text in {"we", "to"}
    if is_a_verb or not mention.words[index].means("refund"):
        return False
    if index > mention.at:
        return not previous.means("negation", "commission")
    between = mention.words[index + 1 : mention.at]
    return not all(word.means("determiner", *PARTIES) or word.text == "of" for word in between)


def _takes_it(mention: Mention, verb: int) -> bool:
    """Whether the commission is the object of a predicate that comes before it."""
    word, between = mention.words[verb], mention.words[verb + 1 : mention.at]
    if word.means("less"):
        return PREPOSITIONS.isdisjoint(each.text for each in between)
    return word.means("hold") or not senses_of(between) & _OTHER_MONEY


def _is_said_of_it(mention: Mention, verb: int) -> bool:
    """In "no fee is due on nights refunded", it is the nights that are refunded."""
    word, lead_up = mention.words[verb], mention.words[mention.at + 1 : verb][-3:]
    recent = [each.text for each in lead_up]
    is_transitive = mention.word(verb + 1).text not in PREPOSITIONS
    if is_transitive and senses_of(mention.words[verb + 1 : verb + 3]) & _OTHER_MONEY:
        return word.means("hold")
    if mention.at < mention.auxiliary < verb <= mention.auxiliary + 2:
        return True
    is_purpose = recent[-2:] == ["to", "be"] and "money" in senses_of(lead_up)
    if is_purpose or not RELATIVES.isdisjoint(recent):
        return False
    is_finite = bool(senses_of(lead_up[-2:]) & {"be", "modal", "negation"})
    is_participle = word.text.split()[0].endswith(("ed", "id", "ing"))
    return is_finite or not is_participle or PREPOSITIONS.isdisjoint(recent)
