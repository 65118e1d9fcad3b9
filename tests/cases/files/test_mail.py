from email import message_from_bytes, policy

import pytest

from cases.files import limits
from cases.files.documents import MailHeaders, read_document
from cases.files.entries import Entry
from cases.files.errors import Unreadable
from tests.support.documents import SENT, make_eml, make_msg, make_pdf

WINMAIL = b"\x78\x9f\x3e\x22" + bytes(30)


@pytest.fixture(params=[("mail.eml", make_eml), ("mail.msg", make_msg)], ids=["eml", "msg"])
def read_mail(request):
    name, build = request.param
    return lambda *args, **kwargs: read_document(name, build(*args, **kwargs))


def read_raw(headers, body):
    return read_document("mail.eml", b"From: ana@example.com\n" + headers + b"\n\n" + body)


def test_headers_are_decoded(read_mail):
    sender = "=?utf-8?q?Dvo=C5=99=C3=A1k?= <d@example.com>"
    document = read_mail("Hello", sender=sender, subject="Rückerstattung")
    assert document.mail == MailHeaders("Dvořák <d@example.com>", "Rückerstattung", SENT)


def test_an_html_mail_is_decoded(read_mail):
    sentence = "I have not had my €412 from Café Müller, " * 4 + "so I am asking again."
    assert read_mail(html=f"<p>{sentence}</p>").text.strip() == sentence


def test_quoted_html_is_marked_as_quoted(read_mail):
    text = read_mail(html="<p>Not so.</p><blockquote>We paid.<br>In full.</blockquote>Ana").text
    assert [line for line in text.splitlines() if line] == [
        "Not so.",
        "> We paid.",
        "> In full.",
        "Ana",
    ]


def test_a_body_in_two_versions_is_read_once(read_mail):
    assert read_mail("We paid.", html="<p>We paid.</p>").text.strip() == "We paid."


def test_a_plain_stub_gives_way_to_the_html_body(read_mail):
    sentence = "We credited 383.16 USD to the guest on 8 October."
    assert read_mail("View online.", html=f"<p>{sentence}</p>").text.strip() == sentence


def test_an_attachment_keeps_its_name_and_bytes(read_mail):
    pdf = make_pdf("Credited. " * 900)
    document = read_mail("Attached.", attachments={"Bestätigung №1.pdf": pdf})
    assert document.attachments == (Entry("Bestätigung №1.pdf", pdf),)


def test_a_mail_may_hold_nothing_but_an_attachment(read_mail):
    document = read_mail(attachments={"../case.txt": b"REFUND CASE"})
    assert (document.text, document.attachments) == ("", (Entry("case.txt", b"REFUND CASE"),))


def test_a_mail_that_is_all_winmail_dat_is_refused_by_name(read_mail):
    with pytest.raises(Unreadable, match=r"inside winmail\.dat"):
        read_mail("", attachments={"winmail.dat": WINMAIL})


def test_winmail_dat_beside_a_body_is_named_and_the_body_read(read_mail):
    document = read_mail("See attached.", attachments={"winmail.dat": WINMAIL})
    assert document.text.strip() == "See attached."
    assert "inside winmail.dat" in document.attachments[0].error


def test_too_many_attachments_are_refused():
    files = {f"{number}.txt": b"x" for number in range(limits.MAX_ATTACHMENTS + 1)}
    with pytest.raises(Unreadable, match="more than 200 attachments"):
        read_document("mail.eml", make_eml("Hello", attachments=files))


def test_an_embedded_outlook_item_is_named_as_unread():
    document = read_document("mail.msg", make_msg("See below.", attachments={"Re: refund": None}))
    assert "another Outlook item" in document.attachments[0].error


@pytest.mark.parametrize(
    ("parameter", "name"),
    [
        (b'; name="=?iso-8859-1?Q?Best=E4tigung.pdf?="', "Bestätigung.pdf"),
        (b"; name*=utf-8''Best%C3%A4tigung.pdf", "Bestätigung.pdf"),
        (b"", "attachment.pdf"),
    ],
)
def test_an_attachment_gets_the_right_name_and_type(parameter, name):
    assert read_raw(b"Content-Type: application/pdf" + parameter, b"%PDF-1").attachments == (
        Entry(name, b"%PDF-1"),
    )


@pytest.mark.parametrize(
    ("label", "encoding", "text"),
    [
        ("", "utf-8", "Refund of €412 for Zoë"),
        ("; charset=iso-8859-1", "cp1252", "Refund of €412 for Zoë"),
        ("; charset=iso-8859-2", "iso-8859-2", "Refund for Dvořák"),
        ("; charset=iso-2022-jp", "iso-2022-jp", "Refund for 山田"),
        ("; charset=windows-874", "cp874", "Refund for สมชาย"),
        ("; charset=x-unknown", "utf-8", "Refund of €412"),
    ],
)
def test_a_body_is_read_in_its_real_encoding(label, encoding, text):
    assert read_raw(f"Content-Type: text/plain{label}".encode(), text.encode(encoding)).text == text


def test_a_forwarded_mail_is_an_attachment_and_a_logo_is_not():
    outer = message_from_bytes(make_eml(html="<p>See this.</p>"), policy=policy.default)
    outer.add_related(b"\x89PNG", "image", "png", cid="<logo>")
    outer.add_attachment(message_from_bytes(make_eml("We paid."), policy=policy.default))
    document = read_document("mail.eml", outer.as_bytes())
    (inner,) = document.attachments
    assert document.text.strip() == "See this."
    assert read_document(inner.name, inner.content).text == "We paid.\n"


def test_a_date_that_makes_no_sense_is_unknown():
    assert read_raw(b"Date: last Tuesday", b"Hello").mail.date is None


def test_an_encrypted_mail_is_refused_by_name():
    with pytest.raises(Unreadable, match="encrypted"):
        read_raw(b"Content-Type: application/pkcs7-mime", b"MIAGCSqG")
