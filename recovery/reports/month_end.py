"""The month-end workbook: from what was imported in a month to what became of it.

The month's cases are those filed in it, as they stand today. The totals that each import
recorded are one side of the tie and the cases are the other, so a lost row shows as a difference.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Any

from django.db.models import Min, Q, QuerySet, Sum
from django.utils import timezone

from cases.files.spreadsheets import Row, major_units, workbook
from cases.formatting import person
from cases.imports.tally import Tally
from cases.models import Case
from cases.models.imports import Contents, Import, Line, Stage
from ladder.booking.outcome import Fate
from ladder.states import State
from recovery.accounts.balances import balances, open_on
from recovery.accounts.parts import PARTS
from recovery.models import DemandItem, Recovery, WriteOff
from recovery.reports.rd1.report import WORKING_HEADER, working_rows

# Minor units, by currency.
Totals = Counter[str]

_IMPORTS_HEADER = (
    *("File", "Holds", "Imported on", "Imported by", "Stage"),
    *("Rows", "Rows refused", "Currency", "Total"),
)
_DEMANDS_HEADER = (
    *("Demand", "Case", "Intermediary", "Sent on", "Status", "Closed on", "Currency"),
    *("Demanded", "Recovered", "Of which to the hotel", "Written off", "Open", "Conceded"),
)


def month_end_workbook(month: date, today: date) -> bytes:
    cases = Case.objects.filter(_during(month, "created_at"))
    imports = Import.objects.filter(_during(month, "applied_at")).order_by("pk")
    sections = {
        "Imported": _from_imports_to_cases(imports, cases),
        "By state": _by_state(cases),
        "Balance of these cases": _balance(cases, today),
        "Done this month, on any case": _activity(month),
        "Balance of all cases": _balance(Case.objects.all(), today),
    }
    currencies = sorted(
        {code for lines in sections.values() for each in lines.values() for code in each}
    )
    tie_out = (
        [section, label, *(major_units(totals[code], code) for code in currencies)]
        for section, lines in sections.items()
        for label, totals in lines.items()
    )
    return workbook(
        {
            "Tie-out": ([f"{month:%B %Y}", "Line", *currencies], tie_out),
            "Imports": (_IMPORTS_HEADER, _import_rows(imports)),
            "Cases": (WORKING_HEADER, working_rows(cases, today)),
            "Demands": (_DEMANDS_HEADER, _demand_rows(month, cases, today)),
        }
    )


def _from_imports_to_cases(imports: QuerySet[Import], cases: QuerySet[Case]) -> dict[str, Totals]:
    registers = imports.filter(contents=Contents.REGISTER, stage=Stage.APPLIED)
    lines = Line.objects.filter(file__in=registers)
    first_lines = (
        lines.filter(case__in=cases).values("case").annotate(first=Min("pk")).values("first")
    )
    opening = lines.filter(pk__in=first_lines)
    from_rows = Q(pk__in=opening.values("case"))
    steps = {
        "Register rows imported": _added(*(Counter(_tally(each).totals) for each in registers)),
        **_outside_the_totals(registers),
        "Less rows for refunds already on the register": _negated(
            _sum(lines.exclude(pk__in=first_lines).exclude(case=None), "minor")
        ),
        **_if_any("Less rows that are no case", _negated(_sum(lines.filter(case=None), "minor"))),
        "Plus refunds from case files and remittances": _sum(
            cases.exclude(from_rows), "authorised"
        ),
        "Plus or minus later changes": _added(
            _sum(cases.filter(from_rows), "authorised"), _negated(_sum(opening, "minor"))
        ),
    }
    return {
        **steps,
        "Authorised on the month's cases": _sum(cases, "authorised"),
        "Difference (should be zero)": _added(*steps.values(), _negated(_sum(cases, "authorised"))),
    }


def _outside_the_totals(registers: QuerySet[Import]) -> dict[str, Totals]:
    """A journal's total leaves out the rows that name no known intermediary. Some may by now."""
    journals = [file for file in registers if _tally(file).counts[Fate.OTHER]]
    counted = _added(*(Counter(_tally(file).totals) for file in journals))
    listed = _sum(Line.objects.filter(file__in=journals), "minor")
    return _if_any("Plus rows that named no known intermediary", _added(listed, _negated(counted)))


