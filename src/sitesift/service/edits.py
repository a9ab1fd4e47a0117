"""What an edit does to a watch and to what it remembers. No I/O."""

from dataclasses import dataclass, replace
from datetime import datetime

from sitesift.check.fields import still_followed
from sitesift.model.items import ListState
from sitesift.model.options import FetchOptions, WatchOptions
from sitesift.model.watches import PageState, Watch, WatchState
from sitesift.rules.schedule import first_check

_FIELD_OPTIONS = ("fields", "wrapper", "price")


@dataclass(frozen=True, slots=True, kw_only=True)
class BulkEdit:
    """What can be changed with no look at a watch's page, and no rule of trust."""

    paused: bool | None = None
    muted: bool | None = None
    add_tags: tuple[str, ...] = ()
    remove_tags: tuple[str, ...] = ()

    def applied_to(self, watch: Watch) -> Watch:
        tags = dict.fromkeys(watch.options.tags + self.add_tags)
        options = replace(
            watch.options,
            tags=tuple(tag for tag in tags if tag not in self.remove_tags),
            muted=watch.options.muted if self.muted is None else self.muted,
        )
        return replace(watch, options=options, paused=watch.paused if self.paused is None else self.paused)


def edited_watch(watch: Watch, url: str, options: WatchOptions, now: datetime) -> Watch:
    """The watch with its new URL and options, less any state that would make the edit look like a change."""
    old = watch.options
    changed = {name for name, value in vars(options).items() if value != getattr(old, name)}
    fetch_changed = FetchOptions.part_of(old) != FetchOptions.part_of(options)
    page, state = watch.page, watch.state

    # An edit that repairs a failing watch keeps its baseline, so changes meanwhile are still reported.
    is_another = url != watch.url or not changed.isdisjoint(("site", "gather"))
    if is_another or (fetch_changed and not state.failures):
        page, listing = PageState(), state.listing and ListState()
        state = WatchState(failures=state.failures, cookies=state.cookies, rate=state.rate, listing=listing)
        state = state if is_another else replace(state, catalogue=watch.state.catalogue)
    elif not changed.isdisjoint(_FIELD_OPTIONS):
        page = replace(page.with_validators(None), hashes={})
        state = still_followed(state, options)
    # The jar wins over the header, so it must not outlive an edit of that.
    has_new_cookie = any(
        name.lower() == "cookie" for name, _ in old.headers.items() ^ options.headers.items()
    )
    if url != watch.url or "cookies" in changed or has_new_cookie:
        state = replace(state, cookies=None)
    if "visual" in changed:  # The look may have changed while nothing compared it, or by too little to alert.
        page = replace(page, visual_source="", visual_version_id=None)
    if "when" in changed:
        state = replace(
            state, alerted_version_id=None, listing=state.listing and replace(state.listing, alerted={})
        )

    due_now = (
        (page, state) != (watch.page, watch.state)
        or fetch_changed
        or changed & {"every", "timezone", "visual"}
    )
    next_check_at = first_check(options, now) if due_now else watch.next_check_at
    return replace(watch, url=url, options=options, page=page, state=state, next_check_at=next_check_at)


def with_mask_undone(page: PageState, mask_id: str, undone: bool) -> PageState:
    masks = tuple(replace(mask, disabled=undone) if mask.id == mask_id else mask for mask in page.masks)
    return replace(page, masks=masks)
