"""Find the entries of an import whose page is watched already."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias
from urllib.parse import urlsplit

from sitesift.document.urls import link_target
from sitesift.importers.planning import ImportPlan
from sitesift.model.urls import host_of
from sitesift.model.watches import Watch
from sitesift.service.identities import key_from

_Page: TypeAlias = tuple[object, ...]


def mark_duplicates(plans: Sequence[ImportPlan], watches: Sequence[Watch]) -> None:
    """Set `duplicate_of` in each plan that would add a second watch of a page.

    A file may itself watch a page in several ways, so its own watches count only if they do just the same.
    """
    additions = [(plan, plan.new.watch) for plan in plans if plan.new and not plan.stored]
    wanted = {_key(watch) for _, watch in additions}
    claimed = {plan.stored.id for plan in plans if plan.stored}
    stored = {_key(watch): watch for watch in watches} if additions else {}
    by_page: dict[_Page, Watch] = {}  # Those that the file does not account for.
    by_task: dict[tuple[_Page, str], Watch] = {}
    for key, watch in stored.items():
        by_task.setdefault(_task_of(watch), watch)
        if watch.id not in claimed and key not in wanted:
            by_page.setdefault(_page_of(watch), watch)
    for plan, watch in additions:
        if _key(watch) in stored:  # It is never stored twice, even on request.
            continue
        # An entry with an id was a watch of its own, with its own history.
        repeated = None if plan.is_own_format or plan.entry.key else by_task.get(_task_of(watch))
        plan.duplicate_of = by_page.get(_page_of(watch)) or repeated
        if plan.duplicate_of is None:
            stored[_key(watch)] = watch
            by_task.setdefault(_task_of(watch), watch)


def _key(watch: Watch) -> str:
    return key_from(watch.url, watch.options.to_json())


def _task_of(watch: Watch) -> tuple[_Page, str]:
    """Equal for watches of one page that differ only in their names and tags."""
    return _page_of(watch), key_from(replace(watch.options, name=None, tags=()).to_json())


def _page_of(watch: Watch) -> _Page:
    """Equal for the usual spellings of one address. A fragment counts only where it is an app's route."""
    parts = urlsplit(watch.url)
    port = None if parts.port in (80, 443) else parts.port
    route = parts.fragment if parts.fragment.startswith(("/", "!")) else ""
    target = link_target(f"{parts.path.rstrip('/')}?{parts.query}")
    return host_of(watch.url).removeprefix("www."), port, target, route, watch.options.body
