from ladder import kinds
from ladder.facts import Basis, Fact, Facts
from ladder.sources import Correction, Statement, pool
from tests.support.planted_facts import eur


def says(amount):
    return Facts((Fact(kinds.AUTHORISED, eur(amount), certainty=0.6),))


FILE = Statement(1, says(500))
CORRECTED = Correction(2, adds=says(450), overrules=says(500))


def test_sources_that_disagree_are_both_kept_with_their_names():
    pooled = pool([FILE, Statement(3, says(400))])
    assert [(fact.value, fact.source) for fact in pooled.stated] == [(eur(500), 1), (eur(400), 3)]
    assert pooled.agreed(kinds.AUTHORISED) is None


def test_a_correction_outranks_what_its_author_saw_even_when_that_is_repeated_later():
    assert pool([FILE, Statement(3, says(500))], [CORRECTED]).agreed(kinds.AUTHORISED) == eur(450)


def test_a_later_source_with_a_new_value_contradicts_the_correction():
    pooled = pool([FILE, Statement(3, says(400))], [CORRECTED])
    assert pooled.values(kinds.AUTHORISED) == [eur(400), eur(450)]


def test_a_correction_can_be_corrected_back():
    back = Correction(3, adds=says(500), overrules=says(450))
    assert pool([FILE], [CORRECTED, back]).values(kinds.AUTHORISED) == [eur(500)]


def test_confirming_vouches_for_a_fact_but_does_not_keep_it_alive():
    confirmed = Correction(2, confirms=says(500))
    (fact,) = pool([FILE], [confirmed]).stated
    assert (fact.certainty, fact.basis) == (1, Basis.PERSON)
    assert pool([], [confirmed]).stated == ()
