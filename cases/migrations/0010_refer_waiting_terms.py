from typing import Any

from django.db import migrations


def refer_waiting_terms(apps: Any, schema_editor: object) -> None:
    """An agreement that staff added to a case went on waiting under a flag of its own."""
    documents = apps.get_model("cases", "CaseDocument").objects.filter(
        needs_supervisor=True, removed_at=None, source=None, reading__isnull=False
    )
    for document in documents.select_related("reading"):
        facts = document.reading.facts
        if not (facts.get("stated") or facts.get("doubts")):
            continue
        document.source = apps.get_model("cases", "Source").objects.create(
            case_id=document.case_id,
            type="document",
            label=document.name,
            facts=facts,
            reading=document.reading,
            retracted_at=document.created_at,
        )
        document.save(update_fields=["source"])
        referral = apps.get_model("cases", "Referral").objects.create(
            created_at=document.created_at,
            author_id=document.added_by_id,
            case_id=document.case_id,
            action="document.read",
            summary=f"Let {document.name} count as {document.role}",
            grounds="It gives terms, which only a supervisor may confirm.",
            source=document.source,
            document=document,
        )
        referral.holds.add(document.case_id)


class Migration(migrations.Migration):
    atomic = False  # PostgreSQL alters no table whose rows changed in the same transaction

    dependencies = [("cases", "0009_referrals")]

    operations = [
        migrations.RunPython(refer_waiting_terms, atomic=True),
        migrations.RemoveField("casedocument", "needs_supervisor"),
    ]
