from datetime import date, timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.utils import timezone

from cases.evaluation.samples import generate
from cases.imports.models import Contents
from cases.imports.services import import_file
from cases.intake.archives import Entry
from cases.models import Case, Intermediary, Paper, UploadedFile
from cases.services import agreements
from cases.services.uploads import receive
from cases.tasks import work_off
from recovery.services.nightly import publish
from refunddesk import demo_files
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
        if is_new := not Case.objects.exists():
            entries = (Entry(sample.file_name, sample.text.encode()) for sample in generate(today))
            receive(entries=entries, sender=None)
        work_off(UploadedFile)
        if is_new:
            import_samples(User.objects.get(username="supervisor"), today)
        publish(today)
        sign_ins = "\n".join(
            f"  {username:<12}{password:<16}{DEMO_ACCOUNTS[username]}"
            for username, password in passwords.items()
        )
        return (
            f"{Case.objects.count()} sample cases are in {settings.HOME}. Sign in as:\n"
            f"  {'username':<12}{'password':<16}group\n{sign_ins}"
        )


def import_samples(supervisor: User, today: date) -> None:
    """An intermediary with no case files: only an agreement, a register and a statement."""
    partner = demo_files.ON_FILE
    version = agreements.propose(
        intermediary=Intermediary.objects.create(name=partner.name),
        reference=f"DA-{partner.prefix}",
        entry=Entry("kittiwake-agreement.txt", demo_files.agreement(partner)),
        actor=supervisor,
    )
    work_off(Paper)
    agreements.confirm(version=version, actor=supervisor, today=today)
    import_file(
        name="refund-register.csv",
        content=demo_files.register(partner, today),
        contents=Contents.REGISTER,
        actor=supervisor,
        today=today,
    )
    import_file(
        name="kittiwake-statement.xlsx",
        content=demo_files.statement(partner, today),
        contents=Contents.STATEMENT,
        actor=supervisor,
        today=today,
        covers_from=today - timedelta(days=60),
        covers_to=today - timedelta(days=1),
    )
