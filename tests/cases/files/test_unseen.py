"""What a document shows and its text lacks, and what its text has and it does not show."""

import io
from base64 import b64encode
from email.message import EmailMessage

import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from cases.files.documents import eml, outlook, pdf, rtf, webpage, word
from cases.files.documents.pages import join_pages
from cases.files.documents.scans.ocr import Ocr
from cases.files.documents.unseen import PICTURE_NOT_READ, WHITE_TEXT_NOT_READ
from cases.files.errors import Unreadable
from tests.support.documents import (
    make_compound_file,
    make_docx,
    make_eml,
    make_msg,
    outlook_properties,
)
from tests.support.scans import saved

DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
WHITE = '<w:color w:val="FFFFFF"/>'
NAVY = '<w:shd w:val="clear" w:fill="000080"/>'


def png(*size):
    return saved([Image.new("L", size)], "PNG")


def run(text, form=""):
    return f"<w:r><w:rPr>{form}</w:rPr><w:t>{text}</w:t></w:r>"


def drawing(width, height):
    return (
        f'<w:p><w:r><w:drawing><inline xmlns="{DRAWING}/wordprocessingDrawing">'
        f'<extent cx="{width * 9525}" cy="{height * 9525}"/><blip xmlns="{DRAWING}/main"/>'
        "</inline></w:drawing></w:r></w:p>"
    )


def in_word(body, **parts):
    return word.read(make_docx("Paid.", body_xml=body, **parts))


def in_old_word(width, height):
    return in_word(
        '<w:p><w:r><w:pict><shape xmlns="urn:schemas-microsoft-com:vml" '
        f'style="width:{width * 0.75}pt;height:{height * 0.75}pt"><imagedata/></shape>'
        "</w:pict></w:r></w:p>"
    )


def on_a_page(markup):
    return webpage.read(f"<p>Paid.</p>{markup}".encode())


def in_a_pdf(draw):
    canvas = Canvas(buffer := io.BytesIO())
    canvas.drawString(72, 500, "Paid.")
    draw(canvas)
    canvas.save()
    return join_pages(b"", pdf.read(buffer.getvalue()), Ocr())


def pasted_in_a_pdf(width, height, top=400):
    picture, width, height = ImageReader(Image.new("L", (8, 8))), width * 0.75, height * 0.75
    return in_a_pdf(lambda page: page.drawImage(picture, 72, top - height, width, height))


def linked(width, height):
    return f'<img src="advice.png" width={width} height={height}>'


WITH_A_PICTURE = {
    "word": lambda *size: in_word(drawing(*size)),
    "old word": in_old_word,
    "link": lambda *size: on_a_page(linked(*size)),
    "styled": lambda w, h: on_a_page(f'<img width=1 style="width: {w}px; height: {h}px">'),
    "embedded": lambda *size: on_a_page(
        f'<img src="data:image/png;base64,{b64encode(png(*size)).decode()}">'
    ),
    "eml": lambda *size: eml.read(make_eml("Paid.", html=f"Paid.{linked(*size)}")),
    "msg": lambda *size: outlook.read(make_msg("Paid.", html=f"Paid.{linked(*size)}")),
    "rtf": lambda w, h: webpage.shown(
        rtf.as_html(rb"{\rtf1 Paid.{\pict\picwgoal%d\pichgoal%d 00}}" % (w * 15, h * 15))
    ),
    "pdf": pasted_in_a_pdf,
    "top of a pdf": lambda *size: pasted_in_a_pdf(*size, top=770),
}


@pytest.mark.parametrize("read", WITH_A_PICTURE.values(), ids=WITH_A_PICTURE)
def test_a_screenshot_is_named_and_a_logo_or_a_rule_is_not(read):
    (warning,) = read(600, 40).warnings
    assert warning.startswith(PICTURE_NOT_READ)
    assert read(220, 80).warnings == read(600, 3).warnings == ()


def test_letter_paper_and_hidden_pictures_are_not_named():
    assert in_word("", header=drawing(700, 120)).warnings == ()
    assert pasted_in_a_pdf(600, 100, top=825).warnings == ()
    assert on_a_page(f"<div hidden>{linked(600, 400)}</div>").warnings == ()


def test_a_picture_of_unknown_size_or_a_frame_is_named_unless_it_is_called_a_logo():
    assert on_a_page("<img src=a.png>").warnings == (PICTURE_NOT_READ,)
    assert on_a_page("<iframe src=a.html></iframe>").warnings == (PICTURE_NOT_READ,)
    assert on_a_page("<img src=a.png alt='Our logo'>").warnings == ()


def test_a_file_with_only_a_picture_says_what_to_do():
    with pytest.raises(Unreadable, match="save it as a picture file"):
        word.read(make_docx(body_xml=drawing(600, 400)))


