from datetime import timedelta

import pytest

from cases.errors import NotAllowed
from cases.models import Alert, Mail
from cases.services.alerts import acknowledge
from cases.services.deciding import age_cases
from cases.tasks import work_off
from tests.support.house_format import LEGAL_THREAT, TODAY


def test_supervisors_are_mailed_once_with_the_sentence(
    file_case, supervisor, clerk, settings, mailoutbox
):
    settings.MAIL_IS_ON = True
    file_case(days_ago=21, notes=[LEGAL_THREAT])
    assert age_cases(TODAY + timedelta(days=1)) == 1
    work_off(Mail)
    (message,) = mailoutbox
    assert (message.to, message.subject) == ([supervisor.email], "Urgent: Legal on RC-0001")
    assert LEGAL_THREAT in message.body


@pytest.mark.parametrize(("minutes", "late"), [(59, False), (61, True)])
def test_a_flag_that_waited_over_an_hour_stays_marked(file_case, supervisor, clock, minutes, late):
    file_case(notes=[LEGAL_THREAT])
    clock.shift(timedelta(minutes=minutes))
    acknowledge(alert=Alert.objects.get(), actor=supervisor)
    clock.shift(timedelta(days=1))
    assert Alert.objects.get().acknowledged_by == supervisor
    assert Alert.objects.waited_too_long().exists() is late


def test_only_a_supervisor_acknowledges(file_case, recoverer):
    file_case(notes=[LEGAL_THREAT])
    with pytest.raises(NotAllowed):
        acknowledge(alert=Alert.objects.get(), actor=recoverer)
