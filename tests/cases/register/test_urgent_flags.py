from datetime import timedelta

import pytest

from cases.desk.corrections import correct_fact
from cases.desk.revisions import accept_revision
from cases.errors import NotAllowed
from cases.models import Alert, Mail, Revision
from cases.register.alerts import acknowledge
from cases.register.deciding import age_cases
from cases.tasks import work_off
from ladder import kinds
from ladder.values import Flag
from tests.support.house_format import LEGAL_THREAT, TODAY, case_text

LAWSUIT = "The guest's solicitor says that he will take us to court."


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


def accept(case, actor):
    case.refresh_from_db()
    revision = Revision.objects.get()
    accept_revision(case=case, revision=revision, actor=actor, version=case.version, today=TODAY)


def test_a_changed_file_raises_its_flag_before_anyone_accepts_it(file_case, upload, supervisor):
    case = file_case()
    upload(case_text(notes=[LEGAL_THREAT]))
    assert Alert.objects.get(case=case).quote == LEGAL_THREAT
    accept(case, supervisor)
    assert Alert.objects.count() == 1


def test_a_new_threat_is_raised_though_an_earlier_one_was_dismissed(file_case, upload, supervisor):
    case = file_case(notes=[LEGAL_THREAT])
    acknowledge(alert=Alert.objects.get(), actor=supervisor)
    dismissal = {"kind": kinds.FLAG, "value": None, "instead_of": Flag.LEGAL, "reason": "Dropped."}
    correct_fact(case=case, actor=supervisor, version=case.version, today=TODAY, **dismissal)
    upload(case_text(notes=[LAWSUIT]))
    accept(case, supervisor)
    assert (case.flags, Alert.objects.get(acknowledged_at=None).quote) == (["legal"], LAWSUIT)


def test_supervisors_are_told_when_there_is_nobody_to_mail(signed_in, supervisor, settings):
    settings.MAIL_IS_ON = True
    assert "sent to nobody" not in signed_in(supervisor).get("/").text
    supervisor.email = ""
    supervisor.save()
    assert "sent to nobody" in signed_in(supervisor).get("/").text
