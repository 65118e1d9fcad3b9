"""Whether the authorisation already stood against another remittance.

A missed duplicate could become a wrongful demand. So besides the sentences that call a payment
a repeat, any unexplained trace of a second payment sends the case to a person.
"""

import re
from datetime import date

from cases.reading.builtin.context import Context
from cases.reading.builtin.findings import UNSURE, Findings, certainty_from, unsure
from cases.reading.builtin.references import references_after
from cases.reading.builtin.settlement.entries import PAYING, Entry
from cases.reading.builtin.settlement.timing import dated
from cases.reading.layout.meaning import Meaning, Says
from ladder import kinds
from ladder.facts import Fact

_EXPLAIN_A_SECOND_PAYMENT = frozenset({Says.DUPLICATED_LATER, Says.RETURNED, Says.RESENT})
# Chances that a sentence which speaks of a repeat reports a duplicate.
_CONVINCING = 0.6
_WORTH_A_LOOK = 0.05
_RUN_NUMBER = re.compile(r"\b(?:run|batch|cycle) (?:no\.? ?|#)?(\d+)\b", re.I)


def read_repeats(entries: list[Entry], remitted_on: date | None, context: Context) -> Findings:
    explained = any(entry.says in _EXPLAIN_A_SECOND_PAYMENT for entry in entries)
    open_entries = [entry for entry in entries if not entry.clears_a_repeat]
    days = [(day, entry) for day, entry in dated(open_entries, context) if day and remitted_on]
    earlier = [entry for day, entry in days if remitted_on and day < remitted_on]
    later = [entry for day, entry in days if remitted_on and day > remitted_on]
    worded = [entry for entry in entries if entry.speaks_of_a_repeat]
    is_counted = remitted_on in context.calendar.counted_from
    repeats = [entry for entry in worded if not entry.meaning.affirms("came_first")]
    if is_counted and worded and not earlier and all(entry in later for entry in repeats):
        # Only the later remittance is the duplicate, and that is not the one under review.
        for entry in repeats:
            if entry.says is Says.DUPLICATE and entry.meaning.affirms("already"):
                yield unsure(kinds.DUPLICATE, entry.line)
        return
    came_first = is_counted and bool(later) and not earlier and not worded
    traces = [] if explained else [*_other_payments(open_entries), *filter(_was_paid, earlier)]
    likeliest = max(worded, key=lambda entry: entry.chance(Says.DUPLICATE), default=None)
    chance = likeliest.chance(Says.DUPLICATE) if likeliest else 0.0
    if likeliest and likeliest.says is Says.DUPLICATE:
        certainty = certainty_from(chance, corroborated=bool(traces))
        is_bare = not any(_has_details(entry.meaning) for entry in (likeliest, *traces))
        doubtful = explained or is_bare or (chance < _CONVINCING and not traces)
        yield Fact(kinds.DUPLICATE, True, likeliest.line.quote, UNSURE if doubtful else certainty)
    elif not came_first and (cited := list(filter(_suggests_a_duplicate, traces))):
        yield Fact(kinds.DUPLICATE, True, cited[0].line.quote, UNSURE)
    elif traces:
        yield unsure(kinds.DUPLICATE, traces[0].line)
    elif likeliest and chance > (_CONVINCING / 2 if explained else _WORTH_A_LOOK):
        yield unsure(kinds.DUPLICATE, likeliest.line)
    elif not explained and (second := _second_run(open_entries)):
        yield unsure(kinds.DUPLICATE, second.line)


def _second_run(entries: list[Entry]) -> Entry | None:
    """The entry that gives a second number of a series, such as "SR-38" after "SR-40"."""
    first_of: dict[str, str] = {}
    for entry in entries:
        runs = [("run", number) for number in _RUN_NUMBER.findall(entry.meaning.text)]
        coded = [
            (each.shape, each.text) for each in entry.meaning.references if not each.text.isdigit()
        ]
        if any(first_of.setdefault(series, number) != number for series, number in runs + coded):
            return entry
    return None


def _other_payments(entries: list[Entry]) -> list[Entry]:
    """The entries after the first payment that could each tell of a payment of their own."""
    first = next((index for index, entry in enumerate(entries) if entry.left), len(entries))
    return [
        entry
        for entry in entries[first + 1 :]
        if _cites_authorisation(entry) or (_is_payment(entry) and _is_distinct(entry))
    ]


def _suggests_a_duplicate(trace: Entry) -> bool:
    return trace.speaks_of_a_repeat or _cites_authorisation(trace)


def _cites_authorisation(entry: Entry) -> bool:
    """Whether it ties the authorisation to some other number, run or date."""
    meaning = entry.meaning
    other_references = len(meaning.references) > len(list(references_after(meaning, "approval")))
    tied = other_references or _has_a_run_number(meaning) or (entry.left and bool(meaning.dates))
    return tied and meaning.affirms("approval") and not meaning.means("only")


def _has_a_run_number(meaning: Meaning) -> bool:
    return meaning.means("channel") and any(word.text == "0" for word in meaning.words)


def _has_details(meaning: Meaning) -> bool:
    return bool(meaning.dates or meaning.references) or _has_a_run_number(meaning)


def _is_payment(entry: Entry) -> bool:
    return entry.meaning.affirms(*PAYING) and not entry.stayed and not entry.meaning.means("only")


def _was_paid(entry: Entry) -> bool:
    """An earlier day may be when the one payment was approved, or first meant to go."""
    leads_up = len(entry.meaning.dates) > 1 and entry.meaning.means("authorise", "future")
    return _is_payment(entry) and (entry.speaks_of_a_repeat or not leads_up)


def _is_distinct(entry: Entry) -> bool:
    """Another run or date may be another payment, but "it cleared on 8 July" is the same one."""
    meaning = entry.meaning
    if meaning.affirms("approval", "other", "twice"):
        return True
    return entry.left and _has_details(meaning) and not meaning.means("stood", "receive")
