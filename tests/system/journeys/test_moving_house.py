from tests.support.every_row import every_row_of

START_REAL_USE = """
from django.contrib.auth.models import User
from refunddesk.people.accounts import close_demo_accounts
from tests.support.second_factor import switch_on
close_demo_accounts()
switch_on(User.objects.create_superuser("noor"))
"""


def test_from_sqlite_to_postgresql_and_back_with_every_table_the_same(bare_install, postgres):
    install = bare_install
    install.serve("demo").kill()
    install.run("shell", "-c", START_REAL_USE)
    sha256 = install.run("receipt", "1", "--out", "receipt.json").strip()
    original = every_row_of(install)
    assert all(original[table] for table in ("cases_original", "mfa_authenticator"))

    install.run("backup", "sqlite.zip")
    install.env["DATABASE_URL"] = postgres.new_database()
    install.run("restore", "sqlite.zip")
    assert every_row_of(install) == original
    install.run("verify_history", "receipt.json", "--sha256", sha256)

    install.run("backup", "postgresql.zip")
    install.env |= {"DATABASE_URL": "", "REFUNDDESK_HOME": str(install.folder / "new-home")}
    install.env["BACKUP_KEY"] = (install.folder / "home" / "backup_key").read_text()
    install.run("restore", "postgresql.zip")
    assert every_row_of(install) == original


def test_a_backup_from_an_earlier_schema_is_brought_up_to_date(bare_install):
    install = bare_install
    install.run("migrate", "auth", "0008")
    script = "from django.contrib.auth.models import Group; Group.objects.create(name='night')"
    install.run("shell", "--no-imports", "-c", script)
    install.run("backup", "old.zip")
    install.env["REFUNDDESK_HOME"] = str(install.folder / "new-home")
    install.run("restore", "old.zip")
    rows = every_row_of(install)
    assert rows["auth_group"][0] == '{"id": 1, "name": "night"}'
    assert rows["cases_case"] == []
