"""The recheck stands between the readers and the ladder: no fact passes on a reader's word."""

from ladder.document import Document
from ladder.facts import Facts
from ladder.recheck.grounding import ground
from ladder.recheck.notes import add_notes
from ladder.recheck.omissions import omissions
from ladder.recheck.weighing import weigh


def recheck(document: Document, built_in: Facts, model: Facts | None = None) -> Facts:
    """The facts that stand, and the doubts that remain.

    Among the model's doubts, MODEL_ONLY is its word that a sentence holds no fact of that kind.
    """
    first = ground(document, built_in)
    first = Facts(first.stated, first.doubts + tuple(omissions(document, first)))
    if model is not None:
        second = ground(document, model)
        first = add_notes(document, weigh(first, second), second)
    return Facts(first.stated, tuple(dict.fromkeys(document.doubts + first.doubts)))
