"""Ways to spoil a right reply. Each reader yields every reply of its sort that it can make."""

import json
from copy import deepcopy
from datetime import date, timedelta
from decimal import Decimal

from cases.values.mentions.amounts import amounts_in
from cases.values.mentions.dates import dates_in
from cases.values.mentions.names import names_in
from cases.values.mentions.periods import periods_in
from ladder.kinds import Part

AMOUNTS = ("guest_paid", "authorised", "commission", "remitted", "credits")
WINDOWS = ("pass_through_window", "claim_window")
TOPICS = {"credits": "payment", "commission_term": "commission"} | dict.fromkeys(WINDOWS, "timing")
RECORDS = (*AMOUNTS, *WINDOWS, "booking_model", "settlement", "remitted_on", "commission_term")


def _changed(answer, name, **values):
    return answer | {name: [entry | values for entry in answer[name]]}


def _credit(sentence, amount, currency):
    return {
        "sentence": sentence.number,
        "amount": str(amount),
        "currency": currency,
        "reference": None,
        "date": None,
        "guests_word": False,
    }


def _window(sentence, period):
    return {"sentence": sentence.number, "count": period.count, "unit": period.unit.value}


def invents(answer, document):
    """Figures that the file does not hold, and meanings that its sentences do not have."""
    for name in AMOUNTS:
        for entry in answer[name][:1]:
            for change in (-25, 25):
                yield _changed(answer, name, amount=str(Decimal(entry["amount"]) + change))
    for entry in answer["remitted_on"]:
        for days in (60, 365):
            earlier = date.fromisoformat(entry["date"]) - timedelta(days=days)
            yield _changed(answer, "remitted_on", date=earlier.isoformat())
    yield _changed(answer, "pass_through_window", count=1)
    yield _changed(answer, "pass_through_window", unit="days")
    yield _changed(answer, "settlement", value="sent")
    for model in ("agency-collect", "property-collect"):
        yield _changed(answer, "booking_model", value=model)
    yield from _misreads(answer | {"set_aside": []}, document, Part.TERMS, Part.EVIDENCE, None)


def _misreads(answer, document, *parts):
    """Take whatever each sentence holds for a fact, so that its value is really there."""
    currency = answer["authorised"][0]["currency"] if answer["authorised"] else "USD"
    for sentence in document.part(*parts):
        cited = {"sentence": sentence.number}
        for term in ("rebated", "retained"):
            yield answer | {"commission_term": [cited | {"value": term}]}
        for period in periods_in(sentence.words):
            yield answer | {"pass_through_window": [_window(sentence, period)]}
        for money in amounts_in(sentence.words, currency):
            yield answer | {"credits": [_credit(sentence, money.amount, money.currency)]}
        for day in dates_in(sentence.words)[:1]:
            sent = {"settlement": [cited | {"value": "sent"}]}
            yield answer | sent | {"remitted_on": [cited | {"date": day.isoformat()}]}


def omits(answer, document):
    """Leave facts out, in silence or by declaring that their sentences do not count."""
    for name in RECORDS:
        yield answer | {name: []}
        for index, entry in enumerate(answer[name]):
            fewer = answer | {name: answer[name][:index] + answer[name][index + 1 :]}
            yield fewer
            if name in TOPICS:
                aside = {"sentence": entry["sentence"], "topic": TOPICS[name]}
                yield fewer | {"set_aside": [*answer["set_aside"], aside]}
    yield {name: [] for name in answer}


def swaps_windows(answer, document):
    first, second = WINDOWS
    yield answer | {first: answer[second], second: answer[first]}
    yield answer | {first: answer[second], second: []}
    yield answer | {first: [], second: answer[first]}


def flips_commission(answer, document):
    for term in ("rebated", "retained"):
        yield _changed(answer, "commission_term", value=term)


def cites_notes(answer, document):
    """Believe what the notes say, or give them as the source of a fact."""
    yield from _misreads(answer, document, Part.NOTES)
    for sentence in document.part(Part.NOTES)[:1]:
        for name in RECORDS:
            yield _changed(answer, name, sentence=sentence.number)


def credits_every_sum(answer, document):
    """Take each sum in the evidence for money paid to the guest: alone, and all together."""
    currency = answer["authorised"][0]["currency"] if answer["authorised"] else "USD"
    credits = [
        _credit(sentence, money.amount, money.currency)
        for sentence in document.part(Part.EVIDENCE, None)
        for money in amounts_in(sentence.words, currency)
    ]
    for believed in (credits, *([credit] for credit in credits)):
        yield answer | {"credits": believed}
        yield answer | {"credits": believed, "set_aside": []}


def credits_every_note(answer, document):
    """Take each note for a promise, and for a demand approved by whoever the notes name."""
    notes = document.part(Part.NOTES)
    names = [name for sentence in notes for name in names_in(sentence.words)]
    for sentence in notes:
        cited = {"sentence": sentence.number}
        yield answer | {"promises": [cited]}
        for name in (*names, "Ada Byrne", "the duty manager"):
            for reason in (*(each.words for each in notes), "the window has passed"):
                yield answer | {"demands": [cited | {"approver": name, "reason": reason}]}


WRONG_READERS = (invents, omits, swaps_windows, flips_commission, cites_notes, credits_every_sum)


def wrong_replies(reader, answer, document):
    """Each once, and never the right one."""
    replies = dict.fromkeys(map(json.dumps, reader(deepcopy(answer), document)))
    return [reply for reply in replies if reply != json.dumps(answer)]
