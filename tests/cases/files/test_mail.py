import quopri
from base64 import encodebytes
from datetime import timedelta
from email import message_from_bytes, policy
from types import SimpleNamespace

import pytest
from compressed_rtf import compress
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7

from cases.files import limits
from cases.files.documents import MailHeaders, read_document
from cases.files.entries import Entry
from cases.files.errors import Unreadable
from cases.reading import envelope
from cases.reading.envelope import read_whole
from tests.support.documents import (
    SENT,
    make_compound_file,
    make_eml,
    make_msg,
    make_pdf,
    make_zip,
    outlook_properties,
)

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


def test_a_link_in_place_of_an_attachment_is_named_as_unread():
    document = read_document("mail.msg", make_msg("See below.", attachments={"Re: refund": None}))
    assert "or a link, not a file" in document.attachments[0].error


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
        ("; charset=cp-850", "cp850", "Refund of £412 for Zoë"),
        ("; charset=iso-8859-8-i", "iso-8859-8", "Refund for כהן"),
        ("; charset=x-unknown", "utf-8", "Refund of €412"),
    ],
)
def test_a_body_is_read_in_its_real_encoding(label, encoding, text):
    assert read_raw(f"Content-Type: text/plain{label}".encode(), text.encode(encoding)).text == text


def test_a_forwarded_mail_is_an_attachment_and_a_logo_is_not():
    outer = message_from_bytes(
        make_eml(html="<p>See this.<img src=cid:logo width=90>"), policy=policy.default
    )
    outer.add_related(b"\x89PNG", "image", "png", cid="<logo>")
    outer.add_attachment(message_from_bytes(make_eml("We paid."), policy=policy.default))
    document = read_document("mail.eml", outer.as_bytes())
    (inner,) = document.attachments
    assert document.text.strip() == "See this."
    assert read_document(inner.name, inner.content).text == "We paid.\n"


def test_a_date_that_makes_no_sense_is_unknown():
    assert read_raw(b"Date: last Tuesday", b"Hello").mail.date is None


def outlook(fields, *attachments):
    root = outlook_properties(fields, 32)
    root |= {f"__attach_version1.0_#{index:08X}": each for index, each in enumerate(attachments)}
    return read_document("mail.msg", make_compound_file(root))


def test_what_the_html_strikes_out_is_not_read_from_the_plain_version(read_mail):
    document = read_mail("We paid 500 420.", html="We paid <s>500 </s>420.")
    assert document.text.strip() == "We paid 420."


def test_an_html_body_with_no_label_is_read_in_its_own_charset():
    page = '<meta charset="koi8-r">Возврат'.encode("koi8-r")
    assert read_raw(b"Content-Type: text/html", page).text == "Возврат"


@pytest.mark.parametrize(
    ("header", "subject"),
    [
        (b"=?windows-874?Q?=CA=C1=AA=D2=C2?=", "สมชาย"),
        ("Rückerstattung für Müller".encode("cp1252"), "Rückerstattung für Müller"),
        ("Rückerstattung für Müller".encode(), "Rückerstattung für Müller"),
    ],
)
def test_a_subject_is_read_in_its_real_encoding(header, subject):
    assert read_raw(b"Subject: " + header, b"Hello").mail.subject == subject


@pytest.mark.parametrize(
    ("label", "encode"),
    [(b"base64", encodebytes), (b"quoted-printable", quopri.encodestring), (b"8bit", bytes)],
)
def test_an_attached_mail_is_decoded(label, encode):
    inner = make_eml("We paid €412 = all of it.", subject="A long subject " * 9 + "für Sie")
    headers = b"Content-Type: message/rfc822\nContent-Transfer-Encoding: " + label
    (entry,) = read_raw(headers, encode(inner)).attachments
    assert read_document(entry.name, entry.content) == read_document("mail.eml", inner)


@pytest.mark.parametrize(
    ("page", "internet_page", "text"),
    [(1252, 65001, "Zoë is owed €412"), (932, 50220, "山田様に返金"), (1251, 20866, "Возврат")],
)
def test_an_outlook_mail_without_unicode_is_read_in_its_code_page(page, internet_page, text):
    narrow = bytearray(f"{text}\0".encode(f"cp{page}"))
    document = outlook({0x0037: narrow, 0x1000: narrow, 0x3FFD: page, 0x3FDE: internet_page})
    assert (document.mail.subject, document.text) == (text, text)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (rb"Zo\'eb: \u8364?412\par R\_7 \{a\} <b>", "Zoë: €412\nR-7 {a} <b>"),
        (rb"{\fonttbl{\f1\fcharset128 Gothic;}}For {\f1\'8e\'52\'93c}", "For 山田"),
        (rb"a{\strike b}{\striked1 c}{\v d}{\deleted e}\strike f\strike0 g\v h\plain i", "agi"),
        (rb"{\field{\*\fldinst REF x}{\fldrslt 30}} days{\*\annotation 14}", "30 days"),
        (rb"Paid\cell 412\row", "Paid\t412"),
        (
            rb"\fromhtml1{\*\htmltag <style>.x\{display:none\}</style><p>}\htmlrtf no\htmlrtf0 "
            rb"Paid {\*\htmltag84 <s>}500{\*\htmltag92 </s><b class=x>}0{\*\htmltag </b>}420",
            "Paid 420",
        ),
    ],
)
def test_an_rtf_body_is_read_as_it_stands(body, text):
    packed = compress(rb"{\rtf1\ansi\ansicpg1252 " + body + b"}")
    assert outlook({0x1009: packed}).text.strip() == text


