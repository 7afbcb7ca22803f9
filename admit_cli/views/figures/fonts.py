"""Names in scripts that Matplotlib's own font lacks."""

from contextlib import suppress

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text


def use_installed_fonts(figure: Figure) -> str:
    """Returns the letters that no font has."""
    texts = figure.findobj(Text)
    letters = {letter for text in texts for letter in text.get_text() if not letter.isspace()}
    families, own = ["DejaVu Sans"], font_manager.findfont("DejaVu Sans")
    lacking = _lacking(letters, own)
    # Not Matplotlib's cached list, which misses any font installed since it was made.
    for path in sorted(font_manager.findSystemFonts() if lacking else (), key=_plainest):
        with suppress(RuntimeError, OSError, NotImplementedError):
            if (rest := _lacking(lacking, path)) != lacking:
                font_manager.fontManager.addfont(path)
                families, lacking = [*families, font_manager.get_font(path).family_name], rest
    for text in texts if families[1:] else ():
        text.set_fontfamily(families)
    return "".join(sorted(lacking))


def _lacking(letters: set[str], path: str) -> set[str]:
    return {one for one in letters if not font_manager.get_font(path).get_char_index(ord(one))}


def _plainest(path: str) -> tuple[bool, bool, str]:
    return "Sans" not in path, "Regular" not in path, path
