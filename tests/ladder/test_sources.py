import pytest

from ladder import kinds
from ladder.facts import Basis, Doubt, Fact, Facts, Quote
from ladder.reasons import Cause
from ladder.sources import Correction, Statement, pool
from tests.support.planted_facts import eur


def says(amount, sentence=None, source=None):
    quote = sentence and Quote(sentence, 0, len(sentence))
    return Facts((Fact(kinds.AUTHORISED, eur(amount), quote, certainty=0.6, source=source),))


FILE = Statement(1, says(500, "Refund: 500."))
CORRECTED = Correction(2, adds=says(450), overrules=says(500, "Refund: 500.", source=1))


def test_sources_that_disagree_are_both_kept_with_their_names():
    pooled = pool([FILE, Statement(3, says(400))])
    assert [(fact.value, fact.source) for fact in pooled.stated] == [(eur(500), 1), (eur(400), 3)]
    assert pooled.agreed(kinds.AUTHORISED) is None


def test_a_correction_outranks_a_copy_of_the_sentence_that_its_author_saw():
    copy = Statement(3, says(500, "Refund:\n  500."))
    assert pool([FILE, copy], [CORRECTED]).agreed(kinds.AUTHORISED) == eur(450)


@pytest.mark.parametrize("sentence", [None, "We do mean 500."])
def test_a_new_witness_to_the_overruled_value_contradicts_the_correction(sentence):
    pooled = pool([FILE, Statement(3, says(500, sentence))], [CORRECTED])
    assert pooled.values(kinds.AUTHORISED) == [eur(500), eur(450)]


def test_a_correction_outranks_the_row_that_replaces_the_one_its_author_saw():
    corrected = Correction(2, adds=says(450), overrules=says(500, source=1))
    assert pool([Statement(3, says(500))], [corrected]).agreed(kinds.AUTHORISED) == eur(450)


def test_settling_one_documents_doubt_does_not_settle_the_next_ones():
    scanned = Facts(doubts=(Doubt(Cause.PARTLY_READ),))
    settled = Correction(2, overrules=pool([Statement(1, scanned)]))
    pooled = pool([Statement(1, scanned), Statement(3, scanned)], [settled])
    assert [doubt.source for doubt in pooled.doubts] == [3]


def test_a_later_source_with_a_new_value_contradicts_the_correction():
    pooled = pool([FILE, Statement(3, says(400))], [CORRECTED])
    assert pooled.values(kinds.AUTHORISED) == [eur(400), eur(450)]


def test_a_correction_can_be_corrected_back():
    back = Correction(3, adds=says(500), overrules=says(450, source=2))
    assert pool([FILE], [CORRECTED, back]).values(kinds.AUTHORISED) == [eur(500)]


def test_confirming_vouches_for_a_fact_but_does_not_keep_it_alive():
    confirmed = Correction(2, confirms=says(500))
    (fact,) = pool([FILE], [confirmed]).stated
    assert (fact.certainty, fact.basis) == (1, Basis.PERSON)
    assert pool([], [confirmed]).stated == ()
