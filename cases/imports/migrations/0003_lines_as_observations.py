"""Give 0.1.0's imports, lines and layouts their new shape, and have their bookings worked out."""

import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any

from django.db import migrations
from django.db.models import Count
from django.utils import timezone

BATCH_SIZE = 400
STANDING = ("applying", "applied")
REFERENCES = (
    "case_reference",
    "authorisation_reference",
    "booking_reference",
    "confirmation_reference",
)
OWN_COLUMNS = ("money_left", "remitted_on", "settlement_reference")


def batches(rows: Any) -> Iterator[list[int]]:
    ids = list(rows.order_by("pk").values_list("pk", flat=True))
    return (ids[start : start + BATCH_SIZE] for start in range(0, len(ids), BATCH_SIZE))


def keys(references: Iterable[str]) -> set[str]:
    plain = (re.sub(r"[\W_]", "", reference).upper() for reference in references)
    return {key.lstrip("0") if key.isdecimal() else key for key in plain} - {""}


def with_filter_as_answers(mapping: dict[str, Any]) -> dict[str, Any]:
    column, kept = mapping.pop("keep_column", ""), mapping.pop("keep_values", [])
    if column:
        mapping["columns"]["type"] = column
        words = (" ".join(re.findall(r"[^\W_]+", value.casefold())) for value in kept)
        answers = mapping.setdefault("answers", {}).setdefault(column, {})
        answers.update({f"type:{word}": "refund" for word in words})
    return mapping


def convert_imports(apps: Any, schema_editor: Any) -> None:
    layouts = {
        (layout.contents, layout.header_sha256): layout
        for layout in apps.get_model("imports", "Layout").objects.all()
    }
    for file in apps.get_model("imports", "Import").objects.order_by("pk").iterator():
        file.received_at = file.applied_at or file.created_at
        file.mapping = with_filter_as_answers(file.mapping)
        if file.stage == "preview":
            file.stage, file.due_at, file.attempts = "reading", timezone.now(), 0
        file.save()
        header = [column["name"] for column in file.outline.get("columns", ())]
        names = "\n".join(sorted(name.casefold() for name in header))
        layout = layouts.get((file.contents, sha256(names.encode()).hexdigest()))
        if layout and file.stage in STANDING:
            layout.file, layout.header = file, header
    for layout in layouts.values():
        layout.mapping = with_filter_as_answers(layout.mapping)
        layout.save()


def convert_lines(apps: Any, schema_editor: Any) -> None:
    Case, Source = (apps.get_model("cases", name) for name in ("Case", "Source"))
    Line, Reference = (apps.get_model("imports", name) for name in ("Line", "Reference"))
    sharing = Case.objects.values("authorisation_reference").annotate(cases=Count("pk"))
    shared = {"", *sharing.filter(cases__gt=1).values_list("authorisation_reference", flat=True)}
    corrected = set(Source.objects.filter(type="correction").values_list("case", flat=True))
    seen: set[str] = set()
    paid: dict[object, Any] = {}
    for ids in batches(Line.objects):
        rows = Line.objects.filter(pk__in=ids).order_by("pk")
        lines = list(rows.select_related("file", "case", "source", "intermediary"))
        for line in lines:
            line.stands = line.file.stage in STANDING or line.is_current
            line.fate = "new" if line.is_current else "replaced"
            if line.contents == "register":
                convert_refund(line, line.key in seen, shared, corrected)
            else:
                convert_payment(line, line.key in seen)
            if line.stands:
                seen.add(line.key)
                mark_return(line, paid)
            if line.choice:
                line.settled_at = line.file.received_at
        Line.objects.bulk_update(
            lines,
            [
                *("stands", "fate", "says", "stated", "choice", "settled_at"),
                *("case_number", "intermediary", "hotel"),
            ],
        )
        Reference.objects.bulk_create(
            Reference(line=line, key=key) for line in lines if line.stands for key in keys_of(line)
        )


def convert_refund(line: Any, follows_another: bool, shared: set[str], corrected: set[int]) -> None:
    """Where its references alone would not, a choice keeps the row on the case that it has."""
    stated = {fact["kind"]: fact["value"] for fact in line.source.facts["stated"]}
    line.stated = {kind: value for kind, value in stated.items() if kind not in OWN_COLUMNS}
    if line.is_current and line.case_id not in corrected:
        line.intermediary_id, line.hotel_id = line.case.intermediary_id, line.case.property_id
    if line.case.authorisation_reference in shared:
        same = {"shares": [[line.case_id, None]], "is_same": True}
        line.choice = same if follows_another else {"is_further": True}


def convert_payment(line: Any, follows_another: bool) -> None:
    stated = {
        "booking_reference": line.booking_reference,
        "authorisation_reference": line.authorisation_reference,
        "guest_name": line.guest_name,
        "intermediary_name": line.intermediary.name if line.intermediary else "",
    }
    line.stated = {kind: value for kind, value in stated.items() if value}
    is_remittance = line.contents == "remittances"
    if line.is_set_aside:
        line.choice, line.fate = {"is_set_aside": True}, "set-aside"
    elif line.settled_by_id and line.case_number:
        line.choice = {"shares": [[line.case_number, None]], "is_same": is_remittance}
        line.case_number = None
    elif line.settled_by_id and line.case:
        first = line.case.repeats_id or line.case_id
        line.choice = {"shares": [[first, None]], "is_further": True}
    elif follows_another and not line.file.is_reply:
        line.choice = {"is_same": True}
    if line.is_current and not (line.case_id or line.is_set_aside):
        line.fate = "waiting"


def mark_return(line: Any, paid: dict[object, Any]) -> None:
    """0.1.0 had one word for "scheduled" and "came back". After a payment, it meant the second."""
    if line.contents == "statement":
        return
    refund = line.case_id if line.contents == "register" else tuple(line.stated.items())
    payment = line.contents, refund, line.minor
    if line.says == "paid":
        paid.setdefault(payment, line.day)
    elif line.says == "not-paid" and payment in paid:
        if not (line.day and paid[payment]) or line.day >= paid[payment]:
            line.says = "reversed"


def keys_of(line: Any) -> set[str]:
    cases = (line.case_number, *(case for case, _ in line.choice.get("shares", ())))
    references = (line.stated.get(name, "") for name in REFERENCES)
    return keys(references) | {f"#{case}" for case in cases if case}


def work_out_again(apps: Any, schema_editor: Any) -> None:
    Case, Source = (apps.get_model("cases", name) for name in ("Case", "Source"))
    Line, Rebuild = (apps.get_model("imports", name) for name in ("Line", "Rebuild"))
    Reference = apps.get_model("imports", "Reference")
    own = Source.objects.filter(type__in=["case-file", "correction"], retracted_at=None)
    for ids in batches(Case.objects.filter(withdrawn_at=None)):
        papers = Case.objects.filter(pk__in=own.filter(case__in=ids).values("case"))
        named = papers.values_list("pk", "reference", "authorisation_reference", "booking_reference")
        Reference.objects.bulk_create(
            Reference(case_id=pk, key=key) for pk, *references in named for key in keys(references)
        )
        Rebuild.objects.create(case_ids=ids)
    for ids in batches(Line.objects.filter(stands=True, case=None)):
        Rebuild.objects.create(line_ids=ids)


class Migration(migrations.Migration):
    dependencies = [("imports", "0002_new_columns")]

    operations = [
        migrations.RunPython(convert_imports),
        migrations.RunPython(convert_lines),
        migrations.RunPython(work_out_again),
    ]
