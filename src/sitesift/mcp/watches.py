"""The tools that add, list and check watches."""

from typing import Annotated, Any

from pydantic import Field

from sitesift.extract import dump
from sitesift.mcp.answers import MAX_ENTRIES, Offset, answer, fitted, list_answer, present, without_secrets_in
from sitesift.mcp.changes import findings_of
from sitesift.mcp.pages import Browser
from sitesift.model.options import WatchOptions
from sitesift.model.url_secrets import without_secrets
from sitesift.model.watches import Watch
from sitesift.service import Service, describe_watch

# Those that say what a watch follows. Many others hold secrets.
_OPTIONS_SHOWN = ("main_content", "price", "items", "gather", "site", "select", "ignore", "when", "browser")
_SHOWN = ("id", "state", "tags", "every", "checked_at", "changed_at", "error", "warning", "fields")
_STILL_CHECKING = "The check is slow and goes on: ask list_changes for its result."


class WatchTools:
    def __init__(self, service: Service) -> None:
        self._service = service

    def add_watch(
        self,
        url: str,
        every: Annotated[
            str, Field(description="Such as 15m, 1d, auto, or a cron line.")
        ] = WatchOptions.every,
        main_content: Annotated[bool, Field(description="Leave out menus, sidebars and footers.")] = False,
        price: Annotated[bool, Field(description="Follow the product's price and stock state.")] = False,
        items: Annotated[bool, Field(description="Alert on new items in the page's list.")] = False,
        fields: Annotated[
            dict[str, str] | None, Field(description='Values to follow, as shown now: {"seats": "12"}.')
        ] = None,
        wrapper: Annotated[str | None, Field(description="Follow a saved wrapper's rows.")] = None,
        select: Annotated[
            list[str] | None, Field(description="Only these parts: CSS, XPath or JSONPath.")
        ] = None,
        ignore: Annotated[list[str] | None, Field(description="Parts to leave out.")] = None,
        when: Annotated[str | None, Field(description="Alert only if this holds: price < 15.")] = None,
        name: str | None = None,
        tags: list[str] | None = None,
        browser: Browser = False,
    ) -> str:
        """Start watching a page, and store its first version. By default any change of its text alerts.

        Alerts go to list_changes, and wherever the owner has them sent. The same watch is not added twice.
        """
        options = WatchOptions(
            every=every,
            main_content=main_content,
            price=price,
            items=items,
            fields=fields or {},
            wrapper=dump(self._service.wrappers.get(wrapper)) if wrapper else None,
            select=tuple(select or ()),
            ignore=tuple(ignore or ()),
            when=when,
            name=name,
            tags=tuple(tags or ()),
            browser=browser,
        )
        watch, added = self._service.watches.add_one(url, options)
        if added.new and watch.page.version_id is None:
            self._service.check_now([watch])
        found = {"watch": _described(self._service.watches.get(watch)), "remarks": added.remarks}
        return answer(fitted(present(found)), id=watch.id, new=added.new)

    def list_watches(self, search: str = "", tag: str | None = None, offset: Offset = 0) -> str:
        """List the watches, oldest first, with their state and last values. `search` takes words to find."""
        watches = self._service.watches
        if not (words := search.casefold().split()):
            found = watches.search(tag=tag, limit=MAX_ENTRIES, offset=offset)
            return list_answer("watches", map(_described, found), offset, watches.count(tag=tag), {})
        found = [watch for watch in watches.search(text=search, tag=tag) if _shows(watch, words)]
        return list_answer("watches", map(_described, found[offset:]), offset, len(found), {})

    def check_watch(self, watch: Annotated[int, Field(description="Its id.")]) -> str:
        """Check one watch now, whatever its schedule. list_changes has the details of a change."""
        found = self._service.watches.get(watch)
        if not (results := self._service.check_now([found])):
            return answer({}, note=_STILL_CHECKING)
        [result] = results
        said = present({name: getattr(result, name) for name in ("summary", "fields", "error", "warning")})
        said |= findings_of(result)
        return answer(fitted(without_secrets_in(said, found.url)), status=result.status, alert=result.alert)


def _shows(watch: Watch, words: list[str]) -> bool:
    """The store also searches the secrets of a URL, which could so be guessed letter by letter."""
    shown = without_secrets_in([watch.shown_name, watch.title, without_secrets(watch.url)], watch.url)
    text = " ".join(filter(None, shown)).casefold()
    return all(word in text for word in words)


def _described(watch: Watch) -> dict[str, Any]:
    described = describe_watch(watch)
    shown = {name: described[name] for name in _SHOWN}
    shown |= {"name": watch.shown_name, "url": without_secrets(watch.url)}
    shown["options"] = present({name: getattr(watch.options, name) for name in _OPTIONS_SHOWN})
    return present(without_secrets_in(shown, watch.url))
