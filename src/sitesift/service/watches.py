"""Add, find, edit and remove watches."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from sitesift.blocking import wait_for
from sitesift.errors import InputError, NotFoundError, SitesiftError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.masks import Mask
from sitesift.model.options import WatchOptions
from sitesift.model.outcomes import NewWatch
from sitesift.model.times import Clock
from sitesift.model.urls import without_credentials
from sitesift.model.watches import Watch
from sitesift.service.drafts import WatchDraft, draft
from sitesift.service.editing import edited, with_mask_undone
from sitesift.service.validation import check_address, check_options, check_targets, split_credentials, tidied
from sitesift.settings import Settings
from sitesift.store import Store

# A watch itself, or its id, URL or name.
Reference: TypeAlias = Watch | int | str

_DRAFTED_AT_ONCE = 100


@dataclass(frozen=True, slots=True)
class AddResult:
    """How adding one URL went. It has a watch or an error."""

    url: str
    watch: Watch | None = None
    new: bool = False
    remarks: Sequence[str] = ()
    error: SitesiftError | None = None


class WatchManager:
    def __init__(self, store: Store, settings: Settings, clock: Clock, policy: AddressPolicy | None) -> None:
        """`policy` limits the addresses that may be named. The owner has none."""
        self._store = store
        self._settings = settings
        self._clock = clock
        self._policy = policy
        self.search = store.watches.search
        self.count = store.watches.count
        self.tags = store.watches.tags
        self.get_many = store.watches.get_many

    def add(self, urls: Iterable[str], options: WatchOptions) -> list[AddResult]:
        """Bad options raise. A bad URL or page is reported in its place, and stops no other."""
        self.vet(options := tidied(options))
        urls = list(urls)
        additions: dict[int, AddResult] = {}
        watches: dict[int, Watch] = {}
        for position, url in enumerate(urls):
            try:
                watch = self.unstored(url, options)
            except InputError as error:
                additions[position] = AddResult(without_credentials(url), error=error)
                continue
            if twin := self._twin(watch):
                additions[position] = AddResult(watch.url, twin)
            else:
                watches[position] = watch

        drafts = dict(zip(watches, self._drafts(list(watches.values()), options), strict=True))
        good = {position: one for position, one in drafts.items() if not one.error}
        stored = dict(zip(good, self._store.watches.add([one.new for one in good.values()]), strict=True))
        for position, one in drafts.items():
            kept, new = stored.get(position, (None, False))
            additions[position] = AddResult(
                one.new.watch.url, kept, new, one.remarks if new else (), one.error
            )
        return [additions[position] for position in range(len(urls))]

    def vet(self, options: WatchOptions, known_targets: Sequence[str] = ()) -> None:
        check_options(options)
        check_targets((target for target in options.notify if target not in known_targets), self._policy)

    def unstored(self, url: str, options: WatchOptions) -> Watch:
        """A watch that is due now, for options that have been vetted."""
        url, options = split_credentials(url, options)
        if self._policy:
            check_address(url, self._policy)
        trusted = () if self._policy else _addresses(url, options)
        now = self._clock()
        return Watch(url=url, options=options, trusted=trusted, created_at=now, next_check_at=now)

    def get(self, reference: Reference) -> Watch:
        if not isinstance(reference, str):
            return self._store.watches.get(reference.id if isinstance(reference, Watch) else reference)
        found = self.find(reference)
        if len(found) > 1:
            ids = ", ".join(str(watch.id) for watch in found[:10])
            raise InputError(f"{without_credentials(reference)!r} fits the watches {ids}: give one id")
        return found[0]

    def find(self, reference: Reference) -> list[Watch]:
        """A URL or a name may fit several watches."""
        if not isinstance(reference, str):
            return [self.get(reference)]
        if found := self._store.watches.find(reference):
            return found
        raise NotFoundError(
            f"there is no watch {without_credentials(reference)!r}: 'sitesift list' shows them all"
        )

    def edit(self, reference: Reference, url: str | None, changes: Mapping[str, Any]) -> Watch:
        before = self.get(reference)
        changes = dict(changes)
        relearn = (
            "fields" in changes
            and "wrapper" not in changes
            and (changes["fields"] or {}) != before.options.fields
        )
        if relearn and before.options.fields:
            changes["wrapper"] = None  # It was learned from the examples that are being replaced.
        elif "wrapper" in changes and changes["wrapper"] != before.options.wrapper:
            changes.setdefault("fields", None)
        new_url, options = split_credentials(url or before.url, tidied(before.options.changed(changes)))
        self.vet(options, before.options.notify)
        if self._policy and new_url != before.url:
            check_address(new_url, self._policy)

        named = (
            set() if self._policy else {*_addresses(new_url if url else "", WatchOptions.from_json(changes))}
        )
        trusted = tuple(
            address for address in _addresses(new_url, options) if address in {*named, *before.trusted}
        )
        if options.fields and (relearn or options.wrapper is None):
            options = self._with_learned_wrapper(
                replace(before, url=new_url, options=options, trusted=trusted)
            )
        return self.change(
            before, lambda watch: replace(edited(watch, new_url, options, self._clock()), trusted=trusted)
        )

    def pause(self, reference: Reference, paused: bool) -> Watch:
        return self.change(reference, lambda watch: replace(watch, paused=paused))

    def remove(self, watches: Iterable[Watch]) -> None:
        self._store.watches.remove(watch.id for watch in watches)

    def masks(self, watch: Watch) -> list[Mask]:
        """Those of its page or, each once, of its site's pages."""
        pages = self._store.pages.states(watch.id).values() if watch.options.site else [watch.page]
        return list({mask.id: mask for page in pages for mask in page.masks}.values())

    def undo_mask(self, reference: Reference, mask_id: str, undone: bool) -> Watch:
        watch = self.get(reference)
        if all(mask.id != mask_id for mask in self.masks(watch)):
            raise NotFoundError(
                f"watch {watch.id} has no mask {mask_id!r}: 'sitesift show {watch.id}' lists them"
            )
        for url, page in self._store.pages.states(watch.id).items():
            if (changed := with_mask_undone(page, mask_id, undone)) != page:
                self._store.pages.put(watch.id, url, changed)
        return self.change(watch, lambda one: replace(one, page=with_mask_undone(one.page, mask_id, undone)))

    def change(self, reference: Reference, change: Callable[[Watch], Watch]) -> Watch:
        """Apply `change` to the watch as it is now, again if a check commits in between."""
        watch = self.get(reference)
        while not self._store.watches.update(change(watch)):
            watch = self.get(watch)
        return self.get(watch)

    def _twin(self, watch: Watch) -> Watch | None:
        """The store finds twins too, but by then the example values may have left the page."""
        if not watch.options.fields:
            return None
        same_url = (other for other in self._store.watches.find(watch.url) if other.url == watch.url)
        wanted = replace(watch.options, wrapper=None)
        return next((other for other in same_url if replace(other.options, wrapper=None) == wanted), None)

    def _drafts(self, watches: list[Watch], options: WatchOptions) -> list[WatchDraft]:
        if options.site or not (options.fields or options.price or options.when):
            return [WatchDraft(NewWatch(watch)) for watch in watches]
        defaults = self._store.defaults.all()
        batches = (
            watches[start : start + _DRAFTED_AT_ONCE] for start in range(0, len(watches), _DRAFTED_AT_ONCE)
        )
        return [
            one for batch in batches for one in wait_for(draft(batch, defaults, self._settings, self._clock))
        ]

    def _with_learned_wrapper(self, watch: Watch) -> WatchOptions:
        [one] = self._drafts([watch], watch.options)
        if one.error:
            raise one.error
        return one.new.watch.options


def _addresses(url: str, options: WatchOptions) -> tuple[str, ...]:
    return tuple(filter(None, (url, options.proxy, *(target.strip() for target in options.notify))))
