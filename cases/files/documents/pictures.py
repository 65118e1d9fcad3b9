"""The pages of a picture file."""

from io import BytesIO
from math import isqrt, sqrt

from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from cases.files import limits
from cases.files.documents.content import Page
from cases.files.errors import Unreadable

# Pillow knows many more, and hands some of them to other programs.
_FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "HEIF", "AVIF", "GIF")
_MOST_ENLARGED = 2
_TOO_LARGE = (
    f"The picture has more than {limits.MAX_PICTURE_PIXELS // 1_000_000} megapixels. "
    "Scan it at 300 dpi, or save a smaller copy, and upload that."
)

register_heif_opener(decode_threads=1, thumbnails=False)


def read(content: bytes) -> list[Page]:
    """Only a TIFF has pages. The further frames of other formats are previews or animation."""
    picture = _open(content)
    pages = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
    _check_size(picture)
    return [Page(is_scan=True)] * pages


def draw(content: bytes, number: int, pixels: int) -> Image.Image:
    """A page as a viewer shows it: turned as the camera says, on white, in up to `pixels`."""
    opened = _open(content)
    if number > 1:
        opened.seek(number - 1)
    _check_size(opened)
    opened.draft(None, (isqrt(pixels), isqrt(pixels)))
    across, down = opened.info.get("dpi", (1, 1))
    # A fax has half as many dots down the page as across it.
    stretch = float(across) / float(down) if across > 0 and down > 0 else 1.0
    picture = _on_white(ImageOps.exif_transpose(opened))
    width, height = picture.width, picture.height * stretch
    scale = min(sqrt(pixels / (width * height)), _MOST_ENLARGED)
    return picture.resize((max(1, round(width * scale)), max(1, round(height * scale))))


def size_of(content: bytes) -> tuple[int, int] | None:
    """None where the file does not say."""
    try:
        return _open(content).size
    except Unreadable:
        return (isqrt(limits.MAX_PICTURE_PIXELS),) * 2
    except (OSError, ValueError):
        return None


def _open(content: bytes) -> Image.Image:
    try:
        return Image.open(BytesIO(content), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise Unreadable(_TOO_LARGE) from None


def _check_size(picture: Image.Image) -> None:
    if picture.width * picture.height > limits.MAX_PICTURE_PIXELS:
        raise Unreadable(_TOO_LARGE)


def _on_white(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip to white
        return picture.convert("I").point(lambda level: level / 256).convert("L")
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    paper, picture = Image.new("RGB", picture.size, "white"), picture.convert("RGBA")
    paper.paste(picture, mask=picture)
    return paper
