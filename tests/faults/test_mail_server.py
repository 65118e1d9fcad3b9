import socket

from cases.models import Mail
from cases.services.mail import NO_ANSWER, queue_mail
from cases.tasks import work_off
from tests.support.servers import Smtp, eventually


def test_rd1_is_kept_while_smtp_is_down_and_mailed_once_when_it_is_back(desk):
    smtp = Smtp()
    desk.configure(EMAIL_URL=smtp.url, RD1_RECIPIENTS="finance@hotel.example", RD1_HOUR=0)
    desk.start()
    desk.upload([1])
    eventually(lambda: "mail server did not take it" in desk.read("/status/"), "the first attempt")
    assert "waiting to be mailed" in desk.read("/status/")
    desk.upload([2])
    desk.assert_routed([1, 2])

    smtp.start()
    try:
        desk.skip_pauses()
        desk.wait_for(0, "cases_mail WHERE sent_at IS NULL")
    finally:
        smtp.stop()
    assert len(smtp.messages) == desk.count("recovery_nightlyreport")
    assert smtp.messages[0]["Subject"].startswith("RD-1")
    assert "Mailed" in desk.read("/status/")


def test_a_server_that_never_answers_ties_a_worker_up_once_and_not_for_every_mail(db, settings):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = silent.getsockname()
        settings.MAIL_IS_ON, settings.EMAIL_TIMEOUT = True, 0.2
        for _ in range(3):
            queue_mail(recipients=["sam@hotel.example"], subject="Urgent", text="")
        work_off(Mail)
    waiting = Mail.objects.filter(due_at__isnull=False, error=NO_ANSWER).order_by("pk")
    assert [mail.attempts for mail in waiting] == [1, 0, 0]
