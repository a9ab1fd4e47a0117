"""Hash the scripts and style sheets that a page loads, where changes hide that the page does not show."""

import asyncio
from collections.abc import Mapping
from itertools import islice

from sitesift.engine.session import CheckSession
from sitesift.errors import FetchError
from sitesift.model.changes import Change, Kind, Op, Span
from sitesift.model.outcomes import PageUpdate
from sitesift.model.pages import FetchResult
from sitesift.model.watches import PageState

MAX_ASSETS = 50


async def check_assets(
    session: CheckSession, assets: Mapping[str, Kind], known: Mapping[str, PageState]
) -> tuple[list[Change], list[PageUpdate]]:
    """A file that the page newly loads, or no longer does, is a change of the page and not reported here."""
    known = {url: state for url, state in known.items() if state.is_file}
    # A new cache buster is no change by itself, but is the usual sign of new content under the same name.
    bare = [url.partition("?")[0] for url in assets]
    names = {url: name if bare.count(name) == 1 else url for url, name in zip(assets, bare, strict=True)}
    names = dict(islice(names.items(), MAX_ASSETS))
    states = await asyncio.gather(*(_state(session, url, known.get(name)) for url, name in names.items()))

    changes, updates = [], [PageUpdate(name, None) for name in known.keys() - names.values()]
    for (url, name), state in zip(names.items(), states, strict=True):
        old = known.get(name)
        if state and state != old:
            updates.append(PageUpdate(name, state))
            if old and old.hashes != state.hashes:
                changes.append(_change(assets[url], name, old.hashes["bytes"], state.hashes["bytes"]))
    return changes, updates


async def _state(session: CheckSession, url: str, known: PageState | None) -> PageState | None:
    """None where there is nothing to go by: the file failed, or differs from one fetch to the next."""
    try:
        fetched = await session.fetch_file(url, known.validators if known else None)
        if fetched.not_modified:
            return known
        state = _of(fetched)
        if known and known.hashes != state.hashes:
            await session.pause()
            if _of(await session.fetch_file(url)).hashes != state.hashes:
                return None
    except FetchError:
        return None
    return state


def _of(fetched: FetchResult) -> PageState:
    return PageState(hashes={"bytes": fetched.page.digest}, is_file=True).with_validators(fetched.validators)


def _change(kind: Kind, name: str, old_hash: str, new_hash: str) -> Change:
    label, old, new = f"{name} SHA-256 ", old_hash[:12], new_hash[:12]
    words: tuple[Span, ...] = ("kept", label), ("removed", old), ("added", new)
    return Change(Op.CHANGED, kind, label + old, label + new, words)
