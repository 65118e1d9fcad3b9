import pytest

from ladder import kinds
from ladder.demands import DemandStatus, demand_status
from ladder.values import Demand, Flag
from tests.support.readings import File

SENT = "notes: A demand went to the agency on 4 May because no proof of payment came."
COMPLETE = Demand("Ada Byrne", "no proof of payment came")


def promised(*lines):
    file = File("header: Agent: Sunway Trips", *lines)
    last = file.document.sentences[-1]
    built_in = [file.fact(kinds.INTERMEDIARY_NAME, "Sunway Trips")]
    facts = file.recheck(built_in, [file.proposal(kinds.PROMISE, last.words, last.number)])
    return facts.latest(kinds.PROMISE) == last.words


def status(*lines, known=None, proposed=COMPLETE):
    file = File(*lines)
    built_in = [file.fact(kinds.DEMAND, known)] if known else []
    return demand_status(file.recheck(built_in, [file.proposal(kinds.DEMAND, proposed)]))


def test_flags_from_either_reader_stand_once():
    file = File("notes: He fell on our stairs, and is seeing a lawyer.")
    model = [file.proposal(kinds.FLAG, flag) for flag in (Flag.SAFETY, Flag.LEGAL)]
    facts = file.recheck([file.fact(kinds.FLAG, Flag.LEGAL)], model)
    assert sorted(fact.value for fact in facts.stated) == [Flag.LEGAL, Flag.SAFETY]
    assert file.recheck([file.fact(kinds.FLAG, Flag.LEGAL)], []).stated


@pytest.mark.parametrize(
    "line",
    [
        "notes: Reception told the guest it would be there on Friday.",
        'notes: Jo texted her "you\'ll have it by 3 June".',
    ],
)
def test_the_model_may_add_a_promise_that_names_a_day(line):
    assert promised(line)


@pytest.mark.parametrize(
    "lines",
    [
        ["notes: We told the guest it would come soon."],
        ["notes: On 3 June we told the guest it would come soon."],
        ["notes: We have not told the guest it will come by Friday."],
        ["notes: The pool will be shut on Friday."],
        ["notes: The agency told the guest it would come by Friday."],
        ["notes: Sunway's desk told the guest it would come by Friday."],
        ["notes: The guest said that she will need it by Friday."],
        ["> notes: We told the guest it would come by Friday."],
        ['notes: A mail reads: "Hello.', 'notes: We told her it would come by Friday."'],
        ["terms: We told the guest it would come by Friday."],
    ],
)
def test_the_model_cannot_invent_a_promise(lines):
    assert not promised(*lines)


@pytest.mark.parametrize("known", [None, Demand()])
def test_a_name_and_a_reason_that_are_really_there_make_a_demand_tracked(known):
    assert status(SENT, "notes: Ada Byrne approved it.", known=known) is DemandStatus.TRACKED


@pytest.mark.parametrize(
    "line",
    [
        "notes: The duty manager approved it.",
        "notes: Ada Byrne was on leave.",
        "notes: Ada Byrne has not approved it.",
        "notes: It awaits the approval of Ada Byrne.",
        "notes: Once approved, it was sent to Ada Byrne.",
        "notes: The agency says that Ada Byrne approved it.",
        "> notes: Ada Byrne approved it.",
    ],
)
def test_a_demand_stays_silent_without_our_own_record_of_an_approver(line):
    assert status(SENT, line, known=Demand()) is DemandStatus.SILENT


def test_a_role_is_not_an_approver():
    proposed = Demand("Credit Control", COMPLETE.reason)
    assert status(SENT, "notes: Credit Control approved it.", proposed=proposed) == "silent"


@pytest.mark.parametrize(
    "reason", ["the window has passed", "A demand went out", "Reason: none recorded"]
)
def test_a_demand_stays_silent_without_a_reason_on_record(reason):
    lines = ("notes: A demand went out, approved by Ada Byrne.", "notes: Reason: none recorded")
    assert status(*lines, proposed=Demand("Ada Byrne", reason)) is DemandStatus.SILENT


@pytest.mark.parametrize(
    "line",
    ["notes: No demand has been raised.", "notes: We may send a demand.", "notes: Nice man."],
)
def test_the_model_cannot_invent_a_demand(line):
    assert status(line) is DemandStatus.NONE


def test_the_model_cannot_take_a_demands_approver_away():
    lines = (SENT, "notes: Ada Byrne approved it.")
    assert status(*lines, known=COMPLETE, proposed=Demand()) is DemandStatus.TRACKED
