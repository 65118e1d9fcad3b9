import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from cases.access import may_work
from cases.desk.tasks import finish
from cases.errors import NotAllowed, Refused
from cases.models import Case, Outcome, Task
from cases.models.policy import active_policy
from cases.people.rights import changing_rights
from cases.policy.proposals import activate, moves, propose
from cases.register.deciding import age_cases
from ladder import kinds
from ladder.policy import default_policy, default_policy_text, parse_policy
from ladder.policy_changes import changes
from tests.support.demands import correct
from tests.support.house_format import TODAY

TO_GUEST_RELATIONS = ('"RC-CLR", desk = "refund-clerk"', '"RC-CLR", desk = "guest-relations"')
HIGHER_CEILING = ("EUR = 2500", "EUR = 9000")
SLOWER_RECOVERY = (
    '"RC-STK", desk = "agency-recovery", service_days = 6',
    '"RC-STK", desk = "agency-recovery", service_days = 10',
)


def edited(*edits):
    text = default_policy_text()
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    return text


def put_in_force(proposal, actor, replaces=None):
    replaces = replaces or active_policy().pk
    activate(proposal=proposal, actor=actor, replaces=replaces, reason="Agreed.", today=TODAY)


@pytest.mark.parametrize(
    ("edit", "loosens"),
    [
        (HIGHER_CEILING, True),
        (("EUR = 2500", "EUR = 100"), False),
        (("EUR = 2500", "EUR = 2500\nCHF = 1"), True),
        (("EUR = 2500", ""), False),
        (("second_person = true", "second_person = false"), True),
        (("evidence_fresh_days = 14", "evidence_fresh_days = 15"), True),
        (("evidence_fresh_days = 14", "evidence_fresh_days = 13"), False),
        (("rolling_days = 30", "rolling_days = 29"), True),
        (("reply_days = 14", "reply_days = 13"), True),
        (TO_GUEST_RELATIONS, False),
    ],
)
def test_which_changes_loosen_a_control(edit, loosens):
    (change,) = changes(default_policy(), parse_policy(edited(edit)))
    assert change.loosens is loosens


def test_the_preview_names_exactly_the_cases_that_then_move(file_case, supervisor):
    file_case(1, credits=["500.00"])
    file_case(2, days_ago=85, lag=81)
    file_case(3, days_ago=85, lag=80)
    file_case(4, days_ago=45, window=60)
    file_case(5, days_ago=46, window=60)
    text = edited(TO_GUEST_RELATIONS, SLOWER_RECOVERY, ("screen_days = 30", "screen_days = 45"))
    proposal = propose(content=text.encode(), actor=supervisor)

    def places():
        return {
            (str(c), c.current().decision.queue, c.figure, c.face_reading)
            for c in Case.objects.all()
        }

    before = places()
    previewed = {
        str(case) for move in moves(default_policy(), proposal.policy, TODAY) for case in move.cases
    }
    put_in_force(proposal, supervisor)
    age_cases(TODAY)
    assert (
        previewed == {place[0] for place in places() - before} == {"RC-0001", "RC-0002", "RC-0004"}
    )


def test_a_state_that_moves_desk_takes_only_its_open_tasks(file_case, supervisor):
    finished, still_open = (file_case(number, credits=["500.00"]) for number in (1, 2))
    finish(case=finished, actor=supervisor, version=finished.version, outcome=Outcome.CHECKED)
    put_in_force(propose(content=edited(TO_GUEST_RELATIONS).encode(), actor=supervisor), supervisor)
    age_cases(TODAY)
    correct(finished, supervisor, kinds.GUEST_NAME, "Ana Dvořák")
    open_tasks = Task.objects.open().values_list("case", "queue")
    assert list(open_tasks) == [(still_open.pk, "guest-relations")]


def test_old_determinations_keep_their_policy(file_case, supervisor):
    case = file_case(credits=["500.00"])
    put_in_force(propose(content=edited(TO_GUEST_RELATIONS).encode(), actor=supervisor), supervisor)
    old, new = case.determinations.order_by("pk")
    assert (old.policy.text, new.policy) == (default_policy_text(), active_policy())
    assert case.tasks.open().get().queue == "guest-relations"


def test_loosening_needs_a_second_supervisor_where_there_is_one(supervisor, make_user):
    proposal = propose(content=edited(HIGHER_CEILING).encode(), actor=supervisor)
    second = make_user("sue", "supervisors")
    with pytest.raises(Refused, match="another supervisor"):
        put_in_force(proposal, supervisor)
    put_in_force(proposal, second)
    assert active_policy().policy.controls.ceilings["EUR"] == 9000


def test_switching_the_colleague_off_does_not_get_round_it(supervisor, make_user):
    second = make_user("sue", "supervisors")
    with changing_rights(supervisor):
        second.is_active = False
        second.save()
    proposal = propose(content=edited(HIGHER_CEILING).encode(), actor=supervisor)
    with pytest.raises(Refused, match="another supervisor"):
        put_in_force(proposal, supervisor)


def test_a_sole_supervisor_may_loosen_and_name_another_review_group(supervisor, clerk, recoverer):
    text = edited(('review_group = "agency-recovery"', 'review_group = "refund-clerk"'))
    put_in_force(propose(content=text.encode(), actor=supervisor), supervisor)
    assert (may_work(clerk, "review"), may_work(recoverer, "review")) == (True, False)


def test_a_preview_drawn_against_an_older_policy_is_refused(supervisor, recoverer):
    seen = active_policy().pk
    first, second = (
        propose(content=edited(edit).encode(), actor=supervisor)
        for edit in (SLOWER_RECOVERY, TO_GUEST_RELATIONS)
    )
    put_in_force(first, supervisor)
    with pytest.raises(Refused, match="changed while you had this open"):
        put_in_force(second, supervisor, replaces=seen)


def test_staff_cannot_propose(recoverer):
    with pytest.raises(NotAllowed):
        propose(content=edited(HIGHER_CEILING).encode(), actor=recoverer)


def test_a_file_saved_by_notepad_is_previewed_and_a_bad_one_is_explained(
    signed_in, supervisor, recoverer
):
    def send(text):
        file = ContentFile(text.replace("\n", "\r\n").encode("utf-8-sig"), "policy.toml")
        return signed_in(supervisor).post(reverse("policy"), {"file": file}, follow=True).text

    assert "Loosens a control" in send(edited(HIGHER_CEILING))
    assert "screen_days" in send(edited(("screen_days = 30", 'screen_days = "soon"')))


def test_an_activated_policys_page_shows_what_it_changed(signed_in, supervisor, clock):
    texts = (edited(HIGHER_CEILING), default_policy_text(), edited(SLOWER_RECOVERY))
    activated = []
    for text in texts:
        clock.shift(1)
        activated.append(propose(content=text.encode(), actor=supervisor))
        put_in_force(activated[-1], supervisor)
    pages = [signed_in(supervisor).get(each.get_absolute_url()) for each in activated]
    raised, lowered, slowed = (change for page in pages for change in page.context["changes"])
    assert (raised.old, raised.new) == (lowered.new, lowered.old)
    assert (raised.new.minor, slowed.new) == (900_000, 10)
    assert "What it changed" in pages[0].text
