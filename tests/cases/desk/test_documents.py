import json
from hashlib import sha256

import pytest

from cases.agreements import versions
from cases.desk.corrections import confirm_reading
from cases.desk.documents import add_document, remove_document
from cases.errors import NotAllowed, Refused, Stale
from cases.files.archives import Entry
from cases.models import Case, CaseDocument, Original
from cases.tasks import work_off
from ladder import kinds
from ladder.states import State
from recovery.receipts import verify_history, write_receipt
from recovery.referrals import agree
from tests.support.agreements import NO_TERMS, agreement_text, as_proposed, draft
from tests.support.documents import SCANNED_PAGE, make_docx, make_eml, make_msg, make_pdf
from tests.support.house_format import LEGAL_THREAT, TODAY, case_text
from tests.support.papers import ADVICE, add
from tests.support.spreadsheets import import_register, refund

REMITTANCE = "We remitted 500.00 EUR to Larkspur Travel on 23 July 2026 for booking BK-7001."


def take_off(document, actor):
    case = Case.objects.get(pk=document.case_id)
    remove_document(
        case=case, document=document, actor=actor, version=case.version, today=TODAY, reason="Wrong"
    )
    return case


def hashes_on(determination):
    return {
        each["sha256"] for each in json.loads(write_receipt(determination).content)["documents"]
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("advice.txt", ADVICE.encode("utf-16")),
        ("advice.pdf", make_pdf(ADVICE)),
        ("advice.docx", make_docx(ADVICE)),
        ("advice.eml", make_eml("See the attachment.", attachments={"a.pdf": make_pdf(ADVICE)})),
        ("advice.msg", make_msg(attachments={"a.txt": ADVICE.encode()})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_evidence_in_any_format_settles_the_case_and_is_kept(file_case, recoverer, name, content):
    case = file_case()
    document = add(case, recoverer, "evidence", content, name)
    assert (case.state, case.requires_human) == (State.PASSED_IN_FULL, False)
    assert case.current().decision.evidence_quote.text == ADVICE
    assert bytes(document.original.content) == content


@pytest.mark.parametrize(
    ("role", "may_supply"),
    [
        ("evidence", {kinds.CREDIT, kinds.FLAG}),
        ("settlement", {kinds.MONEY_LEFT, kinds.REMITTED, kinds.REMITTED_ON, kinds.FLAG}),
        ("agreement", set(kinds.TERMS)),
        ("correspondence", {kinds.FLAG}),
    ],
)
def test_the_role_fixes_what_a_document_supplies(file_case, supervisor, role, may_supply):
    everything = case_text(credits=["500.00"], notes=[LEGAL_THREAT])
    document = add(file_case(), supervisor, role, everything)
    assert {fact.kind for fact in document.source.as_statement().facts.stated} == may_supply


def test_an_advice_added_as_correspondence_is_no_evidence(file_case, recoverer):
    case = file_case()
    add(case, recoverer, "correspondence", ADVICE)
    assert case.state == State.PAST_TERMS


def test_an_advice_for_another_booking_is_no_evidence(file_case, recoverer):
    case = file_case()
    add(case, recoverer, "evidence", ADVICE.replace("BK-7001", "BK-7999"))
    assert case.credited is None


def test_an_advice_that_names_no_booking_needs_a_person(file_case, recoverer):
    case = file_case()
    add(case, recoverer, "evidence", "We credited 500.00 EUR to the guest on 2 August 2026.")
    assert case.requires_human


def test_a_settlement_record_gives_a_register_row_its_remittance(clock, supervisor):
    import_register(refund(Amount_remitted=None, Remitted_on=None))
    case = Case.objects.get()
    add(case, supervisor, "settlement", REMITTANCE)
    assert str(case.remitted_on) == "2026-07-23"


def test_taking_a_document_off_restores_the_state_and_keeps_the_original(file_case, supervisor):
    document = add(file_case(), supervisor, "evidence", ADVICE)
    case = take_off(document, supervisor)
    assert case.state == State.PAST_TERMS
    assert Original.objects.filter(pk=document.original_id).exists()
    with pytest.raises(Refused, match="already been taken off"):
        take_off(document, supervisor)
    add(case, supervisor, "evidence", ADVICE)
    assert case.state == State.PASSED_IN_FULL


def test_a_document_taken_off_before_it_is_read_never_counts(file_case, recoverer):
    case, entry = file_case(), Entry("a.txt", ADVICE.encode())
    document = add_document(
        case=case, actor=recoverer, version=case.version, role="evidence", entry=entry
    )
    take_off(document, recoverer)
    work_off(CaseDocument)
    assert Case.objects.get().state == State.PAST_TERMS


def test_terms_that_staff_add_wait_for_a_supervisor(file_case, make_user, supervisor):
    case, other = file_case(1, **NO_TERMS), file_case(2, **NO_TERMS)
    staff = make_user("vic", "agency-recovery", "refund-clerk")
    document = add(case, staff, "agreement", agreement_text())
    assert case.state == State.UNDETERMINED
    referral = document.referrals.get()
    with pytest.raises(NotAllowed):
        agree(referral=referral, actor=staff, today=TODAY)
    agree(referral=referral, actor=supervisor, today=TODAY)
    assert dict(Case.objects.values_list("pk", "state")) == {
        case.pk: State.PAST_TERMS,
        other.pk: State.UNDETERMINED,
    }
    assert take_off(document, staff).state == State.PAST_TERMS
    agree(referral=document.referrals.waiting().get(), actor=supervisor, today=TODAY)
    assert Case.objects.get(pk=case.pk).state == State.UNDETERMINED


def test_adding_is_for_the_desk_once_per_role_and_on_a_fresh_page(file_case, recoverer, clerk):
    case = file_case()
    with pytest.raises(NotAllowed):
        add(case, clerk, "correspondence", "Hello.")
    seen = case.version
    add(case, recoverer, "correspondence", "Hello.")
    with pytest.raises(Refused, match="already on this case"):
        add(case, recoverer, "correspondence", "Hello.")
    with pytest.raises(Stale):
        add_document(
            case=case, actor=recoverer, version=seen, role="evidence", entry=Entry("a.txt", b"a")
        )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", make_pdf(SCANNED_PAGE), "apt install tesseract-ocr"),
        ("locked.pdf", make_pdf(ADVICE, password="secret"), "password"),
        ("mail.eml", make_eml(attachments={"winmail.dat": b"\x78\x9f\x3e\x22.."}), "winmail.dat"),
    ],
    ids=["scan", "password", "winmail"],
)
def test_an_unreadable_document_is_kept_named_and_sent_to_a_person(
    file_case, recoverer, name, content, cause
):
    case = file_case()
    document = add(case, recoverer, "evidence", content, name)
    assert cause in document.error
    assert bytes(document.original.content) == content
    assert case.requires_human


