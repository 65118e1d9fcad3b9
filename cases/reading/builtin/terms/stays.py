"""A clause that allows commission on stays alone denies it on a cancellation."""

from collections.abc import Sequence

from cases.reading.classifier.vocabulary import Word, senses_of


def allows_only_on_stays(words: Sequence[Word]) -> bool:
    """Commission "only on stays", "not until the stay" or "only on what the hotel keeps"."""
    senses = senses_of(words)
    has_a_bound = "exception" in senses or any(word.text == "until" for word in words)
    positions = range(len(words))
    is_exclusive = (has_a_bound and senses & {"negation", "undo"}) or any(
        _limits_the_occasion(words, at) for at in positions
    )
    return bool(is_exclusive) and any(
        _is_a_stay(words, at) or _is_kept_by_the_property(words, at) for at in positions
    )


def is_about_stays(words: Sequence[Word]) -> bool:
    """It sets the commission on stays, which says nothing of a cancellation."""
    positions = range(len(words))
    return (
        not senses_of(words) & {"negation", "only", "cancellation"}
        and any(_is_a_stay(words, at) for at in positions)
        and not any(_is_kept_by_the_property(words, at) for at in positions)
    )


def _limits_the_occasion(words: Sequence[Word], at: int) -> bool:
    """In "keeps only its commission" and "only the net", it is the amount that is limited."""
    if not words[at].means("only"):
        return False
    following = words[at + 1 : at + 4]
    is_oblique = any(word.text in {"on", "to", "for", "when", "if"} for word in following)
    takes_an_object = bool(following) and following[0].means("determiner", "we")
    return is_oblique or not (takes_an_object or "commission" in senses_of(following[:1]))


def _is_a_stay(words: Sequence[Word], at: int) -> bool:
    """Not so in "a cancelled stay" or "the fee stays"."""
    if not words[at].means("stay"):
        return False
    is_cancelled = "cancellation" in senses_of(words[max(at - 1, 0) : at + 3])
    return not is_cancelled and "commission" not in senses_of(words[max(at - 1, 0) : at])


def _is_kept_by_the_property(words: Sequence[Word], at: int) -> bool:
    return (
        words[at].means("hold")
        and bool(senses_of(words[max(at - 2, 0) : at + 4]) & {"property", "you"})
        and "commission" not in senses_of(words[at : at + 4])
    )
