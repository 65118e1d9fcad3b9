"""Which side a predicate favours, given who does it and to whom."""

from cases.reading.builtin.terms.mention import PARTIES, PREPOSITIONS, Mention
from cases.reading.classifier.vocabulary import Word

_BEFORE_NOUNS = PREPOSITIONS - {"to"} | {"after", "without", "any", "a", "the"}
_BEFORE_VERBS = frozenset({"to", "do", "does", "still"})
_REACH = 5
_NOBODY = Word("")


def favours_intermediary(mention: Mention, verb: int) -> bool:
    """Leaves negation aside. "The Hotel may keep the commission" favours the hotel."""
    word = mention.words[verb]
    doer = _party_after(mention, verb, "by") or _subject(mention, verb) or _NOBODY
    if word.means("nonreturnable", "less"):
        return True
    if word.means("give_back"):
        regains = word.means("regain") and doer.means("intermediary", "we")
        payee = _party_after(mention, verb, "to") or _NOBODY
        return regains or payee.means("intermediary") or mention.word(verb + 1).means("reflexive")
    if word.means("burden") and not mention.undoings:
        return not doer.means("intermediary", "we")
    if word.means("hold", "entitlement", "have"):
        return not _is_other_side(mention, doer)
    return not _is_other_side(mention, _party_after(mention, verb, "to", "with") or _NOBODY)


def falls_on_other_side(mention: Mention) -> bool:
    """As in "the Guest forfeits the commission"."""
    return any(
        mention.word(at - 1).means("guest", "property") and mention.words[at].means("suffer")
        for at in mention.undoings
    )


def _subject(mention: Mention, verb: int) -> Word | None:
    """The last party that stands before a verb, where the predicate is an active verb."""
    is_a_noun = mention.word(verb - 1).text in _BEFORE_NOUNS
    if verb > mention.at or (is_a_noun and not mention.words[verb].means("entitlement")):
        return None
    for index in reversed(range(verb)):
        word, following = mention.words[index : index + 2]
        acts = index + 1 == verb or following.means("modal", "be", "have", "negation", "undo")
        if word.means(*PARTIES) and (acts or following.text in _BEFORE_VERBS):
            return word
    return None


def _party_after(mention: Mention, verb: int, *links: str) -> Word | None:
    for link in range(verb + 1, verb + 1 + _REACH):
        at = link + 2 if mention.word(link + 1).text == "the" else link + 1
        is_a_party = mention.word(at).means(*PARTIES) and mention.word(at + 1).text != "'s"
        if is_a_party and mention.word(link).text in links:
            return mention.word(at)
    return None


def _is_other_side(mention: Mention, party: Word) -> bool:
    """A pronoun is the other side in "you keep our fee" and "we keep your fee"."""
    owner = mention.word(mention.at - 1).text
    is_crossed = (party.means("you") and owner == "our") or (party.means("we") and owner == "your")
    return is_crossed or party.means("guest", "property")
