"""A read-only conversation with the mail server."""

import imaplib
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from imap_tools import AND, BaseMailBox, MailBox, MailBoxStartTls
from imap_tools.errors import ImapToolsError, MailboxFolderSelectError, MailboxLoginError

from cases.files.limits import MAX_MAIL_BYTES
from cases.inbox.polling.arrivals import PollFailed
from cases.inbox.polling.tokens import access_token

TIMEOUT_SECONDS = 30

_FAULTS = (OSError, imaplib.IMAP4.error, ImapToolsError)


class NotHandedOver(Exception):
    """The server would not give this mail, or hung up."""


class _SignInRefused(PollFailed):
    pass


class Session:
    """`folder_id` names the folder and its numbering: under another, a UID is another mail."""

    def __init__(self, box: BaseMailBox, folder_id: str) -> None:
        self._box, self.folder_id = box, folder_id

    def uids(self) -> list[str]:
        since = settings.IMAP_SINCE
        with _explaining():
            found = self._box.uids(AND(date_gte=since) if since else "ALL", charset=None)
        return sorted(found, key=int)

    def fetch(self, uid: str) -> bytes | None:
        """Byte for byte, which imap-tools' own `fetch` is not. None if it has been deleted."""
        wanted = f"(BODY.PEEK[]<0.{MAX_MAIL_BYTES + 1}>)"  # one byte more is enough to refuse it
        try:
            status, parts = self._box.client.uid("FETCH", uid, wanted)
            content = next((part[1] for part in parts if isinstance(part, tuple)), None)
            if status != "OK" or (content is None and self._box.uids(f"UID {uid}", charset=None)):
                raise NotHandedOver
        except _FAULTS:
            raise NotHandedOver from None
        return content


@contextmanager
def session() -> Iterator[Session]:
    """Raises PollFailed."""
    server = settings.IMAP_SERVER
    with _explaining():
        try:
            box = _signed_in(server)
        except _SignInRefused:
            if not settings.IMAP_OAUTH_TOKEN_URL:
                raise
            box = _signed_in(server, renew=True)  # a token can end before its time
    try:
        with _explaining():
            box.folder.set(server["folder"], readonly=True)
        _, (validity, *_) = box.client.response("UIDVALIDITY")
        yield Session(box, f"{server['user']} {server['host']} {server['folder']} {validity!r}")
    finally:
        _hang_up(box)


def _signed_in(server: dict[str, Any], *, renew: bool = False) -> BaseMailBox:
    token = access_token(renew=renew) if settings.IMAP_OAUTH_TOKEN_URL else ""
    # Left to itself, imaplib accepts any certificate.
    context = ssl.create_default_context(cafile=settings.IMAP_CA_FILE)
    connect = MailBoxStartTls if server["starttls"] else MailBox
    box = connect(server["host"], server["port"], TIMEOUT_SECONDS, ssl_context=context)
    user, password = server["user"], server["password"]
    try:
        if token:
            return box.xoauth2(user, token, initial_folder=None)
        log_in = box.login if f"{user}{password}".isascii() else box.login_utf8
        return log_in(user, password, initial_folder=None)
    except _FAULTS as fault:
        _hang_up(box)
        if not isinstance(fault, MailboxLoginError) and type(fault) is not imaplib.IMAP4.error:
            raise
        raise _SignInRefused(
            "The mail server refused a fresh token. Check the user in IMAP_URL, that IMAP is on "
            "for the mailbox, and that the application may read it."
            if token
            else "The mail server refused the user name or password in IMAP_URL."
        ) from None


def _hang_up(box: BaseMailBox) -> None:
    try:
        box.logout()
    except _FAULTS:
        with suppress(OSError):
            box.client.shutdown()


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except _FAULTS as fault:
        raise PollFailed(_in_words(fault)) from None


def _in_words(fault: Exception) -> str:
    server = settings.IMAP_SERVER
    host = f"{server['host']}, port {server['port']},"
    match fault:
        case ssl.SSLCertVerificationError():
            return (
                f"The certificate of {host} is not trusted: {fault.verify_message.rstrip('.')}. "
                "If your own authority issued it, set IMAP_CA_FILE."
            )
        case ssl.SSLError():
            return f"No encrypted connection to {host} could be made. Check IMAP_URL's scheme."
        case TimeoutError():
            return f"The mail server at {host} did not answer in {TIMEOUT_SECONDS} seconds."
        case OSError():
            return f"The mail server at {host} cannot be reached: {fault.strerror or 'it hung up'}."
        case MailboxFolderSelectError():
            return f"The mailbox has no folder “{server['folder']}”, or this user may not read it."
    return f"The mail server at {host} hung up, offered no encryption, or refused a command."
