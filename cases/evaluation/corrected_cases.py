"""Staff's corrections as a folder that `refunddesk evaluate` can score the readers on."""

import json
from collections.abc import Callable
from datetime import date

from django.db.models import QuerySet
from django.utils.text import slugify

from cases.evaluation.masking import Disguise
from cases.models import Case, Source
from cases.models.policy import active_policy
from cases.register.deciding import pool_sources
from ladder import kinds
from ladder.decide import decide
from ladder.decision import Decision
from ladder.facts import Facts, Json

_KEYED = (
    *("state", "face_reading", "register_code", "queue", "action", "demand_status"),
    *("guest_date_promise", "flags", "shortfall", "currency", "claimable", "claim_deadline"),
)


def corrected_case_files(
    cases: QuerySet[Case], today: date, *, masked: bool = True
) -> dict[str, str]:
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
            show = Disguise(reading.text, _guests(case)) if masked else str
            name = f"{case.pk}-{slugify(show(str(case)))}.txt"
            files[name] = show(reading.text)
            row = {"file": name, "as_of": str(today), **_key_row(decision, show)}
            key.append(json.dumps(row) + "\n")
    return {**files, "key.jsonl": "".join(key)} if files else {}


def _guests(case: Case) -> list[str]:
    """Every name that any source gave, even one that a person has since corrected."""
    stated = map(Facts.from_json, case.sources.order_by("pk").values_list("facts", flat=True))
    return [name for facts in stated for name in facts.values(kinds.GUEST_NAME)]


def _key_row(decision: Decision, show: Callable[[str], str]) -> Json:
    promise = decision.guest_date_promise
    row = decision.to_row() | {"guest_date_promise": promise and show(promise)}
    return {"tier": "corrected", **{field: row[field] for field in _KEYED}}