def _if_any(label: str, totals: Totals) -> dict[str, Totals]:
    return {label: totals} if any(totals.values()) else {}


def _by_state(cases: QuerySet[Case]) -> dict[str, Totals]:
    return {state.label: _sum(cases.filter(state=state), "authorised") for state in State}


def _balance(cases: QuerySet[Case], today: date) -> dict[str, Totals]:
    owed = balances(cases.exclude(currency=""), today).items()
    return {
        part.label: Counter({currency: part.of(balance) for (currency,), balance in owed})
        for part in PARTS
    }


def _activity(month: date) -> dict[str, Totals]:
    sent = DemandItem.objects.sent().filter(_during(month, "demand__sent_on"))
    given_up = WriteOff.objects.filter(_during(month, "made_on"))
    under_demands = {
        "Recoveries received": Recovery.objects.filter(_during(month, "received_on")),
        "Recoveries reversed": Recovery.objects.filter(_during(month, "reversed_on")),
        "Concessions": given_up.filter(is_conceded=True),
        "Write-offs": given_up.filter(is_conceded=False),
    }
    return {"Demands sent": _sum(sent, "amount", "demand__currency")} | {
        label: _sum(rows, "amount", "item__demand__currency")
        for label, rows in under_demands.items()
    }


def _import_rows(imports: QuerySet[Import]) -> Iterator[Row]:
    for file in imports.select_related("applied_by"):
        tally = _tally(file)
        for currency, minor in (tally.totals or {"": 0}).items():
            yield [
                *(file.name, file.get_contents_display(), timezone.localdate(file.applied_at)),
                *(person(file.applied_by), file.get_stage_display(), tally.imported, tally.refused),
                *(currency, major_units(minor, currency)),
            ]


def _demand_rows(month: date, cases: QuerySet[Case], today: date) -> Iterator[Row]:
    """Every demand behind a figure of the tie-out."""
    paid = Recovery.objects.filter(_during(month, "received_on") | _during(month, "reversed_on"))
    items = DemandItem.objects.sent().filter(
        Q(case__in=cases)
        | Q(pk__in=paid.values("item"))
        | _during(month, "demand__sent_on")
        | _during(month, "closed_on")
        | Q(pk__in=WriteOff.objects.filter(_during(month, "made_on")).values("item"))
    )
    listed = items.select_related("case", "demand__intermediary").order_by("pk")
    for item, left in open_on(listed, today).items():
        demand = item.demand
        amounts = (
            item.amount,
            item.recovered,
            item.returned,
            item.written_off,
            left,
            item.conceded,
        )
        yield [
            *(str(demand), str(item.case), str(demand.intermediary), demand.sent_on),
            *(item.get_status_display(), item.closed_on, demand.currency),
            *(major_units(minor, demand.currency) for minor in amounts),
        ]


def _during(month: date, column: str) -> Q:
    return Q(**{f"{column}__year": month.year, f"{column}__month": month.month})


def _tally(file: Import) -> Tally:
    return Tally.model_validate(file.summary)


def _sum(rows: QuerySet[Any], amount: Any, currency: str = "currency") -> Totals:
    groups = rows.exclude(**{currency: ""}).order_by().values_list(currency)
    return Counter(dict(groups.annotate(total=Sum(amount, default=0))))


def _added(*parts: Totals) -> Totals:
    """Counter's own + drops what is zero or less."""
    total = Totals()
    for part in parts:
        total.update(part)
    return total


def _negated(totals: Totals) -> Totals:
    return Counter({currency: -minor for currency, minor in totals.items()})
