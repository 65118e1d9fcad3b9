import logging
from base64 import b64encode

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.urls import reverse

from cases.background.outbox import queue_mail
from cases.models import Mail, ModelCall
from cases.tasks import work_off
from refunddesk.settings.parsers import mail_server
from refunddesk.settings.redaction import redact
from tests.support.model_server import ModelServer, status
from tests.support.servers import free_port

KEY = "sk-lantern-0123456789"


def test_a_secret_is_hidden_in_a_message_its_arguments_and_its_traceback(settings, caplog):
    settings.OPENAI_API_KEY = KEY
    settings.URLS_WITH_PASSWORDS = ["postgres://desk:quay%23side@127.0.0.1/desk"]
    try:
        raise ValueError("quay#side") from OSError(settings.URLS_WITH_PASSWORDS[0])
    except ValueError:
        logging.getLogger("some.library").exception("Sent %(headers)r", {"headers": [KEY]})
    assert "Sent ['[hidden]']" in caplog.text
    assert "OSError: postgres://desk:[hidden]@127.0.0.1/desk" in caplog.text
    assert "ValueError: [hidden]" in caplog.text


def test_a_short_password_does_not_garble_other_words(settings):
    settings.URLS_WITH_PASSWORDS = ["redis://:fund@127.0.0.1/0"]
    assert redact("The refund failed with fund") == "The refund failed with [hidden]"


@pytest.mark.filterwarnings("ignore:Requiring AUTH while not requiring TLS")
def test_a_mail_server_that_repeats_the_password_does_not_get_it_stored(db, settings):
    def refuse(server, session, envelope, mechanism, sent):
        password = f"{sent.password.decode()} {b64encode(sent.password).decode()}"
        return AuthResult(success=False, handled=False, message=f"535 Not {password}")

    port = free_port()
    url = f"smtp://desk:quay-side-bell@127.0.0.1:{port}"
    for name, value in mail_server(url).items():
        setattr(settings, name, value)
    settings.MAIL_IS_ON, settings.URLS_WITH_PASSWORDS = True, [url]
    server = Controller(
        object(), "127.0.0.1", port, ready_timeout=30, authenticator=refuse, auth_require_tls=False
    )
    server.start()
    try:
        queue_mail(recipients=["sam@hotel.example"], subject="RD-1", text="")
        work_off(Mail)
    finally:
        server.stop()
    assert "Not [hidden] [hidden]" in Mail.objects.get().error


def test_a_model_server_that_repeats_the_key_does_not_get_it_shown(
    settings, file_case, signed_in, supervisor, caplog
):
    caplog.set_level(logging.DEBUG)
    with ModelServer(status(401, {"x-refused": KEY}, message=KEY)) as server:
        settings.OPENAI_MODEL, settings.OPENAI_API_KEY = "mock", KEY
        settings.OPENAI_BASE_URL = server.base_url
        case = file_case()
        work_off(ModelCall)
    call = ModelCall.objects.get()
    pages = [case.get_absolute_url(), reverse("admin:cases_modelcall_change", args=[call.pk])]
    shown = "".join(signed_in(supervisor).get(page).text for page in pages)
    assert "did not accept the API key" in shown
    assert KEY not in shown + caplog.text + repr(vars(call))
