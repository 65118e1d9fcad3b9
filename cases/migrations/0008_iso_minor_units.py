"""Count every stored sum in ISO 4217's minor units. 0.1.0 took its decimals from Babel."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from django.db import migrations, models
from django.db.models import F, Q
from django.db.models.functions import Cast

# What these make is stored, and must equal what the running code looks for.
from ladder.claims import claim_digest
from ladder.facts import Facts
from ladder.money import Money

Factors = dict[str, int]

BATCH_SIZE = 400

# Babel 2.19, which 0.1.0 pinned, gave these no decimals. Each has its minor units to the unit.
PINNED = dict.fromkeys("AFN ALL COP HUF IDR IRR KPW LAK LBP MGA MMK SOS SYP YER".split(), 100)
PINNED["IQD"] = 1000
# Other versions gave some of those their decimals, and these none.
POSSIBLE = PINNED | {"PKR": 100, "RSD": 100}

# Each model, the way to its currency, and its columns of minor units.
COLUMNS = {
    "cases.Case": (
        "currency",
        "authorised owed credited shortfall claimable due_to_property screen_shortfall "
        "figure_amount",
    ),
    "cases.CeilingEntry": ("account__currency", "amount"),
    "imports.Line": ("currency", "minor"),
    "recovery.Demand": ("currency", "rolling_total"),
    "recovery.DemandItem": (
        "demand__currency",
        "amount recovered returned written_off credited_before",
    ),
    "recovery.Dispute": ("demand__currency", "conceded"),
    "recovery.OtherPayment": ("currency", "amount"),
    "recovery.Recovery": ("item__demand__currency", "amount"),
}
# Facts, decisions and previews have their sums beside a "currency", under these names.
DOCUMENTS = {
    "cases.Determination": "facts_json decision_json",
    "cases.Preview": "outcome",
    "cases.Reading": "facts",
    "cases.Source": "facts overrules confirms",
    "imports.Line": "stated",
}
SUMS = ("minor", "authorised", "shortfall_before", "shortfall_after", "claimable_after")


def table(apps: Any, label: str) -> Any:
    return apps.get_model(label)._base_manager


def factors_of(apps: Any) -> Factors:
    """An install without the pins may have had any Babel. Its findings show how it counted."""
    factors = {}
    for currency, factor in POSSIBLE.items():
        decided = table(apps, "cases.Case").filter(currency=currency).exclude(determination=None)
        traces = decided.values_list("determination__decision_json__trace", flat=True)
        findings = " ".join(step["finding"] for trace in traces[:100] for step in trace)
        written = re.search(rf"\d(\.\d+)? {currency}\b", findings)
        if (not written[1]) if written else currency in PINNED:
            factors[currency] = factor
    return factors


def scaled(data: Any, factors: Factors) -> Any:
    if isinstance(data, list):
        return [scaled(each, factors) for each in data]
    if not isinstance(data, dict):
        return data
    factor = factors.get(data.get("currency", ""), 1)
    return {
        name: value * factor if name in SUMS and isinstance(value, int) else scaled(value, factors)
        for name, value in data.items()
    }


def naming(rows: Any, field: str, factors: Factors) -> Any:
    """The rows whose JSON has one of the currencies somewhere."""
    named = Q(*(Q(as_text__contains=f'"{code}"') for code in factors), _connector=Q.OR)
    return rows.alias(as_text=Cast(field, models.TextField())).filter(named)


def batches(rows: Any) -> Iterator[list[int]]:
    ids = list(rows.values_list("pk", flat=True))
    return (ids[start : start + BATCH_SIZE] for start in range(0, len(ids), BATCH_SIZE))


def rewrite(rows: Any, field: str, change: Callable[[Any], Any]) -> None:
    every = rows.model._base_manager
    for ids in batches(rows):
        for pk, value in list(every.filter(pk__in=ids).values_list("pk", field)):
            every.filter(pk=pk).update(**{field: change(value)})


def keep_approvals(apps: Any, factors: Factors) -> None:
    """One that held is bound to the same facts in their new units. One that had lapsed stays so."""
    items = table(apps, "recovery.DemandItem").filter(demand__stage="approved")
    for item in items.select_related("demand", "case__determination"):
        payments = table(apps, "recovery.OtherPayment").filter(case=item.case_id).order_by("pk")
        details = item.passed_deadline, list(payments.values_list("pk", flat=True)), item.grounds
        facts, currency = item.case.determination.facts_json, item.demand.currency
        if factor := factors.get(currency):
            was = f"{item.amount:,} {currency}"
            now = f"{item.amount:,}.{str(factor)[1:]} {currency}"
        else:
            was = now = str(Money(item.amount, currency))
        if claim_digest(Facts.from_json(facts), was, *details) == item.approved_digest:
            digest = claim_digest(Facts.from_json(scaled(facts, factors)), now, *details)
            items.filter(pk=item.pk).update(approved_digest=digest)


def keep_receipts(apps: Any, factors: Factors) -> None:
    """A receipt also covers sources that were overruled, so it is they that are searched."""
    for field in DOCUMENTS["cases.Source"].split():
        cases = naming(table(apps, "cases.Source"), field, factors).values("case")
        determinations = table(apps, "cases.Determination").filter(case__in=cases)
        determinations.update(counted_whole=sorted(factors))


def scale_imports(apps: Any, factors: Factors) -> None:
    def converted(pair: list[Any]) -> list[Any]:
        return [pair[0] * factors[pair[1]], pair[1]]

    def summary(tally: dict[str, Any]) -> dict[str, Any]:
        totals = tally.get("totals", {}).items()
        return tally | {"totals": {code: minor * factors.get(code, 1) for code, minor in totals}}

    def shares(choice: dict[str, Any], factor: int) -> dict[str, Any]:
        parts = [[case, minor and minor * factor] for case, minor in choice["shares"]]
        return choice | {"shares": parts}

    def key(payment: str, factor: int) -> str:
        return re.sub(r"^=(-?\d+)/", lambda found: f"={int(found[1]) * factor}/", payment)

    lines = table(apps, "imports.Line")
    rewrite(naming(lines, "converted", factors), "converted", converted)
    rewrite(naming(table(apps, "imports.Import"), "summary", factors), "summary", summary)
    for currency, factor in factors.items():
        split = lines.filter(currency=currency, choice__has_key="shares")
        rewrite(split, "choice", partial(shares, factor=factor))
        keys = table(apps, "imports.Reference").filter(key__startswith="=", line__currency=currency)
        rewrite(keys, "key", partial(key, factor=factor))


def count_in_iso_units(apps: Any, schema_editor: Any) -> None:
    if not (factors := factors_of(apps)):
        return
    keep_approvals(apps, factors)
    keep_receipts(apps, factors)
    scale_imports(apps, factors)
    for label, fields in DOCUMENTS.items():
        for field in fields.split():
            rows = naming(table(apps, label), field, factors)
            rewrite(rows, field, partial(scaled, factors=factors))
    for label, (its_currency, columns) in COLUMNS.items():
        for currency, factor in factors.items():
            rows = table(apps, label).filter(**{its_currency: currency})
            rows.update(**{column: F(column) * factor for column in columns.split()})


class Migration(migrations.Migration):
    dependencies = [
        ("cases", "0007_all_properties"),
        ("imports", "0005_unknown_words"),
        ("recovery", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="determination",
            name="counted_whole",
            field=models.JSONField(
                blank=True, help_text="Currencies that its receipt gives without decimals.", null=True
            ),
        ),
        migrations.RunPython(count_in_iso_units),
    ]
