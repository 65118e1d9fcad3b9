import io

import pytest
from PIL import ExifTags, Image, ImageChops, ImageOps
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from cases.files import limits
from cases.files.documents import pictures, read_document
from cases.files.errors import Unreadable
from cases.files.tables import read_tables
from cases.reading.envelope import read_whole
from tests.support.documents import SCANNED_PAGE, make_eml, make_msg, make_pdf
from tests.support.scans import make_searchable_scan, printed, saved, scanned

PROSE = "\n".join(["The agency has paid the guest, and says so in this letter to the hotel."] * 5)
BLANK = Image.new("L", (600, 400), "white")


def page_with(*steps):
    canvas = Canvas(buffer := io.BytesIO())
    for step in steps:
        step(canvas)
    canvas.save()
    return buffer.getvalue()


def picture(box=(0, 0, 595, 842), colour="white"):
    drawn = ImageReader(Image.new("RGBA", (8, 8), colour))
    return lambda canvas: canvas.drawImage(drawn, *box, mask="auto")


def words(text):
    def write(canvas):
        lines = canvas.beginText(40, 800)
        lines.textLines(text)
        canvas.drawText(lines)

    return write


def in_a_form(canvas):
    canvas.beginForm("scan")
    picture((0, 0, 1, 1))(canvas)
    canvas.endForm()
    canvas.scale(595, 842)
    canvas.doForm("scan")


def table(canvas):
    rows = [("Booking", "Date", "Amount")] + [(f"BK-70{n}", "2026-08-01", "50.00") for n in (1, 2)]
    for line, row in enumerate(rows):
        for at, cell in enumerate(row):
            canvas.drawString(40 + 150 * at, 700 - 16 * line, cell)


STAMP = words("Received by the accounts office on 3 August 2026 at 09:14, page 1 of 1, by fax")


@pytest.mark.parametrize(
    ("steps", "text", "is_scan"),
    [
        ((picture(), STAMP), "By OCR", True),
        ((STAMP, in_a_form), "Received by", True),
        ((words(PROSE), picture((40, 200, 400, 300))), "By OCR", True),
        ((words(PROSE), picture()), "The agency", True),
        ((picture(), words(PROSE)), "The agency", False),
        ((words(PROSE), picture(colour=(0, 0, 0, 30))), "The agency", False),
        ((picture((400, 20, 150, 60)), words("Page 3")), "Page 3", False),
        ((picture((0, 0, 595, 150)), words(PROSE)), "The agency", False),
    ],
    ids=["stamp", "form", "screenshot", "under it", "paper", "watermark", "logo", "banner"],
)
def test_which_pages_are_scans(install_engine, steps, text, is_scan):
    install_engine("By OCR")
    document = read_document("a.pdf", page_with(*steps))
    assert document.text.startswith(text)
    assert bool(document.scans) == is_scan


def test_with_no_engine_typed_text_is_read_and_a_stamp_is_not_enough():
    typed = read_document("a.pdf", page_with(words(PROSE), picture((40, 200, 400, 300))))
    assert typed.text.startswith("The agency")
    assert "were not read: 1. Scans and photos are read by the Tesseract" in typed.warnings[0]
    with pytest.raises(Unreadable, match="apt install tesseract-ocr"):
        read_document("a.pdf", page_with(picture(), STAMP))


def test_a_scanners_own_reading_needs_no_engine_and_is_still_a_scan():
    document = read_document("a.pdf", make_searchable_scan("We paid 41.00 EUR."))
    assert (document.text, len(document.scans)) == ("We paid 41.00 EUR.", 1)


def test_no_table_is_imported_from_a_scanners_reading():
    assert len(read_tables("a.pdf", page_with(picture(), table))[0].rows) == 2
    with pytest.raises(Unreadable, match="is a scan, whose figures"):
        read_tables("a.pdf", page_with(table, picture()))


def test_each_scan_points_at_its_own_text_within_a_mail(install_engine):
    install_engine("", "Second page", "", "")
    pdf = make_pdf("Typed", SCANNED_PAGE, "Typed too", SCANNED_PAGE)
    whole = read_whole("a.eml", make_eml("See the advice.", attachments={"advice.pdf": pdf}))
    assert [(scan.label, whole.text[scan.start : scan.end]) for scan in whole.scans] == [
        ("advice.pdf, page 2", "Second page"),
        ("advice.pdf, page 4", ""),
    ]
    assert "were not read: 4. No text could be made out" in whole.warnings[0]


def test_after_a_page_that_takes_too_long_the_rest_are_named_and_not_tried(install_engine):
    asked = install_engine("First", Unreadable("It took too long."), "Third")
    document = read_document("a.tif", saved([BLANK] * 3, "TIFF"))
    assert (document.text.strip(), asked) == ("First", [1, 2])
    assert "were not read: 2, 3. It took too long." in document.warnings[0]


@pytest.mark.parametrize(
    ("size", "pages", "cause"),
    [((8, 8), limits.MAX_SCANNED_PAGES + 1, "100 scanned pages"), ((8000, 7000), 1, "52 megapix")],
)
def test_a_scan_past_a_limit_is_refused_before_any_is_read(install_engine, size, pages, cause):
    asked = install_engine()
    with pytest.raises(Unreadable, match=cause):
        read_document("a.tif", saved([Image.new("1", size)] * pages, "TIFF", compression="group4"))
    assert asked == []


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
def test_a_picture_is_known_and_turned_as_its_camera_says(install_engine, format):
    upright = Image.new("RGB", (64, 128), "white")
    upright.paste("black", (0, 0, 64, 32))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    content = saved([upright.rotate(90, expand=True)], format, exif=exif.tobytes())
    drawn = pictures.draw(content, 1, 64 * 128).convert("L")
    assert (drawn.size, drawn.getpixel((32, 8)) < 30) == ((64, 128), True)
    install_engine("Read")
    assert read_document("photo", content).text == "Read"


@pytest.mark.parametrize(
    ("picture", "level"),
    [(Image.new("RGBA", (9, 9)), 255), (Image.new("I;16", (9, 9), 16384), 64)],
    ids=["transparent", "16 bits"],
)
def test_a_picture_keeps_its_shades(picture, level):
    assert pictures.draw(saved([picture], "PNG"), 1, 81).convert("L").getpixel((4, 4)) == level


def test_a_fax_is_drawn_in_the_papers_proportions():
    fax = saved([Image.new("1", (200, 100))], "TIFF", dpi=(200, 100))
    assert pictures.draw(fax, 1, 2500).size == (50, 50)


def test_a_photo_attached_to_an_outlook_mail_is_read(install_engine):
    install_engine("Paid 41.00 EUR")
    mail = make_msg("See the photo.", attachments={"photo.jpg": saved([BLANK], "JPEG")})
    assert read_whole("a.msg", mail).text.endswith("Paid 41.00 EUR")


def test_tesseract_reads_a_skewed_upside_down_page_and_a_sideways_one_in_shadow(real_engine):
    english = "The agency credited 1,284.50 EUR to the guest\nagainst booking BK-70413 on 2 August."
    foreign = "El reembolso de 412,00 € se abonará al huésped\nen un plazo de veintiún días."
    first, second = (printed(text, size=(300, 200))[0] for text in (english, foreign))
    shadow = ImageOps.invert(Image.linear_gradient("L").point(lambda level: level * 0.6))
    second = scanned(second, skew=1).rotate(90, expand=True)
    pages = [
        scanned(first, skew=4).rotate(180),
        ImageChops.multiply(second, shadow.resize(second.size)),
    ]
    assert read_document("a.tif", saved(pages, "TIFF")).text == f"{english}\n{foreign}"
