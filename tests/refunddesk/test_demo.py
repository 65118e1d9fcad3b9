from collections import Counter

import pytest

from cases.evaluation.samples import generate
from cases.imports.models import Line
from cases.models import Case
from ladder.states import State
from recovery.confirmations.models import Request
from recovery.models import Demand
from refunddesk.demo.register import fill_register
from tests.support.house_format import TODAY


@pytest.mark.usefixtures("clock")
def test_the_demo_adds_imports_demands_and_requests_and_its_samples_keep_their_key(make_user):
    make_user("supervisor", "supervisors")
    make_user("recovery", "agency-recovery")
    fill_register(TODAY)
    fill_register(TODAY)

    rows = {case.reference: case.current().decision.to_row() for case in Case.objects.all()}
    samples = generate(TODAY)
    for sample in samples:
        row = rows[sample.key["case"]]
        expected = {name: value for name, value in sample.key.items() if name in row}
        assert {name: row[name] for name in expected} == expected
    imported = Counter(Case.objects.filter(reference="").values_list("state", flat=True))
    assert (len(samples), imported.total()) == (76, 36)
    assert {State.SHORT, State.PAST_TERMS, State.COMMISSION_RETAINED} <= imported.keys()
    assert Line.objects.waiting().count() == 1
    assert {demand.stage for demand in Demand.objects.all()} == {
        *("draft", "approved", "sent", "disputed", "recovered", "written-off")
    }
    assert Request.objects.count() == 2
