"""What a database keeps from before: its time zone, and who sees what."""

import json
from urllib.request import urlopen

ZONE_OF_A_TASK = """
from django.utils import timezone
from refunddesk.celery import app
@app.task(name="zone")
def zone():
    return timezone.get_current_timezone_name()
print(zone.apply(routing_key="main").get())
"""
AS_RELEASED = """
from django.db import connection
from django.db.migrations.loader import MigrationLoader
apps = MigrationLoader(connection).project_state([("cases", "0002_groups")]).apps
User, Property = apps.get_model("auth.User"), apps.get_model("cases.Property")
_, local = (User.objects.create(username=name, email="a@hotel.example") for name in ("all", "one"))
Property.objects.create(name="Quay", code="Q1")
Property.objects.create(name="Quay", code="Q2").staff.add(local)
"""
WHO_SEES_WHAT = """
import json
from django.contrib.auth.models import User
from cases.access import visible_properties
seen = {u.username: sorted(p.code for p in visible_properties(u)) for u in User.objects.all()}
print(json.dumps(seen))
"""


def shell(install, script):
    return install.run("shell", "--no-imports", "-c", script).strip()


def test_a_new_install_takes_the_machines_zone_and_keeps_it_when_it_moves(bare_install):
    install = bare_install
    install.env |= {"TIME_ZONE": "", "TZ": "Asia/Tokyo"}
    install.serve().says("Days follow Asia/Tokyo")
    assert urlopen(f"{install.address}/accounts/login/").status == 200
    install.run("backup", "move.zip")
    install.env |= {"TZ": "America/Lima", "REFUNDDESK_HOME": str(install.folder / "new-home")}
    install.run("restore", "move.zip")
    assert shell(install, ZONE_OF_A_TASK) == "Asia/Tokyo"
    install.env["TIME_ZONE"] = "Europe/Dublin"
    assert shell(install, ZONE_OF_A_TASK) == "Europe/Dublin"


def test_a_released_database_keeps_utc_its_twins_and_what_people_see(bare_install):
    install = bare_install
    install.env |= {"TIME_ZONE": "", "TZ": "Asia/Tokyo"}
    install.run("migrate", "cases", "0002")
    shell(install, AS_RELEASED)
    install.serve().says("Days follow UTC")
    assert json.loads(shell(install, WHO_SEES_WHAT)) == {"all": ["Q1", "Q2"], "one": ["Q2"]}
