"""What a guest's own mail can show: flags, references to look up, and amounts to ask about."""

from dataclasses import dataclass

from cases.reading.builtin.notes import read_notes
from cases.reading.envelope import with_envelope
from cases.reading.running_text import sentences_of
from cases.values.mentions.amounts import AmountMention, amount_mentions
from cases.values.mentions.references import reference_mentions
from ladder import kinds
from ladder.facts import Facts, Quote
from ladder.kinds import Part

MOST_OFFERS = 20
MOST_REFERENCES = 50
# A shorter run of figures is a year, a room or a price.
_SHORTEST_BARE_NUMBER = 5
_LONGEST_REFERENCE = 40


@dataclass(frozen=True)
class Offer:
    """An amount as the guest wrote it. It may be what they paid, are owed or received."""

    written: str
    mention: AmountMention
    quote: Quote


def flags_in(text: str, subject: str) -> Facts:
    flags = read_notes(list(sentences_of(text, Part.NOTES))).of(kinds.FLAG)
    return with_envelope(Facts(tuple(flags)), subject, warnings=())


def offers_in(text: str) -> list[Offer]:
    """What the mail quotes from earlier mail is not the guest's word."""
    return [
        Offer(sentence.words[mention.start : mention.end], mention, sentence.quote)
        for sentence in sentences_of(text, Part.NOTES)
        if not sentence.quoted
        for mention in amount_mentions(sentence.words)
    ][:MOST_OFFERS]


def references_in(text: str) -> list[str]:
    """In capitals, as cases keep them. "4471.002.913" is also tried without its stops."""
    written = (mention.text.upper() for mention in reference_mentions(text))
    spellings = (each for word in written for each in (word, word.replace(".", "")))
    return [
        word
        for word in dict.fromkeys(spellings)
        if len(word) <= _LONGEST_REFERENCE
        and (len(word) >= _SHORTEST_BARE_NUMBER or not word.isdigit())
    ][:MOST_REFERENCES]
