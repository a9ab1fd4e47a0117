"""Compare two screenshots: narrow them to the scope, align their rows, and find the cells that differ."""

from collections.abc import Sequence
from importlib.util import find_spec

from sitesift.diffing.visual.screenshots import Screenshot, UnreadableScreenshotError, scoped_screenshots
from sitesift.errors import SitesiftError, missing_extra
from sitesift.model.visual import Rect, VisualDiff

__all__ = [
    "Screenshot",
    "UnreadableScreenshotError",
    "compare_screenshots",
    "require_pillow",
    "scoped_screenshots",
]


def require_pillow() -> None:
    if not find_spec("PIL"):
        raise SitesiftError(missing_extra("comparing screenshots", "browser"))


def compare_screenshots(old: Screenshot, new: Screenshot, *, unsteady: Sequence[Rect] = ()) -> VisualDiff:
    """`unsteady` are areas of the new one that do not count, though they are part of the whole."""
    require_pillow()
    from sitesift.diffing.visual.comparison import compare_pictures
    from sitesift.diffing.visual.pictures import Picture

    after = Picture(new, unsteady)
    return compare_pictures(after if old == new else Picture(old), after)
