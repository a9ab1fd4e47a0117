"""Add, find, edit and remove watches."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias

from sitesift.blocking import wait_for
from sitesift.check.options import effective_options
from sitesift.errors import InputError, NotFoundError, SitesiftError
from sitesift.model.addresses import AddressPolicy
from sitesift.model.masks import Mask
from sitesift.model.notices import OutboxMessage
from sitesift.model.options import Delivery, WatchOptions
from sitesift.model.outcomes import NewWatch
from sitesift.model.pages import SuppliedPage
from sitesift.model.times import Clock
from sitesift.model.urls import without_credentials
from sitesift.model.watches import Watch
from sitesift.rules.schedule import first_check
from sitesift.service.edits import BulkEdit, edited_watch, with_mask_undone
from sitesift.service.redaction import restore_secrets
from sitesift.service.reviews import model_remarks, report_model
from sitesift.service.routing import Report, no_report, report_dropped, reroute
from sitesift.service.trust import check_fetcher_access, checked_edit, restore_url
from sitesift.service.validation import (
    check_address,
    check_options,
    check_supplied,
    check_targets,
    split_credentials,
    tidied,
)
from sitesift.settings import Settings
from sitesift.store import Store
from sitesift.store.watches import UpdateOutcomes

if TYPE_CHECKING:
    from sitesift.service.drafts import WatchDraft

# A watch itself, or its id, URL or name.
Reference: TypeAlias = Watch | int | str

_DRAFT_BATCH_SIZE = 100


@dataclass(frozen=True, slots=True)
class AddResult:
    """The result of adding one URL: a watch or an error."""

    url: str
    watch: Watch | None = None
    new: bool = False
    remarks: Sequence[str] = ()
    error: SitesiftError | None = None


class WatchManager:
    def __init__(self, store: Store, settings: Settings, clock: Clock, policy: AddressPolicy | None) -> None:
        self._store = store
        self._settings = settings
        self._clock = clock
        self._policy = policy
        self.search = store.watches.search
        self.ids = store.watches.ids
        self.count = store.watches.count
        self.tags = store.watches.tags
        self.get_many = store.watches.get_many
        self.next_due = store.watches.next_due
        self.add_built = store.watches.add  # For watches from `build`, which checks their addresses.

    def add(
        self, urls: Iterable[str], options: WatchOptions, supplied: SuppliedPage | None = None
    ) -> list[AddResult]:
        """Add a watch for each URL. Bad options raise, but a bad URL or page fails only its own result.

        A `supplied` page is the first version, and nothing is fetched.
        """
        if self._policy:
            restore_secrets(WatchOptions(), options.to_json())  # Refuses any placeholder.
        self.validate(options := tidied(options))
        if supplied:
            check_supplied(supplied, options)
        urls = list(urls)
        results: dict[int, AddResult] = {}
        watches: dict[int, Watch] = {}
        for position, url in enumerate(urls):
            try:
                watch = self.build(url, options)
            except InputError as error:
                results[position] = AddResult(without_credentials(url), error=error)
                continue
            if duplicate := self._duplicate(watch):
                results[position] = AddResult(watch.url, duplicate)
            else:
                watches[position] = watch

        drafts = dict(zip(watches, self.drafts(list(watches.values()), options, supplied), strict=True))
        good = {position: one for position, one in drafts.items() if not one.error}
        stored = dict(zip(good, self._store.watches.add([one.new for one in good.values()]), strict=True))
        remarks = model_remarks(options, self._settings)
        for position, one in drafts.items():
            kept, new = stored.get(position, (None, False))
            said = [*one.remarks, *remarks] if new else ()
            results[position] = AddResult(one.new.watch.url, kept, new, said, one.error)
        return [results[position] for position in range(len(urls))]

    def add_one(
        self, url: str, options: WatchOptions, supplied: SuppliedPage | None = None
    ) -> tuple[Watch, AddResult]:
        """Like `add`, but a bad URL or page raises too."""
        [result] = self.add([url], options, supplied)
        if result.watch is None:
            raise result.error or InputError(result.url)
        return result.watch, result

    def clone(self, watch: Watch, url: str | None, changes: Mapping[str, Any]) -> Watch:
        """An edited copy with no history. What the owner trusted in the original stays trusted."""
        url = url and restore_url(watch.url, url)
        options = tidied(watch.options.changed(self._permitted(watch, url, changes)))
        url, options = split_credentials(url or watch.url, options)
        self.validate(options, watch.options)
        if url == watch.url:
            now = self._clock()
            copy = Watch(url=url, options=options, created_at=now, next_check_at=first_check(options, now))
        else:
            copy = self.build(url, options)
        kept = (address for address in watch.trusted if address in _addresses(url, options))
        trusted_copy = replace(copy, trusted=(*copy.trusted, *kept))
        [(stored, is_new)] = self._store.watches.add([NewWatch(trusted_copy)])
        if not is_new:
            raise InputError(f"watch {stored.id} has that URL and those options already: change something")
        return stored

    def validate(self, options: WatchOptions, before: WatchOptions | None = None) -> None:
        """The targets and the fetcher that a watch had `before` may stay, whoever gave them."""
        check_fetcher_access(options, self._policy, before)
        check_options(options)
        known_targets = before.notify if before else ()
        check_targets((target for target in options.notify if target not in known_targets), self._policy)

    def build(self, url: str, options: WatchOptions) -> Watch:
        """A watch that is not stored yet and is due now. Validate the options first."""
        url, options = split_credentials(url, options)
        if self._policy:
            restore_url("", url)  # Refuses any placeholder.
            check_address(url, self._policy)
        trusted = () if self._policy else _addresses(url, options)
        now = self._clock()
        return Watch(
            url=url, options=options, trusted=trusted, created_at=now, next_check_at=first_check(options, now)
        )

    def get(self, reference: Reference) -> Watch:
        if not isinstance(reference, str):
            return self._store.watches.get(reference.id if isinstance(reference, Watch) else reference)
        found = self.find(reference)
        if len(found) > 1:
            ids = ", ".join(str(watch.id) for watch in found[:10])
            raise InputError(f"{without_credentials(reference)!r} fits the watches {ids}: give one id")
        return found[0]

    def find(self, reference: Reference) -> list[Watch]:
        """The watches that a reference fits: a URL or a name may fit several. Raises if there is none."""
        if not isinstance(reference, str):
            return [self.get(reference)]
        if found := self._store.watches.find(reference):
            return found
        raise NotFoundError(
            f"there is no watch {without_credentials(reference)!r}: 'sitesift list' shows them all"
        )

    def edit(
        self, reference: Reference, url: str | None, changes: Mapping[str, Any], report: Report = no_report
    ) -> Watch:
        """Set the URL and the options that are given. None puts an option back to its default."""
        before = self.get(reference)
        url = url and restore_url(before.url, url)
        changes = self._permitted(before, url, changes)
        if "items" in changes and not changes["items"]:
            changes["list"] = None  # Or it would turn `items` on again.
        if "gather" in changes and not changes["gather"]:
            changes["like"] = None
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
        self.validate(options, before.options)
        if self._policy and new_url != before.url:
            check_address(new_url, self._policy)

        named = () if self._policy else _addresses(new_url if url else "", WatchOptions.from_json(changes))
        trusted = tuple(each for each in _addresses(new_url, options) if each in {*named, *before.trusted})
        if options.fields and (relearn or options.wrapper is None):
            example = None if options.is_scheduled or new_url != before.url else self._baseline(before)
            [drafted] = self.drafts(
                [replace(before, url=new_url, options=options, trusted=trusted)], options, example
            )
            if drafted.error:
                raise drafted.error
            options = drafted.new.watch.options

        def write() -> tuple[Watch, list[OutboxMessage]]:
            now = self._clock()
            after = self._update(
                before, lambda watch: replace(edited_watch(watch, new_url, options, now), trusted=trusted)
            )
            if _routing(before) == _routing(after):
                return after, []
            return after, reroute(self._store, self._settings, [after.id], now)

        edited, dropped = self._store.atomically(write)
        report_dropped(self._store, dropped, report)
        report_model(before.options, options, self._settings, report)
        return edited

    def edit_many(
        self, watches: Sequence[Watch], edit: BulkEdit, report: Report = no_report
    ) -> UpdateOutcomes:
        """Edit them in one transaction. Those that are gone or need no edit have no outcome."""
        check_options(WatchOptions(tags=edit.add_tags + edit.remove_tags))

        def write() -> tuple[UpdateOutcomes, list[OutboxMessage]]:
            outcomes: UpdateOutcomes = {}
            pending = [watch.id for watch in watches]
            while pending:  # Again for those whose check commits in between.
                edited = [after for one in self.get_many(pending) if (after := edit.applied_to(one)) != one]
                outcomes |= self._store.watches.update_many(edited)
                pending = [watch.id for watch in edited if watch.id not in outcomes]
            return outcomes, reroute(self._store, self._settings, list(outcomes), self._clock())

        outcomes, dropped = self._store.atomically(write)
        report_dropped(self._store, dropped, report)
        return outcomes

    def pause(self, reference: Reference, paused: bool) -> Watch:
        return self._update(reference, lambda watch: replace(watch, paused=paused))

    def remove(self, watches: Iterable[Watch]) -> None:
        self._store.watches.remove(watch.id for watch in watches)

    def effective_options(self, watch: Watch) -> WatchOptions:
        """The watch's options, with what its tags and the global defaults add."""
        return effective_options(watch, self._store.defaults.all(), self._settings).options

    def seconds_overdue(self) -> float:
        """How long the most overdue watch has been waiting for its check."""
        due_at = self._store.watches.next_due()
        return max(0.0, (self._clock() - due_at).total_seconds()) if due_at else 0.0

    def masks(self, watch: Watch) -> list[Mask]:
        """The masks of the watch's page, or the distinct masks of its site's pages."""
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
        return self._update(watch, lambda one: replace(one, page=with_mask_undone(one.page, mask_id, undone)))

    def _permitted(self, watch: Watch, url: str | None, changes: Mapping[str, Any]) -> dict[str, Any]:
        """The owner may change anything. An edit from the web must pass the rules of trust."""
        if changes.get("fetcher", watch.options.fetcher) != watch.options.fetcher:
            changes = {"fetcher_options": None, **changes}  # They were for the former one.
        return checked_edit(watch, url, changes, self._policy) if self._policy else dict(changes)

    def _update(self, reference: Reference, change: Callable[[Watch], Watch]) -> Watch:
        """Apply `change` to the stored watch, and retry if a check commits in between."""
        watch = self.get(reference)
        while not self._store.watches.update(change(watch)):
            watch = self.get(watch)
        return self.get(watch)

    def _duplicate(self, watch: Watch) -> Watch | None:
        """A stored watch with these options. Its example values may be too old to learn from again."""
        if not watch.options.fields:
            return None
        same_url = (other for other in self._store.watches.find(watch.url) if other.url == watch.url)
        wanted = replace(watch.options, wrapper=None)
        return next((other for other in same_url if replace(other.options, wrapper=None) == wanted), None)

    def _baseline(self, watch: Watch) -> SuppliedPage | None:
        version_id = watch.page.version_id
        return SuppliedPage(self._store.versions.read(version_id).page) if version_id else None

    def drafts(
        self, watches: list[Watch], options: WatchOptions, supplied: SuppliedPage | None = None
    ) -> list["WatchDraft"]:
        from sitesift.service.drafts import WatchDraft, draft  # Slow to import, and only edits need it.

        looks_first = options.is_scheduled and (options.price or options.items or options.when)
        if options.crawls or not (supplied or options.fields or looks_first):
            return [WatchDraft(NewWatch(watch)) for watch in watches]
        defaults = self._store.defaults.all()
        starts = range(0, len(watches), _DRAFT_BATCH_SIZE)
        batches = (watches[start : start + _DRAFT_BATCH_SIZE] for start in starts)
        drafted = (
            wait_for(draft(batch, defaults, self._settings, self._clock, supplied)) for batch in batches
        )
        return [one for batch in drafted for one in batch]


def _addresses(url: str, options: WatchOptions) -> tuple[str, ...]:
    return tuple(filter(None, (url, options.proxy, *(target.strip() for target in options.notify))))


def _routing(watch: Watch) -> tuple[object, ...]:
    """All of a watch that bears on its queued messages."""
    return Delivery.part_of(watch.options), watch.options.tags, watch.trusted
