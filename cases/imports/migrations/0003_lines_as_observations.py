"""Give 0.1.0's imports, lines and layouts their new shape, and have their bookings worked out."""

import re
from collections.abc import Iterator
from hashlib import sha256
from typing import Any

from django.db import migrations
from django.utils import timezone

# What these make is stored, and must equal what the running code looks for.
from ladder.booking.references import key_of, keys_in
from ladder.names import fold

BATCH_SIZE = 400
STANDING = ("applying", "applied")
REFERENCES = ("case_reference", "authorisation_reference", "booking_reference")
OWN_COLUMNS = ("money_left", "remitted_on", "settlement_reference")
REFUSAL_COLUMNS = ("Refused row", "Refused because")
SETTLEMENT = ("case_number", "is_set_aside", "settled_by_id", "reason")


def batches(rows: Any) -> Iterator[list[int]]:
    ids = list(rows.order_by("pk").values_list("pk", flat=True))
    return (ids[start : start + BATCH_SIZE] for start in range(0, len(ids), BATCH_SIZE))


def plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+|[%#✓✔]", fold(" ".join(text.split()))))


def digest(names: Iterator[str]) -> str:
    return sha256("\n".join(sorted(names)).encode()).hexdigest()


def convert_imports(apps: Any, schema_editor: Any) -> None:
    Import, Layout = (apps.get_model("imports", name) for name in ("Import", "Layout"))
    for pk in list(Import.objects.order_by("applied_at", "pk").values_list("pk", flat=True)):
        file = Import.objects.get(pk=pk)
        file.received_at = file.applied_at or file.created_at
        convert_filter(file)
        if columns := file.mapping.get("columns"):
            file.layout = digest(map(plain, columns.values()))[:16]
        if file.stage == "preview":
            file.stage, file.due_at, file.attempts = "reading", timezone.now(), 0
        file.save()
        header = [column["name"] for column in file.outline.get("columns", ())]
        if file.stage in STANDING:
            signature = digest(name.casefold() for name in header if name not in REFUSAL_COLUMNS)
            Layout.objects.filter(contents=file.contents, header_sha256=signature).update(
                file=file, header=header, mapping=to_remember(file.mapping)
            )


def convert_filter(file: Any) -> None:
    """What it kept and left out become answers. One that nobody accepted may have been a guess."""
    mapping = file.mapping
    column, kept = mapping.pop("keep_column", ""), mapping.pop("keep_values", [])
    if not (column and file.applied_at):
        return
    reasons = file.summary.get("left_out", ())
    found = (re.fullmatch(rf"where {re.escape(column)} is “(.*)”", each) for each in reasons)
    mapping["columns"]["type"] = column
    answers = mapping.setdefault("answers", {}).setdefault(column, {})
    answers.update({f"type:{plain(each[1])}": "other" for each in found if each})
    answers.update({f"type:{plain(value)}": "refund" for value in kept})


def to_remember(mapping: dict[str, Any]) -> dict[str, Any]:
    """A status that meant "no" is asked about again, since it may have meant "came back"."""
    answers = {
        column: {
            topic: answer
            for topic, answer in given.items()
            if not (topic.startswith("money_left:") and answer == "no")
        }
        for column, given in mapping.get("answers", {}).items()
    }
    passing = ("period", "covers_from", "covers_to", "property_name")
    return {name: mapping[name] for name in mapping if name not in passing} | {"answers": answers}


def convert_lines(apps: Any, schema_editor: Any) -> None:
    Line, Reference = (apps.get_model("imports", name) for name in ("Line", "Reference"))
    corrections = apps.get_model("cases", "Source").objects.filter(type="correction")
    corrected = set(corrections.values_list("case", flat=True))
    earlier: dict[str, tuple[object, dict[str, Any]]] = {}
    paid: dict[object, Any] = {}
    for ids in batches(Line.objects):
        rows = Line.objects.filter(pk__in=ids).order_by("pk").prefetch_related("file")
        lines = list(rows.select_related("case__repeats", "source", "intermediary"))
        keys = [line.key for line in lines if not line.is_current]
        current = {line.key: line for line in Line.objects.filter(key__in=keys, is_current=True)}
        for line in lines:
            line.stands = line.file.stage in STANDING or line.is_current
            line.fate = "new" if line.is_current else "replaced"
            if line.contents == "register":
                convert_refund(line, is_corrected=line.case_id in corrected)
            else:
                convert_payment(line, current.get(line.key, line))
            if line.stands:
                keep_in_place(line, earlier)
                mark_return(line, paid)
            if line.choice:
                line.settled_at = line.file.received_at
        Line.objects.bulk_update(
            lines,
            [
                *("stands", "fate", "says", "stated", "case_number", "intermediary", "hotel"),
                *("choice", "settled_at", "settled_by", "reason"),
            ],
        )
        Reference.objects.bulk_create(
            Reference(line=line, key=key, is_own=is_own)
            for line in lines
            if line.stands
            for key, is_own in keys_of(line).items()
        )


def convert_refund(line: Any, *, is_corrected: bool) -> None:
    stated = {fact["kind"]: fact["value"] for fact in line.source.facts["stated"]}
    line.stated = {kind: value for kind, value in stated.items() if kind not in OWN_COLUMNS}
    if line.is_current and not is_corrected:
        line.intermediary_id, line.hotel_id = line.case.intermediary_id, line.case.property_id


def convert_payment(line: Any, current: Any) -> None:
    stated = {
        "booking_reference": line.booking_reference,
        "authorisation_reference": line.authorisation_reference,
        "guest_name": line.guest_name,
        "intermediary_name": line.intermediary.name if line.intermediary else "",
    }
    line.stated = {kind: value for kind, value in stated.items() if value}
    if line.digest == current.digest:
        # Only the newest listing of a row was told when a match was taken back.
        for name in SETTLEMENT:
            setattr(line, name, getattr(current, name))
    if line.is_set_aside:
        line.choice, line.fate = {"is_set_aside": True}, "set-aside"
    elif line.case_number and (line.settled_by_id or not line.file.is_reply):
        line.choice = {"shares": [[line.case_number, None]]}
        line.choice |= {"is_same": True} if line.contents == "remittances" else {}
        line.case_number = None
    elif line.settled_by_id and line.case:
        first = line.case.repeats_id or line.case_id
        line.choice = {"shares": [[first, None]], "is_further": True}
    if line.is_current and not (line.case_id or line.is_set_aside):
        line.fate = "waiting"


def keep_in_place(line: Any, earlier: dict[str, tuple[object, dict[str, Any]]]) -> None:
    """What 0.1.0 settled by itself, and would now be asked about, stays as it was settled."""
    stated = map(line.stated.get, (*REFERENCES, "authorised_on", "remitted"))
    content = *stated, line.says, line.minor, line.day, line.payment_reference
    before, its_choice = earlier.get(line.key, (None, {}))
    if line.choice or line.file.is_reply:
        pass
    elif content == before:
        # A choice holds for the same row in every file, so a repeat must not bring another.
        line.choice = its_choice
    elif line.contents != "register":
        is_further = line.contents == "remittances" and is_another_run(line)
        line.choice = {"is_same": True} if before else {"is_further": True} if is_further else {}
    elif "authorisation_reference" not in line.stated:
        same = {"shares": [[line.case_id, None]], "is_same": True}
        line.choice = same if before else {"is_further": True}
    earlier[line.key] = content, line.choice


def is_another_run(line: Any) -> bool:
    first = line.case and line.case.repeats
    runs = {line.payment_reference, first.settlement_reference} - {""} if first else ()
    return len(runs) == 2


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


def keys_of(line: Any) -> dict[str, bool]:
    """Each key, and whether it is the line's own or only quoted."""
    references = [line.stated[name] for name in REFERENCES if name in line.stated]
    own = set(map(key_of, references)) - {""} or {f"={line.minor}/{line.day}"}
    cases = (line.case_number, *(case for case, _ in line.choice.get("shares", ())))
    own |= {f"#{case}" for case in cases if case}
    quoted = keys_in(" ".join(references)) if line.contents != "register" else frozenset()
    return dict.fromkeys(quoted, False) | dict.fromkeys(own, True)


def work_out_again(apps: Any, schema_editor: Any) -> None:
    Case, Source = (apps.get_model("cases", name) for name in ("Case", "Source"))
    Line, Rebuild = (apps.get_model("imports", name) for name in ("Line", "Rebuild"))
    Reference = apps.get_model("imports", "Reference")
    own = Source.objects.filter(type__in=["case-file", "correction"], retracted_at=None)
    for ids in batches(Case.objects.filter(withdrawn_at=None)):
        papers = Case.objects.filter(pk__in=own.filter(case__in=ids).values("case"))
        named = papers.values_list("pk", "reference", "authorisation_reference", "booking_reference")
        Reference.objects.bulk_create(
            Reference(case_id=pk, key=key)
            for pk, *references in named
            for key in set(map(key_of, references)) - {""}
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
