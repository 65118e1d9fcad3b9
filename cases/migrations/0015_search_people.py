from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F, TextField, Value
from django.db.models.functions import Concat

from cases.register.people import people_in
from ladder.names import fold


def add_people(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A case is now found by the people whom its files name."""
    cases = apps.get_model("cases", "Case")._base_manager
    read = apps.get_model("cases", "Source").objects.filter(retracted_at=None, reading__isnull=False)
    for case, text in read.values_list("case", "reading__text").iterator(chunk_size=100):
        if names := fold(" ".join(dict.fromkeys(people_in(text)))):
            longer = Concat(F("search_text"), Value(f" {names}"), output_field=TextField())
            cases.filter(pk=case).update(search_text=longer)


class Migration(migrations.Migration):
    dependencies = [("cases", "0014_model_pacing")]
    operations = [migrations.RunPython(add_people, migrations.RunPython.noop)]
