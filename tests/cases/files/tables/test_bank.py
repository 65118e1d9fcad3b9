import pytest

from cases.files.errors import Unreadable
from cases.files.tables import may_hold_table, read_tables
from cases.files.tables.bank import camt, swift
from cases.values import WorkbookDate, WorkbookNumber

IBAN = "DE00123400005678"


def xml(path, text=""):
    names = path.split("/")
    return "".join(f"<{n}>" for n in names) + text + "".join(f"</{n}>" for n in reversed(names))


def money(amount, side=""):
    return f'<Amt Ccy="EUR">{amount}</Amt>' + (xml("CdtDbtInd", side) if side else "")


def payment(text, more="", party="Cdtr/Nm", reference="NOTPROVIDED"):
    names = xml("RltdPties", xml(party, "Heron Travel"))
    return xml(
        "TxDtls", xml("Refs/EndToEndId", reference) + more + names + xml("RmtInf/Ustrd", text)
    )


def entry(amount, side, *payments, status="BOOK", more=""):
    dates = xml("BookgDt/Dt", "2026-03-04") + xml("ValDt/DtTm", "2026-03-05T23:30:00+01:00")
    head = money(amount, side) + more + xml("Sts", status) + dates + xml("AcctSvcrRef", "B1")
    return xml("Ntry", head + xml("NtryDtls", "".join(payments)))


def camt_file(*entries, version=2, statements=1):
    account = xml("Acct", xml("Id/IBAN", IBAN) + xml("Ownr/Nm", "Quay Hotel"))
    balances = "".join(
        xml("Bal", xml("Tp/CdOrPrtry/Cd", code) + money(*amount) + xml("Dt/Dt", "2026-03-04"))
        for code, amount in {"OPBD": ("100.00", "CRDT"), "CLBD": ("20.50", "DBIT")}.items()
    )
    body = xml("BkToCstmrStmt", xml("Stmt", account + balances + "".join(entries)) * statements)
    namespace = f"urn:iso:std:iso:20022:tech:xsd:camt.053.001.0{version}"
    return f'<Document xmlns="{namespace}">{body}</Document>'.encode()


def mt940_file(*lines):
    head = [":20:S1", f":25:{IBAN}", ":28C:1/1", ":60F:C260304EUR100,00"]
    return "\r\n".join([*head, *lines, ":62F:D260304EUR20,5", "-", ""]).encode("cp1252")


def entries(tables, *columns):
    (table,) = tables
    return list(zip(*map(table.column, columns), strict=True))[1:-1]


@pytest.mark.parametrize(
    "content",
    [
        camt_file(entry("120.50", "DBIT", payment("Refund HT-7001", reference="E1"))),
        camt_file(
            entry(
                "120.50",
                "DBIT",
                payment("Refund HT-7001", party="Cdtr/Pty/Nm", reference="E1"),
                status=xml("Cd", "BOOK"),
            ),
            version=8,
        ),
        mt940_file(
            ":61:2603050304DR120,50NTRFNONREF//B1",
            ":86:116?00Überweisung?20EREF+E1?21SVWZ+Refund HT-7",
            "001?31DE99?32Heron Travel",
        ),
        mt940_file(
            ":61:2603050304D120,50NTRFEREF//B1",
            ":86:/EREF/E1/BENM//NAME/Heron ",
            "Travel/REMI/Refund HT-7001/ISDT/2026-03-04",
        ),
        mt940_file(
            ":61:2603050304D120,50NTRFEREF//B1",
            ":86:/EREF/E1//CNTP/NL00/BANKNL2A/Heron Travel///REMI/USTD//Refund HT-7001/",
        ),
    ],
    ids=["camt 2", "camt 8", "German", "Rabobank", "ING"],
)
def test_every_format_gives_the_same_table(content):
    assert may_hold_table("download", content)
    (table,) = read_tables("download", content)
    opening, paid, closing = (row.cells for row in table.rows)
    assert dict(zip(table.columns, paid, strict=True)) == {
        "Booking date": "2026-03-04",
        "Value date": "2026-03-05",
        "Signed amount": "-120.50",
        "Currency": "EUR",
        "Counterparty": "Heron Travel",
        "Remittance text": "Refund HT-7001",
        "End-to-end reference": "E1",
        "Bank reference": "B1",
        "Entry status": "booked",
    }
    assert list(map(type, paid[:3])) == [WorkbookDate, WorkbookDate, WorkbookNumber]
    assert opening == ("2026-03-04", "", "100.00", "EUR", "", "Opening balance", "", "", "")
    assert (float(closing[2]), closing[5], closing[8]) == (-20.5, "Closing balance", "")
    assert table.title_lines[-1] == IBAN


