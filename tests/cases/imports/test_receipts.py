import json

from cases.models import Case
from recovery.receipts import verify_history, write_receipt
from tests.support.spreadsheets import (
    ago,
    credit,
    import_register,
    import_remittances,
    import_statement,
    refund,
    remittance,
    unremitted,
)


def receipt_of(case):
    return json.loads(write_receipt(case.current()).content)


def hashes(case):
    return {document["sha256"] for document in receipt_of(case)["documents"]}


def test_a_receipt_holds_the_hash_of_each_file_that_gave_the_case_a_fact():
    files = [
        import_register(unremitted(1), unremitted(2)),
        import_remittances(remittance(1)),
        import_statement(credit(1)),
    ]
    import_statement(credit(2))

    assert hashes(Case.objects.earliest("pk")) == {file.original.sha256 for file in files}


def test_a_further_remittance_names_the_register_that_it_took_its_authorisation_from():
    files = [
        import_register(unremitted()),
        import_remittances(remittance(), remittance(Date=ago(10))),
    ]

    assert hashes(Case.objects.latest("pk")) == {file.original.sha256 for file in files}


def test_a_receipt_stays_intact_whatever_is_imported_or_undone_afterwards(undo):
    first = import_register(refund())
    import_statement(credit())
    second = import_register(refund(Guest="Anna Novak"))
    case = Case.objects.get()
    sealed = receipt_of(case)

    for file in (second, first):
        undo(file)
        assert verify_history(case.current(), sealed).faults == []