def test_confirming_one_unread_page_does_not_excuse_the_next(file_case, supervisor):
    case = file_case()
    partly = add(case, supervisor, "evidence", make_pdf("Statement", SCANNED_PAGE), "one.pdf")
    assert "were not read: 2" in partly.reading.warnings[0]
    confirm_reading(case=case, actor=supervisor, version=case.version, today=TODAY, note="")
    assert not Case.objects.get().requires_human
    add(case, supervisor, "evidence", make_pdf(SCANNED_PAGE), "two.pdf")
    assert case.requires_human


def test_a_receipt_holds_the_hash_of_every_document_and_of_the_agreement(file_case, supervisor):
    case = file_case(**NO_TERMS)
    version = draft(case.intermediary, supervisor, agreement_text())
    versions.confirm(version=version, actor=supervisor, today=TODAY, terms=as_proposed(version))
    scan = make_pdf(SCANNED_PAGE)
    add(case, supervisor, "evidence", scan, "scan.pdf")
    note = add(case, supervisor, "correspondence", "Thank you.")
    contents = [case_text(**NO_TERMS).encode(), agreement_text().encode(), scan, b"Thank you."]
    expected = [sha256(content).hexdigest() for content in contents]
    determination = case.current()
    receipt = write_receipt(determination)
    assert hashes_on(determination) == set(expected)

    assert hashes_on(take_off(note, supervisor).current()) == set(expected[:-1])
    versions.retire(version=version, actor=supervisor, today=TODAY, reason="Wrong")
    assert write_receipt(determination) == receipt
    assert verify_history(determination, json.loads(receipt.content)).holds
