"""Staff's corrections as a folder that `refunddesk evaluate` can score the readers on."""

import json
from datetime import date

from django.db.models import QuerySet
from django.utils.text import slugify

from cases.models import Case, Source
from cases.models.policy import active_policy
from cases.register.deciding import pool_sources
from ladder.decide import decide
from ladder.decision import Decision
from ladder.facts import Json

_KEYED = (
    *("state", "face_reading", "register_code", "queue", "action", "demand_status"),
    *("guest_date_promise", "flags", "shortfall", "currency", "claimable", "claim_deadline"),
)


def corrected_case_files(cases: QuerySet[Case], today: date) -> dict[str, str]:
    """File names and texts, `key.jsonl` included.

    The key comes from the case file and its corrections alone: a reader cannot be blamed for
    what arrived in another document. A case whose reading is still in doubt has no key yet.
    """
    policy = active_policy().policy
    corrected = Source.objects.filter(type=Source.Type.CORRECTION, retracted_at=None)
    files, key = {}, []
    for case in cases.filter(pk__in=corrected.values("case")).order_by("pk"):
        types = (Source.Type.CASE_FILE, Source.Type.CORRECTION)
        sources = list(case.sources.filter(type__in=types, retracted_at=None).order_by("pk"))
        reading = next((source.reading for source in sources if source.reading), None)
        decision = decide(pool_sources(sources), policy, today)
        if reading and not decision.requires_human:
            name = f"{case.pk}-{slugify(str(case))}.txt"
            files[name] = reading.text
            key.append(json.dumps({"file": name, "as_of": str(today), **_key_row(decision)}) + "\n")
    return {**files, "key.jsonl": "".join(key)} if files else {}


def _key_row(decision: Decision) -> Json:
    row = decision.to_row()
    return {"tier": "corrected", **{field: row[field] for field in _KEYED}}
