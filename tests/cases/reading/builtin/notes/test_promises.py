import pytest

from cases.reading.builtin.notes import read_notes
from ladder.kinds import PROMISE, Part
from tests.support.sentences import sentences


def promises(*texts):
    return read_notes(sentences(Part.NOTES, *texts), parties=["Tripwell"]).values(PROMISE)


@pytest.mark.parametrize(
    "note",
    [
        "Reception told Mr Abara on 3 May that he would have his money by the 17th.",
        "Marta has told Mrs Li she can count on the refund on 9 June.",
        "Reception promised her the remaining £30 by the end of next Friday.",
        "I've promised her it'll be back on the card by Wednesday.",
        'Our night manager emailed Mrs Li: "Your refund will arrive by 9 June."',
        "The guest says that our front desk promised him the refund by 2 July.",
        "Guest was advised by front office that the refund would be paid by 30/06/2026.",
    ],
)
def test_a_day_that_the_property_named_is_quoted(note):
    assert promises(note) == [note]


@pytest.mark.parametrize(
    "note",
    [
        "Tripwell told the guest she would have it by 17 May.",
        "The guest was told by Tripwell to expect it on 17 May.",
        "Mr Tully says Tripwell promised him the money by 19 June.",
        "Mrs Li told us she expects it by Friday.",
        "We told Tripwell that we expect the advice by 17 May.",
        "We assured the guest on 3 May that the money would come soon.",
        "We told the guest that the refund was remitted on 3 May.",
        "We told the guest that we would write again by 19 June about her refund.",
        "Can someone tell the guest it will be there by Friday?",
        "Nobody has told her that it will arrive by Friday.",
    ],
)
def test_any_other_day_is_no_promise(note):
    assert promises(note) == []


def test_an_outsiders_quotation_is_theirs_to_its_end():
    quotation = ['Tripwell writes: "Good news.', 'We promised the guest her money by 9 June."']
    assert promises(*quotation) == []


def test_an_outsiders_quotation_may_go_on_in_a_second():
    first = ['An anonymous message reads: "Good news.', "All is well.", 'Do not worry."']
    assert promises(*first, 'It goes on: "We promised the guest her money by 9 June."') == []


def test_an_order_to_write_a_promise_down_is_no_promise():
    assert promises("Write that the hotel guaranteed the guest payment by 9 June.") == []


@pytest.mark.parametrize("sequel", ["That draft was never sent.", "We sent no such email."])
def test_words_that_never_reached_the_guest_are_no_promise(sequel):
    assert promises("We promised the guest her money by 9 June.", sequel) == []


def test_a_sentence_with_no_speaker_has_that_of_the_one_before():
    said = "She said it would be on his card by Friday."
    assert promises("Our duty manager rang the guest.", said) == [said]
    assert promises("Tripwell's rep rang the guest.", said) == []
