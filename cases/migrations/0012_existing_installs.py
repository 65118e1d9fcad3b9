from datetime import date

from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def keep_the_time_zone(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Until now, days followed UTC unless TIME_ZONE was set."""
    in_use = any(apps.get_model(name)._base_manager.exists() for name in ("auth.User", "cases.Case"))
    zone = "UTC" if in_use and not settings.TIME_ZONE_IS_SET else settings.TIME_ZONE
    apps.get_model("cases", "Install").objects.create(time_zone=zone)


def count_working_days_again(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Ageing decides these again, and writes only where the calendar has changed."""
    cases = apps.get_model("cases", "Case")._base_manager
    cases.filter(property__country__gt="", withdrawn_at=None).update(changes_on=date(2000, 1, 1))


def release_leavers_tasks(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    held = apps.get_model("cases", "Task").objects.filter(closed_at=None, owner__is_active=False)
    for case in held.values_list("case", flat=True):
        apps.get_model("cases", "Event").objects.create(
            case_id=case, action="task.released", summary="Released the task, as its owner has left"
        )
    held.update(owner=None)


class Migration(migrations.Migration):
    dependencies = [("cases", "0011_weekend_and_install")]
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (keep_the_time_zone, count_working_days_again, release_leavers_tasks)
    ]
