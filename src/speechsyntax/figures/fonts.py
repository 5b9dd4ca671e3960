"""Users' names in any script. Matplotlib's own font would draw most of the world's as boxes."""

import logging
from contextlib import suppress
from functools import cache

from anyascii import anyascii
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text
from noto_cjk_sans_otc import FONT_PATH as CJK_FONT

log = logging.getLogger(__name__)
DEFAULT_FONT = "DejaVu Sans"


def give_every_letter_a_font(figure: Figure) -> None:
    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):  # a tick's text is set again at every drawing
            labels = [label.get_text() for label in axis.get_ticklabels()]
            if (drawable := list(map(_drawable, labels))) != labels:
                axis.set_ticklabels(drawable)
    for text in figure.findobj(Text):
        text.set_text(_drawable(text.get_text()))
        families = {_family_with(letter) for letter in _beyond_ascii(text.get_text())}
        text.set_fontfamily([*text.get_fontfamily(), *sorted(families)])


def uses_other_fonts(figure: Figure) -> bool:
    families = {family for text in figure.findobj(Text) for family in text.get_fontfamily()}
    return bool(families - {"sans-serif", DEFAULT_FONT})


@cache
def _drawable(text: str) -> str:
    if all(map(_family_with, _beyond_ascii(text))):
        return text
    log.warning("No font here has %r, so it is shown in Latin letters. Install Noto Sans.", text)
    return "".join(c if c.isascii() or _family_with(c) else anyascii(c) for c in text)


def _beyond_ascii(text: str) -> set[str]:
    return {letter for letter in text if not letter.isascii()}


@cache
def _family_with(letter: str) -> str:
    """The name of a font that has it, or nothing."""
    for path in _candidates():
        with suppress(RuntimeError, OSError, NotImplementedError):  # bitmap or damaged fonts
            font = FT2Font(path)
            if (
                font.get_char_index(ord(letter))
                and font.scalable
                and "Last" not in font.family_name
            ):
                font_manager.fontManager.addfont(path)
                return font.family_name
    return ""


@cache
def _candidates() -> list[str]:
    """The fonts to try, in order. Matplotlib's list misses those installed since it was made."""
    installed = sorted(font_manager.findSystemFonts(), key=lambda p: ("Sans" not in p, len(p), p))
    return [str(font_manager.findfont(DEFAULT_FONT)), str(CJK_FONT), *installed]
