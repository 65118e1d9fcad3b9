"""The recheck stands between the readers and the ladder: no fact passes on a reader's word."""

from cases.reading.document import Document
from cases.reading.recheck.grounding import ground
from cases.reading.recheck.notes import add_notes
from cases.reading.recheck.other_language import language_unread, recheck_translated
from cases.reading.recheck.weighing import weigh
from ladder.facts import Facts


def recheck(document: Document, built_in: Facts, model: Facts | None = None) -> Facts:
    """The facts that stand, and the doubts that remain.

    Among the model's doubts, MODEL_ONLY is its word that a sentence holds no fact of that kind.
    """
    if language := language_unread(document):
        return recheck_translated(document, language, built_in, model or Facts())
    facts = ground(document, built_in)
    doubts = (*document.doubts, *facts.doubts)
    facts = Facts(facts.stated, tuple(dict.fromkeys(doubts)))
    if model is None:
        return facts
    proposed = ground(document, model, facts.doubts)
    return add_notes(document, weigh(facts, proposed), proposed)
