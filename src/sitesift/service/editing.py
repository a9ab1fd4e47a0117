"""What a watch must forget when it is edited, so that the edit itself never looks like a change."""

from dataclasses import replace
from datetime import datetime

from sitesift.model.options import FetchOptions, WatchOptions
from sitesift.model.watches import PageState, Watch, WatchState

_FIELD_OPTIONS = ("fields", "wrapper", "price")


def edited(watch: Watch, url: str, options: WatchOptions, now: datetime) -> Watch:
    old = watch.options
    changed = {name for name, value in vars(options).items() if value != getattr(old, name)}
    asked_otherwise = FetchOptions.part_of(old) != FetchOptions.part_of(options)
    page, state = watch.page, watch.state

    # A failing watch is being repaired, and what changed while it failed is still news.
    if url != watch.url or "site" in changed or (asked_otherwise and not state.failures):
        page, state = PageState(), WatchState(failures=state.failures, cookies=state.cookies, rate=state.rate)
    elif not changed.isdisjoint(_FIELD_OPTIONS):
        page = replace(page, hashes={}, etag=None, last_modified=None)
        state = replace(state, fields={}, missing=[], alerted_fields={})
    if url != watch.url or "cookies" in changed:
        state = replace(state, cookies=None)
    if "when" in changed:
        state = replace(state, alerted_version_id=None)

    due_now = (page, state) != (watch.page, watch.state) or asked_otherwise or changed & {"every", "timezone"}
    next_check_at = now if due_now else watch.next_check_at
    return replace(watch, url=url, options=options, page=page, state=state, next_check_at=next_check_at)


def with_mask_undone(page: PageState, mask_id: str, undone: bool) -> PageState:
    masks = tuple(replace(mask, disabled=undone) if mask.id == mask_id else mask for mask in page.masks)
    return replace(page, masks=masks)
