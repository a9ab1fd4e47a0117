"""`Monitor`, the public Python API for watches."""

from asyncio import to_thread
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from sitesift.api.pages import Source, as_supplied
from sitesift.api.wrappers import Wrapper
from sitesift.blocking import wait_for
from sitesift.model.changes import Diff
from sitesift.model.history import Event, Version
from sitesift.model.options import WatchOptions
from sitesift.model.outcomes import CheckResult
from sitesift.model.pages import SuppliedPage
from sitesift.model.watches import Watch
from sitesift.service import Reference, Service


class Monitor:
    """The watches in one database: a SQLite file or a database URL, by default that of `SITESIFT_DB`.

    Name a watch by its id, its URL, its name, or a `Watch`.
    """

    def __init__(self, database: str | Path | None = None) -> None:
        self._service = Service.open(database)

    def add(
        self,
        /,
        url: str,
        *,
        every: str | None = None,
        fields: Mapping[str, str] | None = None,
        wrapper: Wrapper | Path | None = None,
        price: bool = False,
        items: bool = False,
        when: str | None = None,
        notify: str | Sequence[str] = (),
        page: Source | None = None,
        **options: Any,
    ) -> Watch:
        """Add a watch with the options of `sitesift add`, or return the one that has them already.

        A `page` that you fetched becomes the first version, and `fields` are learned from it.
        """
        options.update(
            every=every, fields=fields, wrapper=wrapper, price=price, items=items, when=when, notify=notify
        )
        supplied = None if page is None else as_supplied(page)
        return self._service.watches.add_one(
            url, WatchOptions.from_json(_with_wrapper_text(options)), supplied
        )[0]

    def watches(self, *, tag: str | None = None) -> list[Watch]:
        return self._service.watches.search(tag=tag)

    def get(self, watch: Reference) -> Watch:
        return self._service.watches.get(watch)

    def edit(self, /, watch: Reference, *, url: str | None = None, **options: Any) -> Watch:
        """Set the options that are given. None puts one back to its default."""
        return self._service.watches.edit(watch, url, _with_wrapper_text(options))

    def pause(self, watch: Reference) -> Watch:
        return self._service.watches.pause(watch, True)

    def resume(self, watch: Reference) -> Watch:
        return self._service.watches.pause(watch, False)

    def remove(self, watch: Reference) -> None:
        """Delete a watch with its history."""
        self._service.watches.remove([self.get(watch)])

    def check(self, *watches: Reference, all: bool = False) -> list[CheckResult]:  # noqa: A002
        """Check the due (or named, or all) watches once, and try every pending notification."""
        return wait_for(checked(self._service, watches, everything=all))

    def check_page(
        self,
        watch: Reference,
        page: Source,
        *,
        url: str | None = None,
        content_type: str | bytes | None = None,
        status: int = 200,
        refetches: Sequence[Source] = (),
    ) -> CheckResult:
        """Check a page that you fetched, as if the watch had. No request is made to the site.

        `url` is its address after redirects. An error's `status` makes a failed check. `refetches` are
        further fetches made straight afterwards: what keeps differing between them is noise.
        """
        supplied = as_supplied(page, refetches, url, content_type, status)
        return wait_for(page_checked(self._service, watch, supplied))

    def history(self, watch: Reference) -> list[Event]:
        """Newest first."""
        events = self._service.events
        return list(map(events.completed, events.search(watch_id=self.get(watch).id)))

    def rows(
        self, *watches: Reference, tag: str | None = None, history: bool = False, flat: bool = False
    ) -> list[dict[str, Any]]:
        """The data that these watches, and those with the tag, have found: as it is now, or over time.

        A row is a line of `sitesift rows --format jsonl`; with `flat`, one of its CSV, for a DataFrame.
        """
        rows = self._service.rows
        table = rows.table(rows.chosen(map(self.get, watches), tag), history=history)
        return list(table.flat()[1] if flat else map(table.to_json, table.rows))

    def versions(self, watch: Reference) -> list[Version]:
        """Newest first."""
        history = self._service.history
        return list(map(history.hashed, history.versions(self.get(watch))))

    def read(self, watch: Reference, version: int | None = None) -> bytes:
        """The exact bytes of a version: the newest, unless an id is given."""
        history = self._service.history
        return history.read(history.version(self.get(watch), version)).page.body

    def diff(self, watch: Reference, old: int | None = None, new: int | None = None) -> Diff:
        """Compare two versions by id, less what the watch ignores. By default, the last two."""
        history, found = self._service.history, self.get(watch)
        return history.compare(found, *history.pair(found, old, new))[0]

    def close(self) -> None:
        self._service.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


async def checked(service: Service, watches: Sequence[Reference], *, everything: bool) -> list[CheckResult]:
    due = await to_thread(service.to_check, watches, everything=everything)
    return sorted([result async for result in service.checking(due)], key=lambda result: result.id)


async def page_checked(service: Service, watch: Reference, supplied: SuppliedPage) -> CheckResult:
    found = await to_thread(service.watches.get, watch)
    [result] = [result async for result in service.checking_page(found, supplied)]
    return result


def _with_wrapper_text(options: dict[str, Any]) -> dict[str, Any]:
    wrapper = options.get("wrapper")
    if isinstance(wrapper, Path) or (isinstance(wrapper, str) and not wrapper.lstrip().startswith("{")):
        wrapper = Wrapper.load(wrapper)
    return options | {"wrapper": wrapper.dumps()} if isinstance(wrapper, Wrapper) else options
