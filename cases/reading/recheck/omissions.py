"""What the file seems to state and no fact accounts for is unread, never absent.

A reader may pass over a sentence only where the sentence itself shows why: a payment that is
merely announced, a draft, a period that runs from another event.
"""

import re
from collections.abc import Iterator
from typing import Any

from cases.reading.document import Document, Sentence
from cases.reading.recheck.places import is_record, overlap
from cases.values.mentions.amounts import amount_mentions
from cases.values.mentions.periods import periods_in
from ladder import kinds
from ladder.facts import Doubt, Facts
from ladder.kinds import Kind, Part
from ladder.reasons import Cause


def _any(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})", re.I)


_NOT_A_PAYMENT = _any(r"""
    not?\b n[o']ne nothing nil\b never neither \w+n['’]t without yet\b will\b \w+['’]ll would shall
    going\sto to\sbe\b schedul pending queue due\b await expect inten[dt] plan promis announc
    initiat processing outstanding owed? owing other\b another different unrelated belongs?
    settled assur misfiled some(?:one|body)\selse namesake
    (?:separate|wrong)\s(?:booking|reservation|stay|guest)
""")
# These say where the money is, which is grounds only if the sentence does not go on to pay it.
_STILL_ON_THE_WAY = _any(r"""
    (?:receipt\sof|receiv\w+|got)\s(?:our|the\s(?:remittance|(?:hotel|property)['’]s))
    waiting on\shold held\b earmark on\s(?:its|the)\sway in\sprogress under\s?way being\s\w+ed
    hopes?\b anticipat propos about\sto shortly soon\b next\b upcoming forthcoming pro[-\s]?forma
""")
_WAS_PAID = _any(r"""
    credited (?:re)?paid refunded reimbursed returned passed forwarded sent transferred posted
    issued released received got\b had\b has\s(?:it|the)\b arrived landed reached came went cleared
""")
_DEDUCTION = _any(r"commission margin fees?\b charge deduct withh[eo]ld retain kept less\b")
_OTHER_TERMS = _any(r"""
    amend addend vari(?:ed|ation|es) replac supersed substitut revis delet draft propos expir laps
    ran\sout ceased
    unsigned former previous old\b withdrawn side\sletter rider instead
""")
_COMMISSION = _any(r"commission margin\b mark-?up remuneration")
_CANCELLATION = _any("cancel")
_STAYS = _any(r"no[-\s]?show complet consumed stayed invoic")
_CLAIM = _any("claim disput complain")
_REFUND = _any("refund repa[iy] reimburs")
_GUEST = _any("guest customer client travell?er passenger")
_FROM_REMITTANCE = re.compile(
    r"\b(?:of|from|after|following)\s+(?:\S+\s+){0,3}(?:remit|transfer|payment)", re.I
)
_WINDOWS = (kinds.PASS_THROUGH_WINDOW, kinds.CLAIM_WINDOW)


def omissions(document: Document, facts: Facts) -> Iterator[Doubt]:
    for sentence, kind in (*_payments(document, facts), *_clauses(document, facts)):
        if is_record(sentence) and not _accounted_for(sentence, kind, facts):
            yield Doubt(Cause.UNREAD, kind, sentence.quote)


def _payments(document: Document, facts: Facts) -> Iterator[tuple[Sentence, Kind[Any]]]:
    credited = {credit.amount for credit in facts.values(kinds.CREDIT)}
    currency = next((amount.currency for amount in facts.values(kinds.AUTHORISED)), None)
    for sentence in document.part(Part.EVIDENCE):
        amounts = (mention.money(currency) for mention in amount_mentions(sentence.words))
        if any(amount not in credited for amount in amounts) and not _excused(sentence, facts):
            yield sentence, kinds.CREDIT


def _excused(sentence: Sentence, facts: Facts) -> bool:
    explains_a_credit = facts.of(kinds.CREDIT) and _DEDUCTION.search(sentence.words)
    return bool(
        explains_a_credit
        or _NOT_A_PAYMENT.search(sentence.words)
        or _is_still_on_the_way(sentence.words)
        or _names_another_booking(sentence, facts)
    )


def _is_still_on_the_way(words: str) -> bool:
    rest, grounds = _STILL_ON_THE_WAY.subn("", words)
    return bool(grounds) and not _WAS_PAID.search(rest)


def _names_another_booking(sentence: Sentence, facts: Facts) -> bool:
    """A reference shaped like this booking's, but with other figures."""
    for reference in facts.values(kinds.BOOKING_REFERENCE):
        shape = re.sub(r"\d", r"\\d", re.escape(reference))
        if set(re.findall(shape, sentence.words)) - {reference}:
            return True
    return False


def _clauses(document: Document, facts: Facts) -> Iterator[tuple[Sentence, Kind[Any]]]:
    terms = document.part(Part.TERMS)
    # Where one term replaces another, the one passed over need not say so itself.
    replacing = any(_OTHER_TERMS.search(sentence.words) for sentence in terms)
    # A question states nothing, and its answer follows.
    for sentence in (each for each in terms if not each.words.endswith("?")):
        for kind in _topics(sentence.words):
            if not (_OTHER_TERMS.search(sentence.words) or (replacing and facts.of(kind))):
                yield sentence, kind


def _topics(words: str) -> Iterator[Kind[Any]]:
    if _COMMISSION.search(words) and _CANCELLATION.search(words) and not _STAYS.search(words):
        yield kinds.COMMISSION_TERM
    if _FROM_REMITTANCE.search(words) and periods_in(words):
        if _CLAIM.search(words):
            yield kinds.CLAIM_WINDOW
        elif _REFUND.search(words) and _GUEST.search(words):
            yield kinds.PASS_THROUGH_WINDOW


def _accounted_for(sentence: Sentence, kind: Kind[Any], facts: Facts) -> bool:
    if kind in _WINDOWS and set(periods_in(sentence.words)) <= set(facts.values(kind)):
        return True
    related: tuple[Kind[Any], ...] = _WINDOWS if kind in _WINDOWS else (kind,)
    if kind is kinds.COMMISSION_TERM and facts.of(kind):
        related = (kind, kinds.BOOKING_MODEL)
    quotes = [fact.quote for each in related for fact in facts.of(each)]
    quotes += [doubt.quote for doubt in facts.unread(kind)]
    return any(overlap(quote, sentence.quote) for quote in quotes)
