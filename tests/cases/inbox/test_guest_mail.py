import pytest

from cases.desk.documents import remove_document
from cases.errors import NotAllowed, Refused
from cases.inbox.guest_mail import cases_awaiting, file_mail, set_aside, suggest_cases, take_in
from cases.models import Alert, Case, GuestMail, Mail
from cases.reading.letters import offers_in
from cases.tasks import work_off
from ladder.states import State
from tests.support.documents import make_pdf
from tests.support.house_format import TODAY
from tests.support.papers import CHARGEBACK, drop

SHORT = "I paid 500.00 EUR for booking BK-7001. I have only received €450."


def suggested(mail):
    return [str(match.case) for match in suggest_cases([mail], Case.objects.all())[mail.pk]]


def file(mail, case, actor, received=None):
    case.refresh_from_db()
    file_mail(
        mail=mail, case=case, actor=actor, version=case.version, today=TODAY, received=received
    )
    case.refresh_from_db()


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"text": "Where is my refund for bk-7002?"}, ["RC-0002"]),
        ({"text": "Where is my refund for BK7002?"}, ["RC-0002"]),
        ({"text": "Any news?", "subject": "Re: RC-0001"}, ["RC-0001"]),
        ({"text": "See this.", "attachments": {"a.pdf": make_pdf("Booking BK-7002")}}, ["RC-0002"]),
        ({"text": "Any news?", "sender": '"Dvorak, Anna" <a@example.com>'}, ["RC-0001"]),
        ({"text": "Any news?", "sender": "tom.reed@example.com"}, ["RC-0002"]),
        ({"text": "About BK-7002.", "sender": "Anna Dvořák <a@example.com>"}, ["RC-0002"]),
        ({"text": "I am owed 500.00 EUR for BK-70011.", "sender": "Anna <a@example.com>"}, []),
    ],
)
def test_a_mail_suggests_its_case_by_reference_or_name(file_case, clerk, parts, expected):
    file_case(1)
    file_case(2, guest="Tom Reed")
    mail = drop(clerk, **parts)
    assert suggested(mail) == expected
    assert mail.case is None


def test_a_case_that_arrives_later_is_suggested(file_case, clerk):
    mail = drop(clerk, SHORT)
    assert suggested(mail) == []
    case = file_case()
    assert suggested(mail) == ["RC-0001"]
    assert cases_awaiting([case.pk]) == {case.pk}


@pytest.mark.parametrize(
    "parts",
    [
        {"text": CHARGEBACK},
        {"text": "See above.", "subject": CHARGEBACK},
        {"text": "", "subject": CHARGEBACK},
        {"text": "My letter is attached.", "attachments": {"letter.pdf": make_pdf(CHARGEBACK)}},
    ],
    ids=["body", "subject", "subject alone", "attachment"],
)
def test_an_unmatched_mail_raises_its_flag_once(clerk, supervisor, settings, parts):
    settings.MAIL_IS_ON = True
    mail = drop(clerk, **parts)
    take_in(name="again.eml", original=mail.original, actor=clerk)
    work_off(GuestMail)
    assert list(Alert.objects.values_list("flag", "mail", "case")) == [("legal", mail.pk, None)]
    assert "not yet on any case" in Mail.objects.get().text


def test_an_amount_counts_only_once_a_person_confirms_it(file_case, recoverer):
    case, mail = file_case(), drop(recoverer, SHORT)
    paid, received = offers_in(mail.reading.text)
    assert (paid.written, received.written) == ("500.00 EUR", "€450")
    assert Case.objects.get().state == State.PAST_TERMS
    file(mail, case, recoverer, received)
    assert (case.state, case.shortfall) == (State.SHORT, 5000)
    assert case.current().decision.evidence_quote.text == "I have only received €450."
    assert cases_awaiting([case.pk]) == set()


def test_a_mail_filed_without_an_amount_brings_only_its_flags(file_case, recoverer):
    case, mail = file_case(), drop(recoverer, f"{SHORT} {CHARGEBACK}")
    file(mail, case, recoverer)
    assert (case.state, case.flags) == (State.PAST_TERMS, ["legal"])
    assert Alert.objects.get().case == case
    with pytest.raises(Refused, match="already on a case"):
        file(mail, case, recoverer)


def test_an_amount_quoted_from_an_earlier_mail_is_not_offered():
    assert offers_in("Nothing came.\n\n> We have refunded 500.00 EUR to you.\n") == []


def test_only_the_cases_desk_weighs_an_amount(file_case, clerk):
    case = file_case()
    with pytest.raises(NotAllowed):
        file(drop(clerk, SHORT), case, clerk)
    file(drop(clerk, "Any news on BK-7001?"), case, clerk)
    assert case.documents.count() == 1


def test_a_mail_taken_off_its_case_waits_again_with_its_flag(file_case, recoverer):
    case, mail = file_case(), drop(recoverer, f"{SHORT} {CHARGEBACK}")
    file(mail, case, recoverer, offers_in(mail.reading.text)[1])
    wrong = {"document": case.documents.get(), "reason": "Another guest"}
    remove_document(case=case, actor=recoverer, version=case.version, today=TODAY, **wrong)
    assert (case.state, case.flags) == (State.PAST_TERMS, [])
    assert GuestMail.objects.get().status == "waiting"
    assert Alert.objects.get().case is None


def test_setting_a_mail_aside_leaves_its_flag_to_acknowledge(clerk):
    mail = drop(clerk, CHARGEBACK)
    set_aside(mail=mail, actor=clerk, reason="A direct booking")
    assert Alert.objects.get().acknowledged_at is None
    with pytest.raises(Refused, match="already dealt"):
        set_aside(mail=mail, actor=clerk, reason="Again")
