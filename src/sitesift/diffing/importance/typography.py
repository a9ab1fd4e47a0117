"""Tell whether two texts differ only in letter case, spaces and punctuation."""

import re
import unicodedata

from sitesift.lexicon.folding import fold
from sitesift.lexicon.values import CURRENCY_SIGN, FIGURE

# Marks that say nothing. One between digits, or before one as its sign or decimal point, does.
_PUNCTUATION = re.compile(
    r"""["'`´‘’‚“”„«»‹›「」『』()\[\]!?¡¿;…·、。_]|^•"""
    r"|(?<!\d)[\s,:]|[\s,:](?!\d)"
    r"|[.\-‐–—](?!\d)|(?<=[^\W\d])[.\-‐–—]"
)
_DASHES = str.maketrans("‐–—−", "----")
# The parts of a text in which a mark or a letter's case has a meaning.
_EXACT = re.compile(
    rf"\({FIGURE}\)"  # A loss, in accounts.
    rf"|(?:(?<![^\W\d])- ?{CURRENCY_SIGN}? ?)?{FIGURE}(?: ?(?:[MGT][bB]|[mM]W))?"  # Mb is not MB.
    r"|(?<=[A-Z])-(?!\w)"  # A grade.
    r"|(?<![\w.@-])[a-z\d_@-]++(?:\.[a-z][a-z\d_@-]++)+"  # An address.
)


def differ_in_typography(old: str, new: str) -> bool:
    """Whether they differ in no more than that."""
    return _plain(old) == _plain(new) and _exact_parts(old) == _exact_parts(new)


def _plain(text: str) -> str:
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", text).casefold()).translate(_DASHES)


def _exact_parts(text: str) -> list[str]:
    parts = _EXACT.findall(text.translate(_DASHES).replace("（", "(").replace("）", ")"))
    return [(part if part.isascii() else fold(part)).replace(" ", "") for part in parts]
