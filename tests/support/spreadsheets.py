"""Registers, remittances and statements for tests. Refund N is the one that `case_text(N)` is."""

from datetime import timedelta

from cases.imports.models import Contents
from cases.imports.services import import_file
from cases.spreadsheets import csv_file
from tests.support.house_format import TODAY


def ago(days):
    return TODAY - timedelta(days=days)


def refund(number=1, **changes):
    """A register row. A change of None drops the column."""
    row = {
        "Authorisation": f"RA-{5000 + number}",
        "Booking": f"BK-{7000 + number}",
        "Guest": "Anna Dvořák",
        "Property": "The Weir House, Sligo",
        "Intermediary": "Larkspur Travel",
        "Booking_model": "property-collect",
        "Currency": "EUR",
        "Guest_paid": "500.00",
        "Authorised": "500.00",
        "Commission": "50.00",
        "Authorised_on": ago(42),
        "Amount_remitted": "500.00",
        "Remitted_on": ago(40),
    }
    return row | changes


def unremitted(number=1, **changes):
    return refund(number, Amount_remitted="", Remitted_on="", **changes)


def remittance(number=1, **changes):
    row = {"Authorisation": f"RA-{5000 + number}", "Amount": "500.00 EUR", "Date": ago(40)}
    return row | changes


def credit(number=1, **changes):
    row = {"Booking": f"BK-{7000 + number}", "Amount_credited": "500.00 EUR", "Date": ago(30)}
    return row | changes


def sheet(*rows):
    header = list({name: None for row in rows for name in row if row[name] is not None})
    return csv_file(header, ([row.get(name) for name in header] for row in rows))


def _import(contents, rows, name, actor=None, **choices):
    content = rows[0] if isinstance(rows[0], bytes) else sheet(*rows)
    return import_file(
        name=name, content=content, contents=contents, actor=actor, today=TODAY, **choices
    )


def import_register(*rows, name="register.csv", **options):
    return _import(Contents.REGISTER, rows, name, **options)


def import_remittances(*rows, name="run.csv", **options):
    return _import(Contents.REMITTANCES, rows, name, **options)


def import_statement(*rows, name="statement.csv", **options):
    return _import(
        Contents.STATEMENT, rows, name, **{"intermediary_name": "Larkspur Travel"} | options
    )
