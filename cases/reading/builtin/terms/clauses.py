"""A passage as its main clauses, and the conditions and exceptions that hang on them."""

from collections.abc import Iterator, Sequence

from cases.reading.classifier.vocabulary import Word, senses_of

_BREAKS = frozenset({",", ";", ":", "—", "(", ")"})
_LONGEST_ASIDE = 10

Clause = Sequence[Word]


def clauses_of(words: Sequence[Word]) -> tuple[list[Clause], list[Clause]]:
    """The main clauses, then the rest. "If the guest does not travel" must deny nothing."""
    main: list[Clause] = []
    riders: list[Clause] = []
    for stretch in _split(list(_without_asides(words))):
        end = _end_of_rider(stretch)
        riders.append(stretch[:end])
        main.append(stretch[end:])
    return list(filter(None, main)), list(filter(None, riders))


def _split(words: Sequence[Word]) -> Iterator[Clause]:
    stretch: list[Word] = []
    for word in words:
        is_joint = word.text in _BREAKS or word.means("conjunction")
        # In "commission once earned is kept", the condition is part of the subject.
        qualifies = word.text == "once" and "commission" in senses_of(stretch[-1:])
        if stretch and (is_joint or (word.means("condition", "exception") and not qualifies)):
            yield stretch
            stretch = []
        if not is_joint:
            stretch.append(word)
    if stretch:
        yield stretch


def _end_of_rider(stretch: Clause) -> int:
    """With no comma to end it, a condition runs on: "if a guest cancels we keep our fee"."""
    senses = senses_of(stretch)
    if stretch[0].means("condition"):
        occasions = (
            at + 1 for at, word in enumerate(stretch) if word.means("cancellation", "refund")
        )
        return next(occasions, len(stretch))
    is_an_exception = stretch[0].means("exception") or stretch[0].text == "not"
    is_a_heading = not senses & {"be", "modal", "hold", "stand", "give_back", "undo"}
    is_a_rider = "cancellation" in senses and (is_an_exception or is_a_heading)
    return len(stretch) if is_a_rider and "commission" not in senses else 0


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
