from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from cases.files.archives import Entry
from cases.models import Case, ModelCall
from cases.reading.agreement import agreement_facts, candidate_clauses, read_agreement
from cases.reading.case_file import NotACase, open_file
from cases.reading.model.client import ask
from cases.reading.pipeline import read_text
from cases.reading.recheck.figures import has_amount, has_day
from cases.tasks import work_off
from ladder import kinds
from ladder.decide import decide
from ladder.money import Money
from ladder.periods import Period, Unit
from ladder.policy import default_policy
from ladder.states import State
from ladder.values import CommissionBase, CommissionRate, CommissionTerm
from tests.support.foreign_cases import CASES
from tests.support.model_server import ModelServer, empty_reply, reply
from tests.support.replies import reply_with

each_language = pytest.mark.parametrize("language", CASES)
NEWSLETTER = (
    "Liebe Kolleginnen und Kollegen, das Sommerfest findet in diesem Jahr im Garten statt. "
    "Bitte bringt gute Laune mit und sagt uns bis Freitag, ob ihr kommt."
)


def decided(facts):
    return decide(facts, default_policy(), date(2026, 9, 1))


def reasons(decision):
    return " ".join(map(str, decision.reasons))


@each_language
def test_with_no_model_the_case_goes_to_a_person_who_is_told_the_language(language):
    decision = decided(open_file(Entry("case.txt", CASES[language].text.encode())).case_file.facts)
    assert (decision.state, decision.requires_human) == (State.UNDETERMINED, True)
    assert f"is in {language}, so we could not read it" in reasons(decision)


def test_what_cannot_be_seen_to_be_a_case_is_named_by_its_language_and_filed_on_request():
    entry = Entry("note.txt", NEWSLETTER.encode())
    with pytest.raises(NotACase, match="is in German"):
        open_file(entry)
    assert open_file(entry, is_a_case=True).case_file


def test_an_agreement_is_not_taken_for_a_case():
    text = f"Vertrag DA-2026-17\n\n{NEWSLETTER} Konto K-4411: 50,00 € jetzt und 50,00 € später."
    with pytest.raises(NotACase):
        open_file(Entry("scan.txt", text.encode()))


@each_language
def test_the_state_follows_the_model_and_a_person_checks(language):
    case = CASES[language]
    facts = read_text(case.text, case.reply())
    decision = decided(facts)
    assert (decision.state, decision.requires_human) == (State.SHORT, True)
    assert (decision.case, decision.claim_deadline) == ("RC-7001", date(2026, 11, 11))
    assert decision.window_ends_on == date(2026, 8, 25)
    assert f"The file is in {language}, and only the model has read it." in reasons(decision)


@each_language
@pytest.mark.parametrize(
    ("kind", "invented"),
    [
        (kinds.AUTHORISED, "240 {}"),
        (kinds.REMITTED_ON, "2026-08-12"),
        (kinds.REMITTED_ON, "2026-07-11"),
        (kinds.REMITTED_ON, "2025-08-11"),
        (kinds.PASS_THROUGH_WINDOW, "30 days"),
        (kinds.INTERMEDIARY_NAME, "Ostara"),
    ],
)
def test_a_value_that_is_not_in_its_sentence_is_dropped(language, kind, invented):
    case = CASES[language]
    assert read_text(case.text, case.reply()).of(kind)
    spoilt = case.reply(**{kind.name: invented.format(case.currency)})
    assert read_text(case.text, spoilt).of(kind) == []


@each_language
def test_a_credit_cannot_borrow_its_sum_from_another_sentence(language):
    case = CASES[language]
    facts = read_text(case.text, case.reply(credited=f"{case.sums[0]} {case.currency}"))
    assert decided(facts).state is State.UNDETERMINED


def test_a_reply_that_finds_nothing_leaves_the_file_unread():
    text = CASES["Polish"].text
    assert read_text(text, empty_reply()) == read_text(text)


@pytest.mark.parametrize(
    ("words", "language"),
    [
        ("Przelew z 11.08.2026 r.", "Polish"),
        ("Przelew z 11 sierpnia.", "Polish"),
        ("Maksettu 11. elokuuta 2026.", "Finnish"),
        ("Átutalva 2026. augusztus 11-én.", "Hungarian"),
        ("8月11日に送金。", "Japanese"),
        ("تم التحويل في ١١ أغسطس ٢٠٢٦", "Arabic"),  # noqa: RUF001
    ],
)
def test_a_day_is_found_however_it_is_written(words, language):
    days = [date(2026, 8, 11), date(2026, 8, 1), date(2026, 7, 11), date(2025, 8, 11)]
    assert [day for day in days if has_day(words, day, language, "2026")] == days[:1]


