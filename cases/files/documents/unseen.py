"""Pictures among typed text, and text that cannot be seen. Each format judges them alike."""

from collections.abc import Sequence

PICTURE_NOT_READ = (
    "It has a picture or a chart among its text, which was not read. "
    "If that is evidence, save it as a picture file and add it."
)
WHITE_TEXT_NOT_READ = "It has white text on a white background, which was left out."

PIXELS_IN_A_POINT = 4 / 3
# In a screen's pixels, 96 to the inch.
_THINNEST_LINE_OF_TEXT = 14
_WIDEST_LOGO = 300
_LARGEST_LOGO = 40_000
_DARKEST_WHITE = 245


def is_ornament(width: float, height: float) -> bool:
    """A logo, a signature or a rule, by the size at which it is shown."""
    return min(width, height) < _THINNEST_LINE_OF_TEXT or (
        width <= _WIDEST_LOGO and width * height <= _LARGEST_LOGO
    )


def is_white(red_green_blue: Sequence[float]) -> bool:
    return min(red_green_blue) >= _DARKEST_WHITE
