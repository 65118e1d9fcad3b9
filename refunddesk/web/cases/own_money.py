"""Why money is due to the property, for the case page."""

from ladder import kinds
from ladder.decision import Decision
from ladder.facts import Facts
from ladder.money import Money
from ladder.states import State


def why_due(facts: Facts, decision: Decision) -> str:
    due, left = decision.due_to_property, facts.agreed(kinds.REMITTED)
    if not (due and left):
        return ""
    returned = facts.agreed(kinds.COMMISSION_RETURNED) or Money(0, left.currency)
    should, authorised = left - returned - due, facts.agreed(kinds.AUTHORISED)
    went = f"{left} left the property"
    if returned.minor:
        went += f" and {returned} of commission came back"
    if decision.state is State.DUPLICATE:
        return f"{went}, for a refund that had been remitted already."
    if should == authorised:
        return f"{went}, but only {authorised} was authorised."
    return (
        f"{went}. The agreement gives back commission of {facts.agreed(kinds.COMMISSION_RATE)}, "
        f"so the {authorised} authorised should have cost {should}."
    )