def test_a_picture_in_a_mail_is_a_logo_only_if_it_is_shown_as_one():
    sizes = {"icon": (32, 32), "sharp": (500, 200), "row": (640, 60), "thumbnail": (900, 600)}
    markup = "See.<img src=cid:row><img src=cid:sharp width=250><img src=cid:thumbnail width=90>"
    mail = EmailMessage()
    mail.set_content(markup, subtype="html")
    saved_mail = outlook_properties({0x1013: markup.encode()}, 32)
    for number, (name, size) in enumerate(sizes.items()):
        mail.add_related(png(*size), "image", "png", cid=f"<{name}>", filename=f"{name}.png")
        fields = {0x3701: png(*size), 0x3707: f"{name}.png", 0x370E: "image/png", 0x3712: name}
        saved_mail[f"__attach_version1.0_#{number:08X}"] = outlook_properties(fields, 8)
    for document in (eml.read(mail.as_bytes()), outlook.read(make_compound_file(saved_mail))):
        assert [each.name for each in document.attachments] == ["row.png", "thumbnail.png"]
        assert document.warnings == ()


def test_what_a_mail_attached_in_outlook_leaves_unread_is_named():
    inner = outlook_properties({0x1013: f"Paid.{linked(600, 400)}".encode()}, 24)
    item = outlook_properties({0x3001: "Advice"}, 8) | {"__substg1.0_3701000D": inner}
    root = outlook_properties({0x1000: "See."}, 32) | {"__attach_version1.0_#00000000": item}
    assert outlook.read(make_compound_file(root)).warnings == (f"Advice: {PICTURE_NOT_READ}",)


@pytest.mark.parametrize(
    "read",
    [
        lambda: in_word(f"<w:p>{run('412', WHITE)}</w:p>"),
        lambda: on_a_page("<style>.a {color: #FEFEFE}</style><p class=a><b>412</b>"),
        lambda: on_a_page("<div style='background: navy'><p bgcolor=#fff><font color=white>412"),
        lambda: eml.read(make_eml("Paid. 412", html="Paid. <i style='color: white'>412</i>")),
    ],
    ids=["word", "sheet", "attributes", "mail"],
)
def test_white_on_white_is_left_out_and_named(read):
    document = read()
    assert (document.text.split(), document.warnings) == (["Paid."], (WHITE_TEXT_NOT_READ,))


def table(settings="", cell=""):
    row = f"<w:tr><w:tc><w:tcPr>{cell}</w:tcPr><w:p>{run('412', WHITE)}</w:p></w:tc></w:tr>"
    return f"<w:tbl><w:tblPr>{settings}</w:tblPr>{row * 2}</w:tbl>"


@pytest.mark.parametrize(
    "read",
    [
        lambda: in_word(table(cell=NAVY)),
        lambda: in_word(
            table('<w:tblStyle w:val="Dark"/>'),
            styles=f'<w:style w:styleId="Dark"><w:tcPr>{NAVY}</w:tcPr></w:style>',
        ),
        lambda: on_a_page("<style>td {background: url(a.png)}</style><td style='color:#fff'>412"),
        lambda: on_a_page("<table bgcolor=000080><td><font color=white>412"),
    ],
    ids=["cell", "table style", "picture", "attributes"],
)
def test_white_on_a_colour_is_read(read):
    document = read()
    assert (document.text.split()[-1], document.warnings) == ("412", ())


def test_a_pdfs_white_words_are_read_only_where_they_show():
    def draw(page):
        page.rect(60, 290, 200, 30, fill=1)
        page.setFillColor("white")
        page.drawString(72, 400, "Unseen 999")
        page.drawString(72, 300, "Total - 412")

    assert in_a_pdf(draw).text.split() == ["Paid.", "Total", "-", "412"]


def footnoted(page):
    text = page.beginText(72, 400)
    text.textOut("412")
    text.setFont("Helvetica", 8)
    text.setRise(3)
    text.textOut("10")
    page.drawText(text)


@pytest.mark.parametrize(
    "read",
    [
        lambda: on_a_page("412<sup><a href=#n>10</a></sup>"),
        *(
            lambda form=form: in_word(f"<w:p>{run('412')}{run('10', form)}</w:p>")
            for form in ('<w:vertAlign w:val="superscript"/>', '<w:position w:val="8"/>')
        ),
        lambda: webpage.shown(rtf.as_html(rb"{\rtf1 Paid. 4{\up0 12}{\super 10}}")),
        lambda: in_a_pdf(footnoted),
    ],
    ids=["html", "word", "libreoffice", "rtf", "pdf"],
)
def test_a_footnotes_number_does_not_join_a_figure(read):
    assert read().text.split() == ["Paid.", "412", "^10"]


def test_other_superscripts_stay_with_their_figures():
    assert on_a_page("14<sup>th</sup> 412.<sup>50</sup>").text.split()[1:] == ["14th", "412.50"]


def test_a_form_is_read_as_it_is_filled_in():
    form = (
        "<select><option>Sent<option selected>Failed</select><input value=412.00>"
        "<input type=hidden value=9><input type=checkbox>Refunded"
    )
    assert on_a_page(form).text.split() == ["Paid.", "Failed", "412.00", "☐", "Refunded"]
