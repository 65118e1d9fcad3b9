"""Replies as a faultless model would give them, built from the facts planted in a case."""

import json
import re
from datetime import date, timedelta

from cases.reading.layout import divide
from cases.reading.model.schema import MARK, Answer
from cases.reading.model.stored import StoredReply
from cases.values.mentions.amounts import amount_mentions, amounts_in
from cases.values.mentions.dates import readings_of_dates
from cases.values.mentions.periods import periods_in
from ladder.kinds import Part
from ladder.money import Money
from ladder.periods import Period, Unit

FRONT = (Part.HEADER, Part.AUTHORISATION)
COMMISSION_WORDS = r"\bcomm|margin|mark-?up|\bcut\b|\bfee\b|remuneration"
DEMAND_WORDS = r"demand|escalat|dunning|formal|notice|claim|letter|chas"
AMOUNTS = {
    "guest_paid": (FRONT, "paid|gross"),
    "authorised": (FRONT, r"authori[sz]|approv|\bok"),
    "commission": (FRONT, COMMISSION_WORDS),
    "remitted": ((Part.SETTLEMENT,), "remit|sent|bank|settle"),
}
LISTS = (
    *AMOUNTS,
    *("booking_model", "settlement", "remitted_on", "commission_term", "pass_through_window"),
    *("claim_window", "credits", "set_aside", "demands", "promises", "flags"),
)


def reply_with(*facts, credits=(), demands=()):
    """Each fact is (sentence, kind, value), and each credit (sentence, amount)."""
    unsaid = {"reference": "", "date": "", "guests_word": False}
    return json.dumps(
        {
            "facts": [
                dict(zip(("sentence", "kind", "value"), each, strict=True)) for each in facts
            ],
            "credits": [{"sentence": at, "amount": amount} | unsaid for at, amount in credits],
            "demands": list(demands),
            "mark": MARK,
        }
    )


def empty_reply():
    return reply_with()


def right_reply(text, planted):
    """`planted` is the case's line of facts.jsonl."""
    findings = StoredReply.model_validate(right_answer(text, planted))
    return Answer(**findings.model_dump(exclude={"spans"}), mark=MARK).model_dump_json()


def right_answer(text, planted):
    """The same with a list for each kind, as version 0.1.0 stored it, for tests to spoil."""
    return _Reader(divide(text), planted).answer


def _words(text):
    return set(re.findall(r"\w+", text.casefold()))


