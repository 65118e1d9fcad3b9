"""Setting up as the command does, and cases as a hotel's own exports give them."""

from django.utils import timezone

from cases.intermediaries.setting_up import set_up
from cases.intermediaries.setup_file import read_setup
from cases.models import Case, Source
from cases.register.changes import changing
from cases.register.identity import describe, tell_apart
from ladder.facts import Facts
from tests.support.planted_facts import eur, facts

# A large OTA: it states no window and confirms nothing.
SKYLARK = """
[[intermediary]]
name = "Skylark"
pricing = "commission"
confirms_payments = false
[intermediary.terms]
source = "Extranet"
commission = "rebated"
commission_rate = 15
claim_window = "12 months"
"""

# An agency that pays within 21 days, and says so.
LARKSPUR = """
[[intermediary]]
name = "Larkspur Travel"
pricing = "commission"
[intermediary.terms]
source = "Clause 4"
commission = "rebated"
commission_rate = 10
pass_through_window = "21 days"
claim_window = "90 days"
"""

_LEFT_TO_THE_PROFILE = (
    *("booking_model", "guest_paid", "commission"),
    *("commission_term", "pass_through_window", "claim_window"),
)


def setup(text):
    return set_up(read_setup(text.encode(), "setup.toml"), timezone.localdate())


def bare_case(number=1, **changes):
    """500.00 EUR through Skylark, authorised and remitted today, with no terms of its own."""
    today = timezone.localdate()
    usual = dict.fromkeys(_LEFT_TO_THE_PROFILE) | {
        "property_name": "Mill House",
        "intermediary_name": "Skylark",
        "guest_name": "Ines Prado",
        "booking_reference": f"SK-{number}",
        "authorisation_reference": f"AU-{number}",
        "authorised": eur(500),
        "authorised_on": today,
        "remitted_on": today,
    }
    stated = facts(**usual | changes)
    case = describe(Case(), stated)
    tell_apart([case])
    case.save()
    add_source(case, stated)
    return case


def add_source(case, stated: Facts):
    with changing(case, actor=None, today=timezone.localdate()) as change:
        export = {"type": Source.Type.DOCUMENT, "label": "An export", "facts": stated.to_json()}
        change.adds = [Source(case=case, **export)]
    case.refresh_from_db()
