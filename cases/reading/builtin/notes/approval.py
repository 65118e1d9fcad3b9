"""Who approved a demand. Where that is in doubt, nobody did."""

from collections.abc import Sequence
from itertools import pairwise

from cases.reading.builtin.notes.note import Note, is_negated, read
from cases.reading.builtin.notes.voices import works_for_intermediary
from cases.reading.classifier.vocabulary import Word, senses_of
from cases.values.mentions.names import name_mentions

_CONTEXT = 150
_LONGEST_GAP = 10
_LINKS = frozenset({"by", "of", "from", ":", "is", "was", "—"})
_SOMEONE_ELSE = frozenset({"to", "cc", "copied", "for", "attention", "attn", ";", "with"})
_BEFORE_A_PRONOUN = frozenset({"and", ",", "on", "0", "today", "yesterday"})
_NOT_GIVEN = frozenset({"negation", "blank", "tentative", "request", "future"})


def approver_in(note: Note) -> str:
    """A person's name that is tied to an approval: "approved by X" or "X approved"."""
    line = note.text
    for mention in name_mentions(line):
        before = read(line[max(mention.start - _CONTEXT, 0) : mention.start])
        after = read(line[mention.end : mention.end + _CONTEXT])
        approved = _follows_approval(before) or _precedes_approval(before, after)
        if approved and not _is_theirs(before, after):
            return mention.name
    return ""


def denies_approval(note: Note) -> bool:
    """As in "nobody signed it" and "approver: blank". That outweighs any name."""
    return note.has("disowned") or any(
        word.means("approve")
        and (is_negated(note.words, index) or _is_left_blank(note.words[index + 1 : index + 6]))
        for index, word in enumerate(note.words)
    )


def _is_left_blank(following: Sequence[Word]) -> bool:
    for word in following:
        if word.text in {",", ";"} or word.means("reason", "weak_reason", "conjunction"):
            return False
        if word.means("blank") or word.text in {"none", "nobody", "no one"}:
            return True
    return False


def _is_theirs(before: Sequence[Word], after: Sequence[Word]) -> bool:
    """As in "their Ada Byrne", "the agency's Ada Byrne" and "Ada Byrne of the agency"."""
    is_owned = any(word.text in {"'s", "their"} for word in before[-4:])
    owner = senses_of(before[-5:] if is_owned else ())
    return bool(owner & {"intermediary", "them"}) or works_for_intermediary(after)


def _follows_approval(before: Sequence[Word]) -> bool:
    for index in reversed(range(max(len(before) - _LONGEST_GAP, 0), len(before))):
        if before[index].means("approve"):
            gap = before[index + 1 :]
            is_linked = not gap or any(word.text in _LINKS for word in gap)
            is_awaited = senses_of(before[max(index - 3, 0) : index]) & _NOT_GIVEN
            return is_linked and _is_plain(gap) and not is_awaited
    return False


def _precedes_approval(before: Sequence[Word], after: Sequence[Word]) -> bool:
    is_possessive = bool(after) and after[0].text == "'s"
    for pronoun, verb in pairwise(after[:_LONGEST_GAP]):
        # "Went to Ada Byrne and she approved": no one else has been named in between.
        if pronoun.text in {"he", "she", "who"} and verb.means("approve"):
            return True
        if pronoun.text not in _BEFORE_A_PRONOUN:
            break
    if (
        before
        and before[-1].text in _SOMEONE_ELSE - {";"}
        and not (is_possessive and before[-1].text == "with")
    ):
        return False
    for index, word in enumerate(after[:_LONGEST_GAP]):
        if word.means("approve"):
            following = after[index + 1 : index + 3]
            by_another = any(each.text in {"by", ":"} for each in following)
            is_awaited = senses_of([*before[-1:], *following]) & _NOT_GIVEN
            return _is_plain(after[:index]) and not by_another and not is_awaited
    return False


def _is_plain(gap: Sequence[Word]) -> bool:
    """Only a role or a date may stand between a name and its approval."""
    interrupted = any(word.text in _SOMEONE_ELSE for word in gap)
    return not interrupted and not senses_of(gap) & {*_NOT_GIVEN, "reason", "machine"}
