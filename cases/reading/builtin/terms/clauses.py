"""A passage as its main clauses, without the conditions and asides that would mislead."""

from collections.abc import Iterator, Sequence

from cases.reading.classifier.vocabulary import Word

_BREAKS = frozenset({",", ";", ":", "—", "(", ")"})
_LONGEST_ASIDE = 10

Clause = Sequence[Word]


def main_clauses(words: Sequence[Word]) -> Iterator[Clause]:
    """Conditions are left out, for "if the guest does not travel" denies nothing."""
    for stretch in _split(list(_without_asides(words))):
        if clause := _consequence(stretch) if stretch[0].means("condition") else stretch:
            yield clause


def _split(words: Sequence[Word]) -> Iterator[Clause]:
    stretch: list[Word] = []
    for word in words:
        is_joint = word.text in _BREAKS or word.means("conjunction")
        if stretch and (is_joint or word.means("condition")):
            yield stretch
            stretch = []
        if not is_joint:
            stretch.append(word)
    if stretch:
        yield stretch


def _consequence(condition: Clause) -> Clause:
    """With no comma to end it, a condition runs on: "if a guest cancels we keep our fee"."""
    for index, word in enumerate(condition):
        if word.means("cancellation", "refund"):
            return condition[index + 1 :]
    return ()


def _without_asides(words: Sequence[Word]) -> Iterator[Word]:
    """Closes up "shall not, in any event, retain" and "commission, once paid, is kept"."""
    index = 0
    while index < len(words):
        word = words[index]
        yield word
        index += 1
        ahead = [each.text for each in words[index : index + _LONGEST_ASIDE]]
        if ahead[:1] == [","] and "," in ahead[1:]:
            close = index + ahead.index(",", 1)
            telling = any(each.means("commission") for each in words[index:close])
            resumes = any(each.means("be", "modal") for each in words[close + 1 : close + 2])
            if not telling and (word.means("modal", "negation") or resumes):
                index = close + 1
