"""Changing the letter's wording. Letters already approved keep theirs."""

from django.contrib.auth.models import User
from django.db import transaction

from cases.access import require_supervisor
from cases.errors import Refused
from cases.history import record
from recovery.demands.letters.wording import faults
from recovery.models import LetterTemplate


@transaction.atomic
def save_wording(*, kind: str, actor: User, letterhead: str, subject: str, body: str) -> None:
    require_supervisor(actor, "change the wording of letters")
    words = {"letterhead": letterhead, "subject": subject, "body": body}
    for _, fault in faults(**words):
        raise Refused(fault)
    saved = LetterTemplate.objects.create(kind=kind, author=actor, **words)
    summary = f"Changed the wording of the {kind} letter"
    record(None, "letter.reworded", summary, actor=actor, template=saved.pk)
