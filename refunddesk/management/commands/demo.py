from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.utils import timezone

from cases.evaluation.samples import generate
from cases.intake.archives import Entry
from cases.models import Case, UploadedFile
from cases.services.uploads import receive
from cases.tasks import work_off
from recovery.services.nightly import publish
from refunddesk.accounts import DEMO_ACCOUNTS, is_demo_database, open_demo_accounts
from refunddesk.management.serving import ServingCommand


class Command(ServingCommand):
    help = "Load sample cases into a data folder of their own, and serve them on this machine."

    def prepare(self, address: str) -> str:
        if (User.objects.exists() or Case.objects.exists()) and not is_demo_database():
            raise CommandError(
                "This database is in real use, so the demo will not touch it. "
                "Point REFUNDDESK_HOME at an empty folder, and unset DATABASE_URL."
            )
        passwords = open_demo_accounts()
        today = timezone.localdate()
        if not Case.objects.exists():
            entries = (Entry(sample.file_name, sample.text.encode()) for sample in generate(today))
            receive(entries=entries, sender=None)
        work_off(UploadedFile)
        publish(today)
        sign_ins = "\n".join(
            f"  {username:<12}{password:<16}{DEMO_ACCOUNTS[username]}"
            for username, password in passwords.items()
        )
        return (
            f"{Case.objects.count()} sample cases are in {settings.HOME}. Sign in as:\n"
            f"  {'username':<12}{'password':<16}group\n{sign_ins}"
        )
