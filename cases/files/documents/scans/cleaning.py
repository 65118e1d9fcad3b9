"""Make a page's picture fit to be read: dark print on even white, in level lines."""

from itertools import pairwise

from PIL import Image, ImageChops, ImageFilter, ImageOps

_MOST_SKEW = 15  # degrees
_SKEW_STEPS = (1.0, 0.2)
_SKEW_SIDE = 900
# The paper's shade is the median of this many patches each way, which span several letters.
_PATCHES = 11
_PATCH_PIXELS = 16
# Faint print is darkened, but the paper's grain must not come to look like print.
_GRAIN = 14
_MOST_GAIN = 2.5


def on_even_white(picture: Image.Image) -> Image.Image:
    """Takes out a photo's shadows, and turns a dark screen's light print dark."""
    grey = picture.convert("L")
    blurred = grey.filter(ImageFilter.BoxBlur(1))
    paper = blurred.reduce(_PATCH_PIXELS).filter(ImageFilter.MedianFilter(_PATCHES))
    paper = paper.resize(grey.size, Image.Resampling.BILINEAR)
    ink = ImageChops.difference(paper, blurred)
    darkest = max(level for level, count in enumerate(ink.histogram()) if count)
    gain = min(255 / max(darkest, 1), _MOST_GAIN)
    return ink.point(lambda level: max(255 - level * gain, 0) if level > _GRAIN else 255)


def skew_of(grey: Image.Image) -> float:
    """The turn, anticlockwise, at which lines of print stand out most, across or down."""
    ink = ImageOps.invert(ImageOps.contain(grey, (_SKEW_SIDE, _SKEW_SIDE))).convert("F")
    best, reach = 0.0, float(_MOST_SKEW)
    for step in _SKEW_STEPS:
        count = round(reach / step)
        turns = (best + step * each for each in sorted(range(-count, count + 1), key=abs))
        best, reach = max(turns, key=lambda turn: _sharpness(ink.rotate(turn))), step
    return best


def turned(picture: Image.Image, degrees: float) -> Image.Image:
    """Anticlockwise, with no corner lost."""
    return picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def _sharpness(ink: Image.Image) -> float:
    profiles = (
        memoryview(ink.resize(size, Image.Resampling.BOX).tobytes()).cast("f")
        for size in ((1, ink.height), (ink.width, 1))
    )
    return max(sum((this - last) ** 2 for last, this in pairwise(each)) for each in profiles)