def test_several_statements_make_one_table():
    (table,) = camt.read(camt_file(entry("5", "DBIT", payment("a")), statements=2))
    assert table.column("Remittance text") == ["Opening balance", "a", "Closing balance"] * 2
    assert table.title_lines == ("Quay Hotel", IBAN)
    (table,) = swift.read(mt940_file(":61:260304D5,NTRFNONREF", ":86:a") * 2)
    assert table.column("Remittance text") == ["Opening balance", "a", "Closing balance"] * 2
    assert set(table.column("End-to-end reference")) == {""}


def test_a_batch_gives_a_row_for_each_payment_and_still_adds_up():
    batch = payment("a", money("70.00")), payment("b", xml("AmtDtls/TxAmt", money("50.00")))
    found = camt.read(camt_file(entry("120.50", "DBIT", *batch)))
    assert entries(found, "Signed amount", "Remittance text", "End-to-end reference") == [
        ("-70.00", "a", ""),
        ("-50.00", "b", ""),
        ("-0.50", camt.BATCH_DIFFERENCE, ""),
    ]


def test_a_batch_without_amounts_stays_whole():
    found = camt.read(camt_file(entry("120.50", "DBIT", payment("a"), payment("b"))))
    assert entries(found, "Signed amount", "Remittance text") == [("-120.50", "a; b")]


def test_camt_marks_pending_and_returned_entries():
    content = camt_file(
        entry("1", "DBIT", payment("a"), status="PDNG"),
        entry("2", "CRDT", payment("b"), more=xml("RvslInd", "true")),
        entry("3", "CRDT", payment("c", xml("RtrInf/Rsn/Cd", "AC04"))),
    )
    assert entries(camt.read(content), "Signed amount", "Entry status", "Counterparty") == [
        ("-1", "pending", "Heron Travel"),
        ("2", "returned", "Heron Travel"),
        ("3", "returned", "Heron Travel"),
    ]


def test_an_entry_without_a_direction_is_refused_alone():
    (table,) = camt.read(camt_file(entry("1", ""), entry("2", "DBIT")))
    assert [bool(row.error) for row in table.rows] == [False, True, False, False]


def test_mt940_marks_returned_entries():
    content = mt940_file(
        ":61:260304RD1,NTRFNONREF",
        ":61:260304RC2,NTRFNONREF",
        ":61:260304CR3,NTRFNONREF",
        ":86:159?00RETOURE?20EREF+E1?21Konto erloschen",
        ":61:260304C4,NTRFNONREF",
        ":86:/RTRN/AC04/REMI/HT-7001",
    )
    assert entries(swift.read(content), "Signed amount", "Entry status", "Remittance text") == [
        ("1", "returned", ""),
        ("-2", "returned", ""),
        ("3", "returned", "Konto erloschen"),
        ("4", "returned", "HT-7001"),
    ]


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["x" * 60 + " HT-7", "001"], "x" * 60 + " HT-7001"),
        (["x" * 56 + " HT-7", "001"], "x" * 56 + " HT-7001"),
        (["x" * 64 + " ", "HT-7001"], "x" * 64 + " HT-7001"),
        (["Refund", "HT-7001"], "Refund HT-7001"),
        (["116?20Storno?21HT-7001?22EREF+E1"], "Storno HT-7001"),
        (["116?20SVWZ+Storno der Buchung HT-?217001"], "Storno der Buchung HT-7001"),
    ],
)
def test_a_narrative_is_rejoined_where_it_was_cut(lines, text):
    content = mt940_file(":61:260304D5,NTRFNONREF", ":86:" + "\r\n".join(lines))
    assert entries(swift.read(content), "Remittance text") == [(text,)]


def test_a_narrative_after_the_balance_belongs_to_the_account():
    content = mt940_file(":61:260304D5,NTRFNONREF", ":86:a")
    found = swift.read(content.replace(b"\n-\r", b"\n:86:/NAME/Quay Hotel/\r\n-\r"))
    assert entries(found, "Remittance text") == [("a",)]
    assert found[0].title_lines == ("Quay Hotel", IBAN)


@pytest.mark.parametrize(
    ("reader", "content", "cause"),
    [
        (camt, camt_file(entry("1", "DBIT"))[:-30], "cut short"),
        (
            camt,
            b'<!DOCTYPE d [<!ENTITY e "x">]>' + camt_file(entry("1", "DBIT", payment("&e;"))),
            "DOCTYPE",
        ),
        (swift, mt940_file(":61:260304D5,NTRFNONREF").partition(b":62F")[0], "no closing balance"),
        (swift, mt940_file(":61:yesterday"), "yesterday"),
        (swift, mt940_file(":61:260304D5,", ":61:260304D6,"), "incomplete entry"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_statement_is_refused_whole(reader, content, cause):
    with pytest.raises(Unreadable, match=cause):
        reader.read(content)
