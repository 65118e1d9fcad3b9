"""Whose word a note reports: the property's own, or an outsider's."""

from collections.abc import Sequence

from cases.reading.builtin.notes.note import Note
from cases.reading.classifier.vocabulary import Word

_ADDRESSING = frozenset({"to", "with", "against", "on", "upon", "about", "of", "chased", "asked"})
_AGENT_REACH = 6


def is_outsiders(note: Note, *verbs: str) -> bool:
    """Whether the one who does the first of these verbs is the intermediary or the guest."""
    words = note.words
    verb = next((index for index, word in enumerate(words) if word.means(*verbs)), None)
    if verb is None:
        return False
    if any(word.means("be") for word in words[max(verb - 2, 0) : verb]):
        return _is_by_intermediary(words[verb : verb + _AGENT_REACH])
    return _opens_with_outsider(words[:verb])


def _is_by_intermediary(words: Sequence[Word]) -> bool:
    texts = [word.text for word in words]
    doer = words[texts.index("by") :] if "by" in texts else ()
    return any(word.means("intermediary", "them") for word in doer)


def _opens_with_outsider(words: Sequence[Word]) -> bool:
    """The first party named is the subject, unless it is being addressed."""
    for index, word in enumerate(words):
        addressed = any(each.text in _ADDRESSING for each in words[max(index - 2, 0) : index])
        if word.means("we", "property", "staff"):
            return any(
                each.means("intermediary")
                for each in words[index + 1 : index + 4]
                if "at" in [w.text for w in words[index + 1 : index + 3]]
            )
        if word.means("intermediary", "them") and not addressed:
            return True
    return False
