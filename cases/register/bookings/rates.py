"""Which way a file's rate column runs. It is asked only where its lines cannot show it."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from cases.models import Case
from cases.models.imports import RATE_WAY, Import, Line
from cases.values import Choice, Question
from ladder import kinds
from ladder.booking.lines import RateWay, Says
from ladder.booking.rates import Trial, convert, which_way
from ladder.commission import known_commission
from ladder.money import Money

MOST_LINES_TRIED = 200


def find_rate_ways(lines: Sequence[Line]) -> list[Line]:
    """Look again at the files of these lines. Returns the lines whose rate now runs another way."""
    turned: list[Line] = []
    for file in Import.objects.in_bulk({line.file_id for line in lines if line.rate}).values():
        if file.answered_rate_way:
            continue
        trials = _trials(file)
        way = which_way(trials)
        questions = [_question(trials[0]).to_json()] if trials and not way else []
        Import.objects.filter(pk=file.pk).update(rate_way=way or "", questions=questions)
        if file.rate_way != (way or ""):
            file.rate_way = way or ""
            turned += file.lines.filter(stands=True).exclude(rate="")
            for line in lines:
                if line.file_id == file.pk:
                    line.file.rate_way = file.rate_way
    return turned


def _trials(file: Import) -> list[Trial]:
    rated = file.lines.filter(stands=True, says=Says.PAID, case__isnull=False).exclude(rate="")
    credits: dict[Case, list[tuple[Money, Decimal]]] = defaultdict(list)
    for line in rated.select_related("case__determination").order_by("row")[:MOST_LINES_TRIED]:
        if line.case and line.amount and line.stated_rate and line.currency != line.case.currency:
            credits[line.case].append((line.amount, line.stated_rate))
    trials = (Trial(some, _could_be_due(case)) for case, some in credits.items())
    return [trial for trial in trials if trial.expected]


def _could_be_due(case: Case) -> list[Money]:
    facts = case.current().facts
    if (authorised := facts.agreed(kinds.AUTHORISED)) is None:
        return []
    commission, price = known_commission(facts, authorised), facts.agreed(kinds.GUEST_PAID)
    others = (commission and authorised - commission, price)
    return [authorised, *(each for each in others if each and each.currency == authorised.currency)]


def _question(trial: Trial) -> Question:
    (amount, rate), currency = trial.credits[0], trial.expected[0].currency
    choices = tuple(Choice(way.value, str(convert(amount, rate, way, currency))) for way in RateWay)
    return Question(RATE_WAY, f"At its rate of {rate}, what is {amount} worth?", str(rate), choices)
