import pytest

from cases.reading.layout import divide
from cases.reading.model.masking import mask
from tests.support.practice import PRACTICE


@pytest.mark.parametrize(
    ("line", "masked"),
    [
        ("Mail o'neil+trips@mail.example.ie.", "Mail [email]."),
        ("From: Åsa <åsa@post.example>", "From: Åsa <[email]>"),
        ("She is on +44 (0)20 7946 0958.", "She is on [phone]."),
        ("Try +33.1.99.00.12.34 later", "Try [phone] later"),
        ("Try 01 99 00 12 34 later", "Try [phone] later"),
        ("Try 01.99.00.12.34 later", "Try [phone] later"),
        ("She is on 07700 900123, after six", "She is on [phone], after six"),
        ("Her cell is (212) 555-0142.", "Her cell is [phone]."),
        ("Use 212-555-0142 or 212.555.0143", "Use [phone] or [phone]"),
        ("Either 07700 900123/07700 900124", "Either [phone]/[phone]"),
        ("Tel: 5550142", "Tel: [phone]"),
        ("Tel.07700900123", "Tel.[phone]"),
        ("Mobile 2125550142x12", "Mobile [phone]x12"),
        ("To 4111 1111 1111 1111 on 2026-08-21", "To [card] on 2026-08-21"),
        ("To 4111111111111111 12/28", "To [card] 12/28"),
        ("To 4111-1111-1111-1112.", "To [card]."),
        ("Amex 3782 822463 10005", "Amex [card]"),
        ("Refund ref 4111 1111 1111 1111", "Refund ref [card]"),
        ("Card 5555555555554444 702.00 USD", "Card [card] 702.00 USD"),
        ("Rang 07700 900123 2026-08-21 09:30", "Rang [phone] 2026-08-21 09:30"),
    ],
)
def test_contact_details_and_card_numbers_are_hidden(line, masked):
    assert mask(line) == masked


@pytest.mark.parametrize(
    "line",
    [
        "Remitted 2026-08-11 on run SR-2026-191.",
        "Called 04.08.2026 10.30, and again 05-08-2026 0900.",
        "Guest paid 1 250 000,00 EUR, or ¥13200000, or +1234567.50 USD.",
        "Booking 0412345678, advice 020-555-0142, itinerary 7300291884512.",
        "Under BK-4111111111111111 and HT/26/0419001234, or HT/2026/0419001234.",
        "Their number 3318820456 covers clauses 7.2 7.4 9.1.",
        "Credited to the card ending 4417.",
    ],
)
def test_amounts_dates_and_references_are_left_alone(line):
    assert mask(line) == line


def test_the_practice_cases_lose_nothing_but_addresses():
    texts = [path.read_text(encoding="utf-8") for path in PRACTICE.glob("*.txt")]
    lines = [sentence.words for text in texts for sentence in divide(text).sentences]
    assert len(lines) > 1000
    assert [line for line in lines if mask(line) != line and "@" not in line] == []
