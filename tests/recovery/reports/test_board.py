import re
from datetime import timedelta
from html import unescape

import pytest
from django.urls import reverse
from django.utils import timezone

from cases.desk import tasks
from cases.desk.corrections import correct_fact
from cases.models import Alert, Property, Queue
from cases.register.alerts import acknowledge
from ladder import kinds
from recovery.demands import following_up, recovering
from recovery.reports import board
from tests.support.demands import act, credit, sent
from tests.support.house_format import LEGAL_THREAT, TODAY
from tests.support.planted_facts import advice, eur


@pytest.fixture
def since(clock):
    return timezone.now() - timedelta(days=30)


def recovery_desk(since):
    desks = board.desk_figures(timezone.localdate(), since)
    return next(each for each in desks if each.queue == Queue.AGENCY_RECOVERY)


def correct_away(case, actor):
    correct_fact(
        case=case,
        actor=actor,
        version=case.version,
        today=TODAY,
        kind=kinds.CREDIT,
        value=advice(500),
        reason="By phone.",
    )


def test_a_row_is_overdue_the_day_after_its_service_days(file_case, clock, since):
    file_case()
    clock.shift(timedelta(days=6))
    assert (recovery_desk(since).open, recovery_desk(since).overdue) == (1, 0)
    clock.shift(timedelta(days=1))
    assert recovery_desk(since).overdue == 1


def test_first_touch_and_corrections_count_against_the_desk_that_had_the_row(
    file_case, recoverer, clock, since
):
    taken, corrected, _untouched = (file_case(number) for number in (1, 2, 3))
    clock.shift(timedelta(hours=2))
    tasks.take(case=taken, actor=recoverer, version=taken.version)
    clock.shift(timedelta(hours=2))
    correct_away(corrected, recoverer)

    figures = recovery_desk(since)

    assert (figures.open, figures.opened, figures.corrected_away) == (2, 3, 1)
    assert round(figures.first_touch / timedelta(hours=1)) == 3


def test_urgent_flags_that_waited_over_an_hour(file_case, supervisor, clock, since):
    for number in (1, 2):
        file_case(number, notes=[LEGAL_THREAT])
    clock.shift(timedelta(minutes=30))
    acknowledge(alert=Alert.objects.earliest("pk"), actor=supervisor)
    clock.shift(timedelta(hours=1))

    figures = board.urgent_figures(since)

    assert (figures.raised, figures.waiting, figures.late) == (2, 1, 1)
    assert round(figures.to_acknowledge / timedelta(minutes=10)) == 3


def test_what_an_intermediary_pays_and_still_owes(file_case, recoverer, supervisor):
    file_case(1, credits=["500.00"])
    file_case(2, credits=["430.00"])
    file_case(3, currency="GBP")
    demand = sent(recoverer, supervisor, file_case(4))
    item = demand.items.get()
    act(
        recovering.record_return,
        demand,
        recoverer,
        item=item,
        amount=eur("120.00"),
        received_on=TODAY,
    )

    euros, pounds = board.partner_figures(TODAY)

    assert (euros.cases, euros.paid, euros.short, euros.days_to_pass_on) == (3, 2, 1, 1)
    assert (euros.balance.open, euros.balance.recovered) == (45000, 12000)
    assert (pounds.currency, pounds.balance.open, pounds.days_to_pass_on) == ("GBP", 50000, None)
    act(following_up.write_off, demand, supervisor, items=[item], reason="Agreed.")
    assert board.partner_figures(TODAY)[0].balance.open == 7000


def test_each_figure_leads_to_its_cases(file_case, recoverer, signed_in, auditor):
    file_case(1, credits=["500.00"])
    file_case(2, credits=["430.00"])
    file_case(3)
    correct_away(file_case(4), recoverer)
    client = signed_in(auditor)
    links = dict(re.findall(r'href="(/[^"]+)">([^<]+)</a>', client.get(reverse("board")).text))

    def cases_behind(part):
        (address,) = (link for link in links if part in link)
        return set(re.findall(r"RC-\d+", client.get(unescape(address)).text))

    assert cases_behind("state=short") == {"RC-0002"}
    assert cases_behind("/open/") == {"RC-0002", "RC-0003"}
    assert cases_behind("/corrected/") == {"RC-0004"}


def test_an_auditor_of_one_property_does_not_see_the_whole_group(signed_in, auditor):
    auditor.properties.add(Property.objects.create(name="Harbour Inn"))
    assert signed_in(auditor).get(reverse("board")).status_code == 403


def test_a_write_off_hides_nothing_that_is_owed_on_other_cases(file_case, recoverer, supervisor):
    file_case(1)
    demand = sent(recoverer, supervisor, case := file_case(2))
    act(following_up.write_off, demand, supervisor, items=demand.items.all(), reason="No reply.")
    credit(case, 300)
    assert board.partner_figures(TODAY)[0].balance.open == 50000