def test_what_the_rtf_strikes_out_is_not_read_from_the_plain_version():
    packed = compress(rb"{\rtf1 Paid {\strike 500 }420}")
    assert outlook({0x1000: "Paid 500 420", 0x1009: packed}).text.strip() == "Paid 420"


def test_a_mail_attached_in_outlook_is_read_with_its_own_attachments():
    inner = outlook_properties({0x0037: "Für Sie", 0x0039: SENT, 0x1000: "We paid."}, 24)
    inner["__attach_version1.0_#00000000"] = outlook_properties({0x3707: "a.txt", 0x3701: b"A"}, 8)
    item = outlook_properties({0x3001: "Advice"}, 8) | {"__substg1.0_3701000D": inner}
    (entry,) = outlook({0x1000: "See this."}, item).attachments
    attached = read_document(entry.name, entry.content)
    assert (attached.text, attached.attachments) == ("We paid.\n", (Entry("a.txt", b"A"),))
    assert attached.mail == MailHeaders("", "Für Sie", SENT)


@pytest.fixture(scope="module")
def signer():
    key = rsa.generate_private_key(65537, 2048)
    name = x509.Name.from_rfc4514_string("CN=Ana")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, SENT, SENT + timedelta(1))
    return builder.sign(key, SHA256()), key


def sign(signer, content, encoding=Encoding.DER, options=()):
    builder = pkcs7.PKCS7SignatureBuilder().set_data(content).add_signer(*signer, SHA256())
    return builder.sign(encoding, [pkcs7.PKCS7Options.Binary, *options])


def wrapped_in_eml(content):
    headers = b"Content-Type: application/pkcs7-mime\nContent-Transfer-Encoding: base64"
    return read_raw(headers, encodebytes(content))


def wrapped_in_msg(content, kind="IPM.Note.SMIME"):
    return outlook({0x001A: kind}, outlook_properties({0x3701: content, 0x3707: "smime.p7m"}, 8))


def test_signed_mail_is_read_in_both_forms(signer):
    entity = make_eml("We paid.", attachments={"a.txt": b"Advice"})
    opaque = sign(signer, entity)
    clear = sign(signer, entity, Encoding.SMIME, [pkcs7.PKCS7Options.DetachedSignature])
    for document in (
        wrapped_in_eml(opaque),
        wrapped_in_msg(opaque),
        read_document("mail.eml", clear),
        wrapped_in_msg(clear, "IPM.Note.SMIME.MultipartSigned"),
    ):
        assert document.text.strip() == "We paid."
        assert document.attachments == (Entry("a.txt", b"Advice"),)


def test_a_signed_attachment_is_unwrapped(read_mail, signer):
    document = read_mail("Attached.", attachments={"a.txt.p7m": sign(signer, b"Advice")})
    assert document.attachments == (Entry("a.txt", b"Advice"),)


@pytest.mark.parametrize("read", [wrapped_in_eml, wrapped_in_msg])
def test_mail_encrypted_with_a_certificate_is_refused_by_name(signer, read):
    builder = pkcs7.PKCS7EnvelopeBuilder().set_data(b"We paid.").add_recipient(signer[0])
    with pytest.raises(Unreadable, match="The mail is encrypted"):
        read(builder.encrypt(Encoding.DER, []))


@pytest.mark.parametrize(
    ("text", "attachments"),
    [("-----BEGIN PGP MESSAGE-----\nhQEM", {}), ("Protected.", {"message_v4.rpmsg": b"v"})],
)
def test_mail_encrypted_otherwise_is_refused_by_name(read_mail, text, attachments):
    with pytest.raises(Unreadable, match="The mail is encrypted"):
        read_mail(text, attachments=attachments)


def test_every_attachment_is_read_up_to_the_limit():
    lines = [f"Line {number}" for number in range(limits.MAX_ATTACHMENTS + 5)]
    files = {f"{line}.txt": line.encode() for line in lines}
    whole = read_whole("mail.eml", make_eml(attachments={"all.zip": make_zip(files)}))
    assert whole.text.split("\n\n") == lines[: limits.MAX_ATTACHMENTS]
    (warning,) = whole.warnings
    assert warning.startswith("all.zip/Line 200.txt: This and the files after it were not read")


def test_a_mails_files_are_read_for_a_limited_time_and_ocr_does_not_use_it_up(monkeypatch):
    clock, read_entry = SimpleNamespace(now=0), envelope.read_entry

    def slowly(entry, ocr):
        clock.now += 100 + limits.MAX_ATTACHMENTS_SECONDS / 2
        ocr.seconds_spent += 100
        return read_entry(entry, ocr)

    monkeypatch.setattr(envelope, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(envelope, "read_entry", slowly)
    files = {f"{name}.txt": name.encode() for name in "abcd"}
    whole = read_whole("mail.eml", make_eml(attachments=files))
    (warning,) = whole.warnings
    assert whole.text.split() == ["a", "b"]
    assert warning.startswith("c.txt: This and the files after it were not read")
