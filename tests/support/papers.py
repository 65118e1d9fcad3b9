"""Adding documents to a case, and dropping in guests' mail, with the reading done."""

from cases.desk.documents import add_document
from cases.files.archives import Entry
from cases.inbox.guest_mail import take_in
from cases.models import CaseDocument, GuestMail, Original
from cases.tasks import work_off
from tests.support.documents import make_eml

ADVICE = "We credited 500.00 EUR to the guest on 2 August 2026 against booking BK-7001."
CHARGEBACK = "I will start a chargeback with my bank."


def add(case, actor, role, content, name="document.txt"):
    content = content.encode() if isinstance(content, str) else content
    case.refresh_from_db()
    document = add_document(
        case=case, actor=actor, version=case.version, role=role, entry=Entry(name, content)
    )
    work_off(CaseDocument)
    document.refresh_from_db()
    case.refresh_from_db()
    return document


def drop(actor, text=None, **parts):
    original = Original.keep("mail.eml", make_eml(text, **parts))
    mail = take_in(name=original.name, original=original, actor=actor)
    work_off(GuestMail)
    return GuestMail.objects.get(pk=mail.pk)
