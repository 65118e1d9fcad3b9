"""Reading clauses as a case file's terms."""

from cases.reading.builtin.terms import read_terms
from ladder.assurance import SURE_ENOUGH_TO_ROUTE
from ladder.kinds import Part
from tests.support.sentences import sentences


def read(*texts, **known):
    return read_terms(sentences(Part.TERMS, *texts), **known)


def needs_a_person(facts, kind):
    doubted = any(doubt.kind is kind for doubt in facts.doubts)
    return doubted or any(fact.certainty < SURE_ENOUGH_TO_ROUTE for fact in facts.of(kind))
