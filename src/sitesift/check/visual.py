"""Compare a check's screenshot with that of the last alert, for a watch with `--visual`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sitesift.check.inputs import CheckInput, Detection
from sitesift.check.reader import PageReader
from sitesift.diffing.visual import (
    UnreadableScreenshotError,
    compare_screenshots,
    require_pillow,
    scoped_screenshots,
)
from sitesift.model.element_boxes import boxes_in
from sitesift.model.pages import FetchResult
from sitesift.model.visual import NO_SCREENSHOT, Rect, VisualChange, VisualDiff, parse_share
from sitesift.noise.filtering import FETCHES_TO_CONFIRM, MAX_FETCHES

_NOTHING_SELECTED = "what the watch selects is not in the screenshot"


@dataclass(frozen=True, slots=True, kw_only=True)
class VisualDetection:
    """What a check's screenshots show, to be added to the `Detection` of its markup."""

    change: VisualChange | None = None
    starts_anew: bool = False  # There is nothing to compare with, so this screenshot must be stored.
    is_unsteady: bool = False  # The screenshots of this check differ from each other.
    fetches: int = 1  # How many must show the change.
    blind_spot: str = ""

    @property
    def must_store(self) -> bool:
        return bool(self.change or self.starts_anew)

    def applied_to(self, check: CheckInput, detection: Detection, fetches_made: int) -> Detection:
        page = detection.page
        if self.must_store:
            page = replace(page, visual_version_id=None, visual_source=check.visual_source)
        elif detection.hashes and page.visual_source:  # Small steps add up, whatever is stored between them.
            page = replace(page, visual_version_id=page.visual_version_id or page.version_id)
        # After an edit, the part that was unsteady may be ignored.
        is_unsteady = self.is_unsteady or (page.is_unsteady and not self.starts_anew)
        return replace(
            detection,
            page=replace(page, is_unsteady=is_unsteady, blind_spot=page.blind_spot or self.blind_spot),
            visual=self.change,
            refetches=max(detection.refetches, self.fetches - fetches_made),
        )


def detect_visual(check: CheckInput, pages: PageReader, fetches: Sequence[FetchResult]) -> VisualDetection:
    """What differs between the check's own fetches is a carousel or an animation, and does not count."""
    if not check.options.visual:
        return VisualDetection()
    require_pillow()
    latest = fetches[-1]
    if not latest.screenshot or (check.options.names_parts and not boxes_in(latest.screenshot)):
        return VisualDetection(blind_spot=NO_SCREENSHOT)
    if not check.visual_baseline or check.visual_source != check.page.visual_source:  # An edit never alerts.
        return VisualDetection(starts_anew=True)

    def compared(old: FetchResult, unsteady: Sequence[Rect] = ()) -> VisualDiff:
        sides = [(pages.parse(each.page), each.screenshot or b"") for each in (old, latest)]
        return compare_screenshots(*scoped_screenshots(sides, check.options), unsteady=unsteady)

    others = {each.screenshot: each for each in fetches if each.screenshot not in (None, latest.screenshot)}
    unsteady = [area for other in others.values() for area in compared(other).areas_in("new")]
    try:
        diff = compared(check.visual_baseline.fetched(), unsteady)
    except UnreadableScreenshotError:
        return VisualDetection(starts_anew=True)

    blind_spot = _NOTHING_SELECTED if diff.is_blank("new") else ""
    found = VisualDetection(is_unsteady=bool(unsteady), blind_spot=blind_spot)
    if not diff or diff.share < parse_share(check.options.visual):
        return found
    # Two fetches may well show the same one of a carousel's few slides.
    needed = MAX_FETCHES if unsteady or check.page.is_unsteady else FETCHES_TO_CONFIRM
    return replace(found, change=VisualChange(diff.share, check.visual_baseline.id), fetches=needed)
