from typing import Any

from django.db import migrations
from django.db.models import Count, F, Q


def record_write_offs(apps: Any, schema_editor: Any) -> None:
    """Each sum written off gets its dated record, and a mixed outcome its own name."""
    alias = schema_editor.connection.alias
    WriteOff = apps.get_model("recovery", "WriteOff")
    items = apps.get_model("recovery", "DemandItem").objects.using(alias).filter(written_off__gt=0)
    WriteOff.objects.using(alias).bulk_create(
        WriteOff(item=item, amount=item.written_off, made_on=item.closed_on) for item in items
    )
    items.filter(written_off__lt=F("amount")).update(status="closed")

    demands = apps.get_model("recovery", "Demand").objects.using(alias)
    differs = ~Q(items__status="dropped") & ~Q(items__status=F("stage"))
    ended = demands.filter(stage__in=["recovered", "written-off"])
    mixed = ended.annotate(others=Count("items", filter=differs)).filter(others__gt=0)
    demands.filter(pk__in=mixed.values("pk")).update(stage="closed")


class Migration(migrations.Migration):
    dependencies = [("recovery", "0002_one_balance")]

    operations = [migrations.RunPython(record_write_offs)]
