"""The part of a check that follows a list: read it, and compare it with what the watch remembers."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sitesift.check.blind_spots import LOST_LIST, NO_LIST, NO_SUCH_LIST, lacking_column
from sitesift.check.fields import follows_records
from sitesift.check.inputs import CheckInput, Detection, ListNews, StoredPage
from sitesift.check.items.columns import ColumnRole
from sitesift.check.items.comparison import ItemComparison, RowDifference, compare_items, updated
from sitesift.check.items.news import list_news, row_change, values_before
from sitesift.check.items.reach import without_unreached
from sitesift.check.items.reading import ListReading, already_there, is_mostly_on, read_list
from sitesift.check.items.text_watches import with_item_news
from sitesift.check.reader import PageReader
from sitesift.check.unflattened import changes_in_flattened_parts
from sitesift.errors import PageError
from sitesift.extract.lists.warnings import list_warning
from sitesift.model.changes import Change, Record
from sitesift.model.items import ListState, RowUpdate
from sitesift.model.pages import FetchResult
from sitesift.noise.filtering import FETCHES_TO_CONFIRM, MAX_FETCHES
from sitesift.render.items import describe_list, describe_quiet_columns
from sitesift.rules.conditions import Facts, field_key
from sitesift.rules.parser import Rule, rule_of


class ItemDetector:
    """Compares the last of a check's fetches so far with the watch's memory."""

    def __init__(self, check: CheckInput, pages: PageReader, fetches: Sequence[FetchResult]) -> None:
        self._check, self._pages, self._fetches = check, pages, fetches
        self._memory = check.rows.remembered()
        self._seeds: list[RowUpdate] = []
        self._state = check.state.listing or ListState()
        if self._state.source != check.list_source:
            self._seed()
        self._reading = self._read(fetches[-1])
        self._found = self._confirmed()
        self._state = replace(self._state, marks=self._reading.marks, count=len(self._found.records))

    @property
    def has_news(self) -> bool:
        """Whether the page is worth storing for its items alone."""
        return any(each.is_news or each.is_back for each in self._found.differences)

    @property
    def blind_spot(self) -> str:
        options, records = self._check.options, self._reading.records
        if follows_records(options):
            return "" if records else "the wrapper finds no records"
        if not self._check.follows_list:
            return ""
        if not self._reading.is_found:
            had_list = self._state.marks and not self._state.marks.get("lone")
            return LOST_LIST if had_list else NO_SUCH_LIST if options.list else NO_LIST
        return lacking_column(options, list(records[0])) if records else ""

    @property
    def list_warning(self) -> str:
        page = self._pages.parse(self._fetches[-1].page)
        return list_warning(page) if self._check.alerts_on_items else ""

    def applied_to(self, detection: Detection, facts: Facts) -> Detection:
        """The detection of the page's text, with the news of its list and the rule's verdict on both."""
        if self._check.baseline is None:
            return self._first(detection, facts)
        if not detection.hashes:
            return replace(detection, listing=ListNews(state=self._state, updates=self._found.updates))
        # An expanded list is costly to fetch, and its text differs with the depth: only items are confirmed.
        page = self._fetches[-1].page
        if page.is_cut_short or page.first_batch:
            wanted = FETCHES_TO_CONFIRM if self.has_news else 1
            detection = replace(detection, refetches=max(wanted - len(self._fetches), 0))
        # An item that one fetch has and the one before lacked may be an advert that changes every time.
        if 1 < len(self._fetches) < MAX_FETCHES and self._unconfirmed(self._found):
            detection = replace(detection, refetches=max(detection.refetches, 1))
        if self._check.alerts_on_items:
            return self._by_items(detection, facts)
        return with_item_news(detection, self._found, self._check, self._state, facts)

    @property
    def _rule(self) -> Rule | None:
        return rule_of(self._check.options.when)

    def _first(self, detection: Detection, facts: Facts) -> Detection:
        records = self._found.records
        holds = not self._rule or self._rule.holds(replace(facts, records=[(each, each) for each in records]))
        remark = ""
        if self._check.alerts_on_items and records:
            remark = describe_list(
                len(records), self._state.marks.get("heading"), self._found.columns.name_of(records[0])
            )
        if remark and not self._check.options.follows_items:
            remark += describe_quiet_columns(self._quiet_columns())
        listing = ListNews(state=self._state, updates=self._found.updates)
        return replace(detection, listing=listing, rule_holds=holds, remark=remark)

    def _quiet_columns(self) -> list[str]:
        named = set(map(field_key, self._rule.fields if self._rule else ()))
        return [
            name for name in self._found.columns.having(ColumnRole.PASSING) if field_key(name) not in named
        ]

    def _by_items(self, detection: Detection, facts: Facts) -> Detection:
        check, found = self._check, self._found
        since = partial(self._changes_since, check.last_alerted or check.baseline)
        listing = list_news(
            found, check.options, self._state, replace(facts, changes=(), changes_since_alert=since)
        )
        shown = (each for each in found.differences if each.is_news or each.is_back or check.options.wrapper)
        rows = tuple(row_change(each, found) for each in sorted(shown, key=lambda each: bool(each.new)))
        news = listing.changes
        if news and check.pinned:
            news, listing = self._changes_since(check.pinned), replace(listing, summary="", is_whole=False)
        return replace(
            detection,
            changes=rows or detection.changes,
            is_partial=detection.is_partial and not rows,
            news=news,
            listing=listing,
            rule_holds=listing.rule_holds,
        )

    def _changes_since(self, since: StoredPage | None) -> tuple[Change, ...]:
        """The news of the list, counted from an earlier version and not from what is remembered."""
        assert since
        options, at = self._check.options, self._fetches[-1].fetched_at
        then = compare_items({}, self._read_stored(since).records, at, options)
        is_flattened = self._check.is_flattened(since)
        reading = self._reading if is_flattened else self._read(self._fetches[-1].as_unflattened())
        found = compare_items(updated({}, then.updates), reading.records, at, options)
        news = {each.key: row_change(each, found) for each in found.differences if each.is_news}
        if not is_flattened and changes_in_flattened_parts(self._check, self._pages, besides=()):
            # That version lacks frames and shadow roots, so what changed in those counts from the baseline.
            latest = (each for each in self._found.differences if each.is_news)
            news = {each.key: row_change(each, self._found) for each in latest} | news
        return tuple(news.values())

    def _confirmed(self) -> ItemComparison:
        """The comparison with the memory, less the items that no two fetches running had."""
        reading, latest = self._reading, self._fetches[-1]
        found = self._compare(reading, latest)
        if len(self._fetches) >= MAX_FETCHES and (fleeting := self._unconfirmed(found)):
            steady = [record for record in reading.records if record not in fleeting]
            found = self._compare(reading._replace(records=steady), latest)
        if reading.records:
            found = self._within_reach(found)
        differences = [] if self._check.baseline is None else self._without_old_items(found)
        return replace(found, differences=differences, updates=(*self._seeds, *found.updates))

    def _within_reach(self, found: ItemComparison) -> ItemComparison:
        latest, present = self._fetches[-1], sum(not row.gone_at for row in self._memory.values())
        found, self._state = without_unreached(
            found,
            self._state,
            latest.page,
            present,
            lambda page: self._count_rows(replace(latest, page=page)),
        )
        return found

    def _count_rows(self, fetched: FetchResult) -> int:
        return len(self._read(fetched).records)

    def _seed(self) -> None:
        """Remember what the baseline has, so that neither an upgrade nor an edit makes news, or hides any."""
        check = self._check
        # Marks with no source are left by an upgrade, so that the watch keeps to its list.
        marks = {} if self._state.source else self._state.marks
        self._state = replace(self._state, source=check.list_source, count=0, marks=marks, alerted={})
        for stored in filter(None, (check.last_alerted, check.baseline)):
            reading = self._read_stored(stored)
            found = self._compare(reading, stored.fetched())
            self._seeds += found.updates
            self._memory = updated(self._memory, found.updates)
            self._state = replace(self._state, marks=reading.marks)
            if check.last_alerted and stored is check.baseline:
                self._state = replace(self._state, alerted=values_before(self._rule, found.differences))

    def _read(self, fetched: FetchResult) -> ListReading:
        known = [row.data for row in self._memory.values() if not row.gone_at]
        reading = read_list(self._check.options, self._pages.parse(fetched.page), self._state.marks, known)
        if (
            reading.is_doubtful
            and self._check.baseline
            and is_mostly_on(reading.records, self._pages.baseline.document)
        ):
            return ListReading([], self._state.marks, is_found=False)  # It stood beside the one that is gone.
        return reading

    def _read_stored(self, stored: StoredPage) -> ListReading:
        fetched = stored.fetched()
        try:
            return self._read(fetched)
        except PageError:  # The wrapper was replaced since, which must not alert by itself.
            return self._read(self._fetches[-1])

    def _compare(self, reading: ListReading, fetched: FetchResult) -> ItemComparison:
        """A list that is not found or is cut short may still have its rows, and so has lost none."""
        options, is_whole = self._check.options, reading.is_found and not fetched.page.is_cut_short
        return compare_items(self._memory, reading.records, fetched.fetched_at, options, complete=is_whole)

    def _unconfirmed(self, found: ItemComparison) -> list[Record]:
        """The new items that the fetch before lacked."""
        added = {each.key: each.new for each in found.differences if each.old is None and each.new}
        if not added or self._fetches[-2].page == self._fetches[-1].page:
            return []
        earlier = self._read(self._fetches[-2]).records
        memory = updated(self._memory, found.updates)
        again = compare_items(memory, earlier, self._fetches[-1].fetched_at, self._check.options)
        return [added[each.key] for each in again.differences if each.new is None and each.key in added]

    def _without_old_items(self, found: ItemComparison) -> list[RowDifference]:
        """An item is not new if the baseline had it in the same place, and it was only not read as one."""
        added = [each.new for each in found.differences if each.new and each.old is None]
        was_lost = self._check.page.blind_spot == LOST_LIST  # What came meanwhile has not been told.
        if not added or was_lost or follows_records(self._check.options):
            return list(found.differences)
        known = [row.data for row in self._memory.values()]
        old = already_there(added, known, self._pages.baseline.document, self._pages.latest.document)
        return [each for each in found.differences if each.old or each.new not in old]
