"""Builders of scans and photos."""

import io
import random
import textwrap

import pypdfium2 as pdfium
from font_roboto import Roboto
from PIL import Image, ImageChops, ImageFilter
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

DPI = 200
LINES_ON_A_PAGE = 50

registerFont(TTFont("Scanned", Roboto))


def printed(text, font="Scanned", size=(595, 842)):
    """A clean picture of each page."""
    canvas = Canvas(buffer := io.BytesIO(), size)
    lines = [part for line in text.split("\n") for part in textwrap.wrap(line, 90) or [""]]
    for start in range(0, len(lines), LINES_ON_A_PAGE):
        page = canvas.beginText(50, size[1] - 60)
        page.setFont(font, 10.5, leading=14)
        page.textLines(lines[start : start + LINES_ON_A_PAGE], trim=0)
        canvas.drawText(page)
        canvas.showPage()
    canvas.save()
    return pictures_of(buffer.getvalue())


def pictures_of(pdf):
    return [page.render(DPI / 72).to_pil().convert("L") for page in pdfium.PdfDocument(pdf)]


def scanned(page, seed=0, skew=None):
    """As an office scanner leaves it: askew by up to 2°, soft, grey, grainy and specked."""
    chance = random.Random(seed)
    skew = chance.uniform(-2, 2) if skew is None else skew
    page = page.rotate(skew, Image.Resampling.BICUBIC, fillcolor=255)
    page = page.filter(ImageFilter.GaussianBlur(0.6)).point(lambda level: 30 + level * 0.82)
    for _ in range(page.width * page.height // 10_000):
        page.putpixel((chance.randrange(page.width), chance.randrange(page.height)), 40)
    grain = Image.frombytes("L", page.size, chance.randbytes(page.width * page.height))
    return ImageChops.add(page, grain.point(lambda level: level // 6), offset=-21)


def saved(pages, format, **options):
    first, *others = pages
    more = {"save_all": True, "append_images": others} if others else {}
    first.save(buffer := io.BytesIO(), format, **more, **options)
    return buffer.getvalue()


def make_scan(text, seed=0, font="Scanned"):
    """A PDF with nothing in it but pictures."""
    pages = [scanned(page, f"{seed} {at}") for at, page in enumerate(printed(text, font))]
    return saved(pages, "PDF", resolution=DPI)


def make_searchable_scan(*texts):
    """Each page has its scanner's reading, unseen, over a picture. Reading it takes no engine."""
    canvas = Canvas(buffer := io.BytesIO(), invariant=True)
    for text in texts:
        canvas.drawImage(ImageReader(Image.new("L", (8, 8), 230)), 0, 0, 595, 842)
        layer = canvas.beginText(40, 800)
        layer.setFont("Scanned", 7)
        layer.setTextRenderMode(3)
        layer.textLines(text, trim=0)
        canvas.drawText(layer)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()