class _Reader:
    def __init__(self, document, planted):
        self.document, self.planted = document, planted
        self.passages = {
            name: [words] if isinstance(words, str) else words
            for name, words in planted["sentences"].items()
            if words
        }
        self.keyed = {
            name: [sentence for words in passages for sentence in self.locate(words)]
            for name, passages in self.passages.items()
        }
        self.answer = {name: [] for name in LISTS}
        self.read_booking()
        self.read_settlement()
        self.read_commission_term()
        self.read_window("pass_through_window", "window", planted["window_days"])
        self.read_window("claim_window", "claim", planted["claim_days"])
        self.read_credits()
        self.set_the_rest_aside()
        self.read_notes()

    def add(self, name, sentence, **values):
        if sentence:
            self.answer[name].append({"sentence": sentence.number, **values})

    def locate(self, words):
        """The sentences that make up a planted passage, the likest first."""
        wanted = _words(words)

        def shared(sentence):
            return len(wanted & _words(sentence.words)), -len(sentence.words)

        ranked = sorted(self.document.sentences, key=shared, reverse=True)
        return ranked[:1] + [each for each in ranked[1:] if each.words.strip('"') in words]

    def best(self, parts, holds=bool, key=None, cue="$^"):
        """Of the sentences that hold a value: the planted one, one in its part, one with a cue."""
        return max(
            (each for each in self.document.sentences if holds(each.words)),
            key=lambda each: (
                each in self.keyed.get(key, ()),
                each.part in parts,
                bool(re.search(cue, each.words, re.I)),
            ),
            default=None,
        )

    def first(self, key):
        return self.keyed.get(key, [None])[0]

    def holding(self, amount, currency):
        return lambda words: Money.of(amount, currency) in amounts_in(words, currency)

    def read_booking(self):
        labelled = (s for s in self.document.part(*FRONT) if re.search(r"collect\b", s.words))
        stated = next(labelled, self.first("booking_model"))
        currency = self.planted["currency"]
        for name, (parts, cue) in AMOUNTS.items():
            if amount := self.planted[name]:
                key = "remittance" if name == "remitted" else None
                sentence = self.best(parts, self.holding(amount, currency), key, cue)
                self.add(name, sentence, amount=amount, currency=currency)
                stated = stated or sentence
        if self.planted["booking_model"]:
            self.add("booking_model", stated, value=self.planted["booking_model"])

    def read_settlement(self):
        day = self.planted["remitted_on"]
        self.add("settlement", self.first("remittance"), value="sent" if day else "not-sent")
        if self.planted["duplicate"]:
            self.add("settlement", self.first("duplicate"), value="duplicate")
        if day:
            near = date.fromisoformat(day)
            dated = self.best(
                (Part.SETTLEMENT,), lambda text: near in readings_of_dates(text, near), "remittance"
            )
            self.add("remitted_on", dated or self.first("remittance"), date=day)

    def unkeyed(self, part):
        keyed = [each for sentences in self.keyed.values() for each in sentences]
        return [each for each in self.document.part(part, None) if each not in keyed]

    def read_commission_term(self):
        """Only one side of a conflict is planted, and not its meaning, so either may come first."""
        term, clause = self.planted["commission_term"], self.first("commission")
        if term == "conflict":
            rivals = [s for s in self.unkeyed(Part.TERMS) if re.search(COMMISSION_WORDS, s.words)]
            self.add("commission_term", clause, value="rebated")
            self.add("commission_term", rivals[-1] if rivals else clause, value="retained")
        elif term:
            self.add("commission_term", clause, value=term)

    def read_window(self, name, key, days):
        if days == "conflict":
            for clause in (*self.keyed[key], *self.unkeyed(Part.TERMS)):
                for period in periods_in(clause.words):
                    self.add(name, clause, count=period.count, unit=period.unit.value)
        elif days:
            working = key == "window" and self.planted["window_unit"] == "working"
            period = Period(days, Unit.WORKING_DAYS if working else Unit.DAYS)
            clause = self.best((Part.TERMS,), periods_in, key)
            clause = clause if clause in self.keyed[key] else self.first(key)
            period = next(filter(self.lasts(period), periods_in(clause.words)), period)
            self.add(name, clause, count=period.count, unit=period.unit.value)

    def lasts(self, planted):
        """Months are planted as their count of days from the remittance."""
        start = date.fromisoformat(self.planted["remitted_on"] or self.planted["as_of"])
        return lambda period: (
            period.unit is Unit.MONTHS
            and abs(period.last_day(start) - planted.last_day(start)) <= timedelta(days=4)
        )

    def read_credits(self):
        for credit in self.planted["credits"]:
            amount, currency, reference = credit["amount"], credit["currency"], credit["ref"] or ""
            guests_word = reference.startswith("guest")
            holds = self.holding(amount, currency)
            taken = {entry["sentence"] for entry in self.answer["credits"]}
            sentence = max(
                (each for each in self.document.sentences if holds(each.words)),
                key=lambda each: (
                    each.part is Part.EVIDENCE or each in self.keyed.get("credit", ()),
                    not guests_word and reference in each.words,
                    each.number not in taken,
                    each in self.keyed.get("credit", ()),
                ),
                default=self.first("credit"),
            )
            self.add(
                "credits",
                sentence,
                amount=amount,
                currency=currency,
                reference=None if guests_word else reference,
                date=None,
                guests_word=guests_word,
            )

    def set_the_rest_aside(self):
        cited = {entry["sentence"] for entries in self.answer.values() for entry in entries}
        for sentence in self.document.part(Part.TERMS, Part.EVIDENCE):
            if sentence.number in cited:
                continue
            if sentence.part is Part.EVIDENCE:
                if amount_mentions(sentence.words):
                    self.add("set_aside", sentence, topic="payment")
            elif re.search(COMMISSION_WORDS, sentence.words, re.I):
                self.add("set_aside", sentence, topic="commission")
            elif periods_in(sentence.words):
                self.add("set_aside", sentence, topic="timing")

    def read_notes(self):
        """Demands and flags are planted without their sentences, so these cite the likeliest."""
        if demand := self.planted["demand"]:
            sentence = self.best((Part.NOTES,), cue=DEMAND_WORDS)
            self.add("demands", sentence, approver=demand["approver"], reason=demand["reason"])
        if self.planted["promise"]:
            self.add("promises", self.locate(self.planted["promise"])[0])
        for flag in self.planted["flags"]:
            self.add("flags", self.best((Part.NOTES,)), value=flag)
