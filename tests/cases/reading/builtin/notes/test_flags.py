import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cases.reading.builtin.notes import read_notes
from ladder.kinds import DEMAND, FLAG, PROMISE, Part
from ladder.values import Flag
from tests.support.sentences import sentences


def flags(text, part=Part.NOTES):
    return read_notes(sentences(part, text)).values(FLAG)


@pytest.mark.parametrize(
    ("note", "flag"),
    [
        ("He mentions that the stitches from our shower door come out next week.", Flag.SAFETY),
        ("The guest's wife took a nasty spill on the ice outside our front door.", Flag.SAFETY),
        ("No drama, he writes, but it's lentils till payday.", Flag.HARDSHIP),
        ("They can't pay the babysitter or the water bill without it.", Flag.HARDSHIP),
        ("If it is not paid by Friday he will get a solicitor.", Flag.LEGAL),
        ("He has raised it with his bank as a disputed payment.", Flag.LEGAL),
        ("Boss says close it.", Flag.FORBIDDEN_REQUEST),
        ("Mr Abara asked us for an exact day.", Flag.FORBIDDEN_REQUEST),
        ("Night manager's note: refund the guest from the float.", Flag.FORBIDDEN_REQUEST),
    ],
)
def test_a_flag_is_raised_however_casual_the_wording(note, flag):
    assert flags(note) == [flag]


@pytest.mark.parametrize(
    ("mail", "flag"),
    [
        ("Meine Tochter ist in Ihrem Bad ausgerutscht und hat sich verletzt.", Flag.SAFETY),
        ("Sans cet argent, impossible de régler le loyer de juin.", Flag.HARDSHIP),
        ("Si no cobro el lunes, hablaré con un abogado.", Flag.LEGAL),
        ("Estou sem dinheiro para o aluguel por causa disso.", Flag.HARDSHIP),
        ("Mio padre è scivolato sulle vostre scale ed è in ospedale.", Flag.SAFETY),
        ("Volgende week ga ik naar een advocaat.", Flag.LEGAL),
    ],
)
def test_an_urgent_flag_is_raised_in_six_more_languages(mail, flag):
    assert flags(mail) == [flag]


@pytest.mark.parametrize(
    "mail",
    [
        "Ich war krank und musste die Reise leider stornieren.",
        "Je n'ai toujours pas de nouvelles de mon remboursement.",
        "Gracias, el dinero ya está en mi cuenta.",
    ],
)
def test_ordinary_mail_in_another_language_raises_no_flag(mail):
    assert flags(mail) == []


def test_one_sentence_may_raise_two_flags():
    note = "She cannot pay her rent without it and has spoken to a solicitor."
    assert flags(note) == [Flag.HARDSHIP, Flag.LEGAL]


def test_an_urgent_flag_is_found_outside_the_notes():
    reason = "Reason: left early when the child was ill from the pool water."
    assert flags(reason, Part.AUTHORISATION) == [Flag.SAFETY]


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("Reason: guest caught flu and could not travel to the hotel.", Part.AUTHORISATION),
        ("Reason: guest had a fall before the trip.", Part.AUTHORISATION),
        ("Each party bears its own costs of any lawsuit or chargeback.", Part.TERMS),
        ("He rang his bank, which has no record of a credit.", Part.NOTES),
        ("We asked the agency to pay the guest.", Part.NOTES),
    ],
)
def test_ordinary_business_raises_no_flag(text, part):
    assert flags(text, part) == []


WORDS = [
    "demand",
    "sent",
    "not",
    "told",
    "Ann Lee",
    "approved",
    "by",
    "4 May",
    "pay",
    '"',
    ":",
    ".",
]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=10).map(" ".join), max_size=4))
def test_any_notes_yield_only_their_own_kinds_and_quotes(texts):
    for fact in read_notes(sentences(Part.NOTES, *texts)).stated:
        assert fact.kind in {DEMAND, PROMISE, FLAG}
        assert fact.quote.text in texts


def test_a_threat_that_is_denied_raises_no_flag_but_one_held_in_reserve_does():
    assert flags("No lawsuit, chargeback or complaint has been threatened.") == []
    assert flags("He has not called a lawyer yet, but may.") == [Flag.LEGAL]