@pytest.mark.parametrize(
    ("words", "amount"),
    [
        ("Zwrot 1.240 złotych.", Money(124, "PLN")),
        ("Zwrot 1 240,00 EUR.", Money(124000, "PLN")),
        ("Rezerwacja BK-1240.", Money(124000, "PLN")),
    ],
)
def test_a_figure_that_means_something_else_is_no_amount(words, amount):
    assert not has_amount(words, amount)


@pytest.mark.django_db
def test_an_uploaded_case_is_filed_at_once_and_then_read_in_one_call(upload, settings):
    polish = CASES["Polish"]
    with ModelServer(reply(polish.reply())) as server:
        settings.OPENAI_MODEL, settings.OPENAI_BASE_URL = "mock", server.base_url
        case = upload(polish.text).case
        assert case.state == State.UNDETERMINED
        work_off(ModelCall)
    case.refresh_from_db()
    assert len(server.requests) == 1
    assert (case.state, case.reference, case.intermediary.name) == (
        State.SHORT,
        "RC-7001",
        "Norvia",
    )


@pytest.mark.django_db
def test_a_reference_that_another_case_has_is_named_and_the_rest_is_kept(
    upload, settings, file_case
):
    other, polish = file_case(), CASES["Polish"]
    Case.objects.filter(pk=other.pk).update(reference="RC-7001")
    words = f"{polish.paragraphs}\nHotel {other.property.name} prosi o wyjaśnienie."
    polish = replace(polish, paragraphs=words)
    with ModelServer() as server:
        settings.OPENAI_MODEL, settings.OPENAI_BASE_URL = "mock", server.base_url
        server.default = reply(polish.reply(more=[(-1, "property_name", other.property.name)]))
        case = upload(polish.text).case
        work_off(ModelCall)
    case.refresh_from_db()
    assert (case.reference, case.booking_reference, case.property) == (
        "",
        "BK-55120",
        other.property,
    )
    assert "Another case has the reference RC-7001" in reasons(decided(case.current().facts))


def test_a_guests_mail_in_another_language_stays_a_letter():
    mail = f"From: gast@post.example\nSubject: Frage\n\n{NEWSLETTER}"
    contents = open_file(Entry("mail.eml", mail.encode()), is_a_case=True)
    assert (contents.is_letter, contents.case_file) == (True, None)


POLISH_AGREEMENT = """Umowa o współpracy.

Pośrednik otrzymuje prowizję w wysokości 12,5% ceny rezerwacji.

W razie anulowania rezerwacji prowizja nie przysługuje.

Pośrednik wypłaca zwrot gościowi w ciągu 10 dni roboczych od przelewu hotelu.

Hotel zgłasza roszczenia w ciągu 6 miesięcy od przelewu."""


def terms_read_by_a_model(*facts):
    with ModelServer(reply(reply_with(*facts))) as server:
        answer = ask(server.settings(), candidate_clauses(POLISH_AGREEMENT))
    proposal = read_agreement(POLISH_AGREEMENT, answer.content)
    return [proposal[kinds.KINDS[kind]] for _, kind, _ in facts]


def test_an_agreement_in_any_language_gets_its_terms_and_rate_from_the_model():
    suggestions = terms_read_by_a_model(
        (2, "commission_rate", "12.5% of booking"),
        (3, "commission_term", "rebated"),
        (4, "pass_through_window", "10 working days"),
        (5, "claim_window", "6 months"),
    )
    assert [each.value for each in suggestions] == [
        CommissionRate(Decimal("12.5"), CommissionBase.BOOKING),
        CommissionTerm.REBATED,
        Period(10, Unit.WORKING_DAYS),
        Period(6, Unit.MONTHS),
    ]
    assert all(each.model_only for each in suggestions)


def test_a_term_whose_figure_is_not_in_its_clause_is_not_proposed():
    suggestions = terms_read_by_a_model(
        (2, "commission_rate", "12% of booking"),
        (3, "commission_term", "rebated"),
        (4, "pass_through_window", "6 days"),
    )
    assert [each.value for each in suggestions] == [None, CommissionTerm.REBATED, None]


def test_with_no_model_an_agreement_added_to_a_case_is_named_by_its_language():
    doubts = agreement_facts(POLISH_AGREEMENT).doubts
    assert [(each.kind, each.detail) for each in doubts] == [(k, "Polish") for k in kinds.TERMS]
