from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def keep_what_people_see(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Until now, having no property meant seeing them all."""
    group, _ = apps.get_model("auth", "Group").objects.get_or_create(name="all-properties")
    group.user_set.set(apps.get_model("auth", "User").objects.filter(properties=None))


class Migration(migrations.Migration):
    dependencies = [("cases", "0006_tasks")]
    operations = [migrations.RunPython(keep_what_people_see, migrations.RunPython.noop)]
