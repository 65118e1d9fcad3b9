import socket

from cases.background.outbox import NO_ANSWER, queue_mail
from cases.models import Mail
from cases.tasks import work_off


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
