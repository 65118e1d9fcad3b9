from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.utils import timezone

from cases.models import Case
from cases.register.case_files import standing_files
from recovery.reports.nightly import publish
from refunddesk.demo.register import fill_register
from refunddesk.people.accounts import DEMO_ACCOUNTS, is_demo_database, open_demo_accounts
from refunddesk.serving.server import ServingCommand


class Command(ServingCommand):
    help = "Load an invented month into a data folder of its own, and serve it on this machine."

    def prepare(self, address: str) -> str:
        if (User.objects.exists() or Case.objects.exists()) and not is_demo_database():
            raise CommandError(
                "This database is in real use, so the demo will not touch it. "
                "Point REFUNDDESK_HOME at an empty folder, and unset DATABASE_URL."
            )
        passwords = open_demo_accounts()
        today = timezone.localdate()
        fill_register(today)
        publish(today)
        from_files = standing_files().count()
        sign_ins = "\n".join(
            f"  {username:<12}{password:<16}{DEMO_ACCOUNTS[username]}"
            for username, password in passwords.items()
        )
        return (
            f"{Case.objects.count() - from_files} cases from a hotel group's month of files, "
            f"and {from_files} sample case files, are in {settings.HOME}.\n"
            "The Inbox offers more files to try.\nSign in as:\n"
            f"  {'username':<12}{'password':<16}group\n{sign_ins}"
        )
