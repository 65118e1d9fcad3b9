"""Periods that cannot be a window, whatever the classifier makes of their wording."""

from itertools import pairwise

from cases.reading.builtin.terms.limits import Limit
from cases.reading.builtin.terms.starts import Start

_CLAIMING = frozenset({"claim", "complain", "dispute", "object"})
_LONGEST_OPENING = 2


def is_a_decoy(limit: Limit) -> bool:
    is_other_business = "other_business" in limit.senses and "refund" not in limit.senses
    return (
        limit.start is Start.OTHER_EVENT
        or (is_other_business and not limit.start.is_remittance)
        or _binds_the_wrong_party(limit)
        or _is_owed_to_the_property(limit)
    )


def _binds_the_wrong_party(limit: Limit) -> bool:
    """As in "the Hotel shall refund", "Hotel to remit" and "the Guest may complain"."""
    # The duty follows the period only where the period opens the clause.
    opens = len(limit.before) <= _LONGEST_OPENING
    words = limit.after if opens else limit.before
    positions = range(len(words) - 2)
    for index in positions if opens else reversed(positions):
        subject, modal, verb = words[index : index + 3]
        opens_a_clerks_note = index == 0 or words[index - 1].text in {":", "0"}
        if modal.means("modal") or (modal.text == "to" and opens_a_clerks_note):
            property_pays = subject.means("property") and verb.means("pay", "refund")
            other_claims = subject.means("guest", "intermediary") and verb.text in _CLAIMING
            return property_pays or other_claims
    return False


def _is_owed_to_the_property(limit: Limit) -> bool:
    """As in "the Agent shall return it to the Hotel", with no guest and no claim in sight."""
    words = [word for word in limit.before if word.text != "the"]
    return not limit.senses & {"guest", "claim", "bar", "raise"} and any(
        link.text in {"to", "pay", "repay"} and party.means("property")
        for link, party in pairwise(words)
    )
