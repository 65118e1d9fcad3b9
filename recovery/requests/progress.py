"""How far the asking has got, per case and per intermediary."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from django.contrib.auth.models import User
from django.db.models import Count, Max

from cases.access import in_scope
from cases.models import Case, Intermediary
from ladder.demands import DemandStatus
from recovery.requests.access import visible_requests
from recovery.requests.asking import due_to_be_asked, open_cases
from recovery.requests.models import Topic
from recovery.requests.selectors import (
    Unanswered,
    Word,
    check_days,
    last_words,
    reply_time,
    standing_questions,
    unanswered,
)
from recovery.requests.topics import topic_of


class Standing(StrEnum):
    NOT_ASKED = "Not asked"
    DRAFTED = "In a draft"
    WAITING = "Awaiting a reply"
    OVERDUE = "Reply overdue"
    ANSWERED = "Answered"
    ADMITTED = "Admitted not paid"
    DEMANDED = "Demand raised"
    CLOSED = "Nothing to ask now"


@dataclass(frozen=True, slots=True)
class Progress:
    """`asked_on` is the first request still unanswered, or else the latest one."""

    standing: Standing
    topic: Topic | None
    asked_on: date | None
    checked_on: date | None
    word: Word | None


@dataclass(frozen=True, slots=True)
class Tally:
    intermediary: Intermediary
    open: int
    to_ask: int
    waiting: int
    overdue: int
    asked_on: date | None
    draft_id: int | None


def progress_of(case_ids: Collection[int], today: date) -> dict[int, Progress]:
    questions = standing_questions().filter(case__in=case_ids)
    waiting_since = _first_sent(unanswered(questions))
    asked = dict(questions.values_list("case").annotate(Max("request__sent_on"))) | waiting_since
    drafted = set(questions.filter(request__sent_on=None).values_list("case", flat=True))
    words, checked = last_words(case_ids), check_days(case_ids)
    late_before = today - reply_time()

    def standing(pk: int, topic: str, demand_status: str) -> Standing:
        if not topic:
            return Standing.CLOSED
        if demand_status != DemandStatus.NONE:
            return Standing.DEMANDED
        if pk in waiting_since:
            return Standing.OVERDUE if waiting_since[pk] < late_before else Standing.WAITING
        if pk in words:
            admitted = words[pk].admits_unpaid and topic == Topic.PAYMENT
            return Standing.ADMITTED if admitted else Standing.ANSWERED
        return Standing.DRAFTED if pk in drafted else Standing.NOT_ASKED

    cases = Case.with_withdrawn.filter(pk__in=case_ids).annotate(topic=topic_of())
    return {
        pk: Progress(
            standing(pk, topic, demand_status),
            Topic(topic) if topic else None,
            asked.get(pk),
            checked.get(pk),
            words.get(pk),
        )
        for pk, topic, demand_status in cases.values_list("pk", "topic", "demand_status")
    }


def outstanding(user: User, **lookups: object) -> list[Unanswered]:
    """The unanswered questions that are still this person's to chase."""
    questions = standing_questions().filter(in_scope(user, "case__"), **lookups)
    return unanswered(questions.filter(case__demand_status=DemandStatus.NONE))


def tallies(user: User, today: date) -> list[Tally]:
    """Each intermediary with something open: the most overdue first, then the most to ask."""
    counts = list(
        open_cases(user)
        .values_list("intermediary")
        .annotate(open=Count("pk"), to_ask=Count("pk", filter=due_to_be_asked(today)))
    )
    unreplied, late_before = outstanding(user), today - reply_time()
    since = _first_sent(unreplied)
    with_whom = {each.case_id: each.intermediary_id for each in unreplied}
    late = Counter((with_whom[pk], sent_on < late_before) for pk, sent_on in since.items())
    requests = visible_requests(user)
    asked = dict(requests.values_list("intermediary").annotate(Max("sent_on")))
    drafts = dict(requests.filter(sent_on=None).values_list("intermediary", "pk"))
    parties = Intermediary.objects.in_bulk([pk for pk, *_ in counts])
    rows = [
        Tally(
            parties[pk],
            total,
            to_ask,
            late[pk, False],
            late[pk, True],
            asked.get(pk),
            drafts.get(pk),
        )
        for pk, total, to_ask in counts
    ]
    return sorted(rows, key=lambda row: (-row.overdue, -row.to_ask, row.intermediary.name))


def _first_sent(oldest_first: list[Unanswered]) -> dict[int, date]:
    return {each.case_id: each.sent_on for each in reversed(oldest_first)}
