"""The recheck stands between the readers and the ladder: no fact passes on a reader's word."""

from ladder.document import Document
from ladder.facts import Facts
from ladder.recheck.grounding import ground
from ladder.recheck.loose_files import trust_agreed_parts
from ladder.recheck.notes import add_notes
from ladder.recheck.omissions import omissions
from ladder.recheck.weighing import weigh


def recheck(document: Document, built_in: Facts, model: Facts | None = None) -> Facts:
    """The facts that stand, and the doubts that remain.

    Among the model's doubts, MODEL_ONLY is its word that a sentence holds no fact of that kind.
    """
    facts = ground(document, built_in)
    doubts = (*document.doubts, *facts.doubts, *omissions(document, facts))
    facts = Facts(facts.stated, tuple(dict.fromkeys(doubts)))
    if model is None:
        return facts
    proposed = ground(document, model)
    facts = add_notes(document, weigh(facts, proposed), proposed)
    return trust_agreed_parts(facts, proposed)
