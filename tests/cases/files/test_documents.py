import io

import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas

from cases.files import limits
from cases.files.documents import read_document
from cases.files.errors import Unreadable
from cases.files.text import decode
from tests.support.documents import (
    SCANNED_PAGE,
    make_compound_file,
    make_docx,
    make_eml,
    make_msg,
    make_pdf,
    make_xlsx,
    make_zip,
)

TEXT = "REFUND CASE RC-7\nCafé Müller refunded £412.00 – the guest’s “full” €480."


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, line_end):
    content = TEXT.replace("\n", line_end).encode(encoding)
    assert read_document("case.txt", content).text == TEXT


def test_colour_codes_from_a_terminal_are_dropped():
    content = (TEXT * 5 + "\x1b[1;32m412.00\x1b[0m").encode()
    assert read_document("a.txt", content).text == TEXT * 5 + "412.00"


def test_a_lone_pound_sign_at_the_end_of_a_long_file_is_read():
    text = "plain words " * 30_000 + "£5"
    assert read_document("terms.txt", text.encode("cp1252")).text == text


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("case.PDF", make_pdf(TEXT)),
        ("case.docx", make_docx(TEXT)),
        ("case.eml", make_eml(TEXT)),
        ("case.msg", make_msg(TEXT)),
        ("case.html", TEXT.replace("\n", "<br>").encode("cp1252")),
        ("no extension", make_pdf(TEXT)),
        ("mail.txt", make_eml(TEXT)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_format_gives_the_same_text(name, content):
    assert read_document(name, content).text.strip() == TEXT


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b" \r\n\t", "no text"),
        ("a.txt", bytes(range(256)) * 4, "binary"),
        ("a.txt", b"word " * limits.MAX_TEXT_CHARACTERS, "longer than 1,000,000 characters"),
        ("a.txt", make_pdf(TEXT), "looks like a PDF.*end in .pdf"),
        ("a.pdf", TEXT.encode(), "not a PDF: it looks like plain text"),
        ("a.pdf", b"<!DOCTYPE html><p>Please sign in</p>", "looks like a web page"),
        ("a.pdf", make_pdf(TEXT, password="secret"), "password"),
        ("a.pdf", make_pdf(SCANNED_PAGE), "apt install tesseract-ocr"),
        ("a.pdf", make_pdf(TEXT)[:400], "damaged"),
        ("a.pdf", make_pdf(*["page"] * (limits.MAX_PAGES + 1)), "more than 1,000 pages"),
        ("a.docx", make_docx(""), "no text"),
        ("a.docx", make_docx(TEXT)[:-60], "damaged"),
        ("a.docx", make_compound_file({"EncryptedPackage": b"x"}), "password"),
        ("a.docx", make_zip({"a.txt": TEXT}), "is a zip"),
        ("a.doc", make_compound_file({"WordDocument": b"x"}), "Save it as DOCX or PDF"),
        ("a.rtf", rb"{\rtf1 refund}", "Save it as DOCX or PDF"),
        ("a.xlsx", make_xlsx([["a"]]), "spreadsheet"),
        ("a.jpg", b"\xff\xd8\xff\xe0" + bytes(40), "damaged"),
        ("a.eml", b"Just a note.", "not a mail"),
        ("a.html", b"<html><script>run()</script></html>", "no text"),
        ("a.html", b"<p>start</p>" + b"<div>" * 5000 + b"end", "tangled"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(name, content, cause):
    with pytest.raises(Unreadable, match=cause):
        read_document(name, content)


def test_a_pdf_with_a_signature_appended_is_read():
    pdf = make_pdf(TEXT)
    previous = int(pdf.split(b"startxref")[-1].split()[0])
    root = pdf.split(b"/Root")[-1].split(b"R")[0]
    signature = (
        b"90 0 obj\n<</Type/Sig/Filter/Adobe.PPKLite/SubFilter/adbe.pkcs7.detached"
        b"/ByteRange[0 1 2 3]/Contents<%s>>>\nendobj\n" % (b"3082" * 2000)
    )
    update = b"xref\n90 1\n%010d 00000 n \ntrailer\n<</Size 91/Root%sR/Prev %d>>\n" % (
        len(pdf),
        root,
        previous,
    )
    signed = pdf + signature + update + b"startxref\n%d\n%%%%EOF\n" % len(pdf + signature)
    assert read_document("signed.pdf", signed).text == TEXT


def test_a_pdf_that_only_restricts_editing_is_read():
    restricted = StandardEncryption("", ownerPassword="owner", canModify=0)
    assert read_document("a.pdf", make_pdf(TEXT, password=restricted)).text == TEXT


def test_scanned_pages_among_readable_ones_are_named():
    document = read_document("a.pdf", make_pdf(TEXT, SCANNED_PAGE, "The end."))
    assert document.text.endswith("The end.")
    assert "were not read: 2." in document.warnings[0]


def test_what_was_typed_into_a_pdf_form_is_read():
    buffer = io.BytesIO()
    canvas = Canvas(buffer)
    canvas.drawString(40, 700, "Amount credited:")
    canvas.acroForm.textfield(name="amount", value="383.16 USD", x=150, y=690)
    canvas.save()
    assert "383.16 USD" in read_document("form.pdf", buffer.getvalue()).text


def test_a_word_broken_at_a_line_end_is_mended_and_a_compound_keeps_its_hyphen():
    pdf = make_pdf("No commission is due. The com-\nmission on a property-\ncollect booking.")
    assert "The commission on a property-collect" in read_document("a.pdf", pdf).text


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_a_word_table_row_stays_on_one_line():
    cells = "".join(f"<w:tc><w:p>{run(text)}</w:p></w:tc>" for text in ("Remitted", "412.00 USD"))
    docx = make_docx("Summary", body_xml=f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>")
    assert read_document("a.docx", docx).text == "Summary\nRemitted\t412.00 USD"


def test_tracked_changes_in_word_are_read_as_accepted():
    deleted = "<w:del><w:r><w:delText>30</w:delText></w:r></w:del>"
    moved = f"<w:moveFrom>{run(' working')}</w:moveFrom>"
    body = f"<w:p>{run('within ')}{deleted}<w:ins>{run('45')}</w:ins>{moved}{run(' days')}</w:p>"
    assert read_document("a.docx", make_docx(body_xml=body)).text == "within 45 days"


def test_a_non_breaking_hyphen_in_word_is_kept():
    hyphen = "<w:noBreakHyphen/>"
    body = f"<w:p><w:r><w:t>RA</w:t>{hyphen}<w:t>26</w:t></w:r><w:r>{hyphen}</w:r>{run('7')}</w:p>"
    assert read_document("a.docx", make_docx(body_xml=body)).text == "RA-26-7"


def test_a_web_page_gives_only_what_a_browser_shows():
    page = b"""<html><head><style>p {}</style></head><body><script>run()</script>
        <p>Within <b>4</b><span>5</span> days &amp; in full.</p>
        <p style="display:none">Hidden</p>"""
    assert read_document("a.htm", page).text.strip() == "Within 45 days & in full."


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.txt", lambda: b"\0" * 4_000_004, "longer than 1,000,000 characters"),
        ("a.html", lambda: b"<p>" * 200_001, "more than 200,000 HTML tags"),
        ("a.eml", lambda: make_eml(html="<p>\n" * 200_001), "more than 200,000 HTML tags"),
        ("a.eml", lambda: b"Subject: A\n\n" + b"." * 36 * 2**20, "mail is larger than 36 MB"),
        ("a.eml", lambda: b"Subject: A\n" + b"\n" * 1_000_000, "more than 1,000,000 lines"),
        ("a.docx", lambda: make_docx("word " * 200_001), "longer than 1,000,000 characters"),
        ("a.docx", lambda: make_docx(body_xml="<w:p/>" * 3_500_000), "more than 20 MB"),
    ],
)
def test_an_oversize_document_is_refused_by_its_limit(name, make, cause):
    with pytest.raises(Unreadable, match=cause):
        read_document(name, make())


def test_a_page_is_read_in_the_charset_that_it_declares():
    page = '<html><meta charset="windows-1253"><p>Refund for Νίκος</p>'.encode("cp1253")
    assert read_document("case.html", page).text.strip() == "Refund for Νίκος"


@pytest.mark.parametrize("opening", ["RIFF Travel", "P4", "I I Ltd"])
def test_a_first_word_that_is_also_a_pictures_signature_is_text(opening):
    assert read_document("case.txt", f"{opening}\nWe paid.".encode()).text.startswith(opening)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("title", ["OTTO Reisen", "BMW Travel", "MZ-1001", "ID3"])
def test_a_text_may_begin_like_a_binary_file(title, encoding):
    text = f"{title}: Erstattung für Jürgen Müller, 500,00 €\n"
    assert decode(text.encode(encoding)) == text
