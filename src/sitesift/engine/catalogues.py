"""One check of a catalogue: gather it, and compare its rows with those that the watch remembers."""

import asyncio
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import datetime
from hashlib import sha256

from sitesift.check.blind_spots import lacking_column
from sitesift.check.catalogues import (
    LINK,
    CatalogueState,
    Gathered,
    catalogue_news,
    has_known_item,
    lacking_offer,
    repeated_amounts,
    same_columns,
    usual_columns,
)
from sitesift.check.fields import reads_scripts
from sitesift.check.inputs import ListNews
from sitesift.check.outcome import OutcomeBuilder
from sitesift.document.parsed import ParsedPage
from sitesift.engine.catalogue_ends import failed_index_page, with_end
from sitesift.engine.catalogue_runs import CatalogueRun, real_document
from sitesift.engine.session import CheckSession
from sitesift.errors import InputError, PageError, SitesiftError
from sitesift.extract import dump, load
from sitesift.extract.extractor import Extractor
from sitesift.gather.links import share_a_folder
from sitesift.gather.plans import MAX_ITEMS, MAX_PAGES
from sitesift.gather.reading import NoItemLinksError
from sitesift.gather.runs import Gathering
from sitesift.gather.walk import IndexWalk
from sitesift.model.changes import OFFER_FIELDS
from sitesift.model.items import ListState
from sitesift.model.options import WatchOptions
from sitesift.model.pages import FetchResult
from sitesift.model.times import Clock
from sitesift.model.watches import BLIND_CHECKS_TO_TELL, PageState, Watch
from sitesift.render.summary import counted
from sitesift.store import Store


class CatalogueCheck:
    """Nothing is written until the end, so a check that is interrupted starts again."""

    def __init__(self, watch: Watch, session: CheckSession, store: Store, clock: Clock) -> None:
        self._watch, self._session, self._store, self._clock = watch, session, store, clock
        self._options = session.effective.options
        source, listing = _source(self._options), watch.state.listing
        self._listing = listing if listing and listing.source == source else ListState(source=source)
        self._is_first = self._listing is not listing
        kept = CatalogueState(**watch.state.catalogue)
        catalogue = kept if kept.source == source else CatalogueState(source=source, has_absolute_links=True)
        self._catalogue = replace(catalogue, reach=0, index_pages=0) if self._is_first else catalogue

    async def run(self) -> OutcomeBuilder:
        index = await self._session.fetch()
        title = await asyncio.to_thread(self._title_of, index)
        run = CatalogueRun(self._session, self._catalogue, self._clock)
        try:
            await run.collect(index)
        except NoItemLinksError:
            raise PageError(
                "the page has no list of links to items: if it is not empty, try --items"
            ) from None
        if self._may_relearn():
            run = await self._after_any_redesign(run, index)
        if await asyncio.to_thread(self._is_another_list, run):
            raise PageError("the index no longer has its list of items: it may be empty for now")
        if not run.rows:
            raise _nothing_read(run)
        return await self._outcome(run, title, is_flattened=index.unflattened is not None)

    def _title_of(self, index: FetchResult) -> str | None:
        """PageError if it is no real page."""
        page, options = ParsedPage(index.page), self._options
        return real_document(self._watch.url, page, options, shell_suffices=reads_scripts(options)).title

    def _is_another_list(self, run: CatalogueRun) -> bool:
        """On an index that has lost its list, the best one that is left may be the site's menu."""
        links, former = run.gathering.walk.items, self._catalogue.item_links
        if not (links and former) or _dumped(run.gathering.reader.item_links) == former:
            return False
        known = [row.data for row in self._store.rows.present(self._watch.id)]
        known_links = (str(record.get(LINK)) for record in known)
        return not (share_a_folder(links, known_links) or has_known_item(run.records([]), known))

    def _may_relearn(self) -> bool:
        """It takes a second run, so it is tried only until the user has been told of the trouble."""
        is_told = self._watch.broken or self._watch.state.blind_checks >= BLIND_CHECKS_TO_TELL
        return bool(self._catalogue.wrapper) and not (self._options.fields or is_told)

    async def _after_any_redesign(self, run: CatalogueRun, index: FetchResult) -> CatalogueRun:
        """If the learned wrapper no longer finds the known values and a new one does, a run with that."""
        former = load(self._catalogue.wrapper)
        present = await asyncio.to_thread(self._store.rows.present, self._watch.id)
        fields = set(former.fields) & set(self._catalogue.columns)
        known = [{name: row.data.get(name) for name in fields} for row in present]
        has_lost_column = run.rows and usual_columns(known) - usual_columns([row.data for row in run.rows], 0)
        if not (has_lost_column or 2 * run.mismatches > min(len(known), run.pages_tried)):
            return run
        fresh = CatalogueRun(self._session, replace(self._catalogue, wrapper=""), self._clock)
        try:
            await fresh.collect(index)
        except InputError:  # There is nothing to learn from.
            return run
        learned, names = fresh.gathering.extractor, same_columns(known, [row.data for row in fresh.rows])
        lost = fields - set(names.values())
        is_enough = "price" not in lost and len(lost) <= len(names)
        if not (learned and learned.of_records == former.of_records and is_enough):
            return run
        fresh.rename(learned, names)
        return max(run, fresh, key=lambda each: each.count_values(fields))

    async def _outcome(self, run: CatalogueRun, title: str | None, *, is_flattened: bool) -> OutcomeBuilder:
        watch, at, gathering = self._watch, self._clock(), run.gathering
        stopped_at = failed_index_page(gathering.walk, self._catalogue, watch.state.blind_checks)
        learned = await asyncio.to_thread(self._learned, run)
        settled = with_end(learned, gathering.walk, is_complete=not stopped_at)
        gathered = await asyncio.to_thread(run.gathered, settled, is_complete=not stopped_at)
        news, catalogue = await asyncio.to_thread(self._news, gathered, settled, at)
        may_have_shifted = gathered.is_whole and gathering.walk.index_pages > 1
        if may_have_shifted and (news.items.removed or self._is_first):
            gathered = await self._with_any_missed(gathered, gathering, settled)
            news, catalogue = await asyncio.to_thread(self._news, gathered, settled, at)

        if news.items and is_flattened and not (self._is_first or watch.page.flattened_since):
            news = await self._told_the_old_way(news, at)

        state = replace(watch.state, catalogue=asdict(catalogue), cookies=self._session.cookies, fields={})
        unseen = _blind_spot(gathered, stopped_at) or lacking_column(self._options, catalogue.columns)
        page = PageState(
            blind_spot=unseen or _unchosen_limit(gathering), list_warning=_list_warning(gathering.walk)
        )
        page = page.as_flattened() if is_flattened else page
        builder = OutcomeBuilder(watch, self._session.effective, at)
        builder.watch = replace(builder.watch, state=state, page=page, title=title or watch.title)
        builder.found_items(news, first=self._is_first, remark=_extent(gathered, gathering.walk))
        return builder

    def _news(
        self, gathered: Gathered, catalogue: CatalogueState, at: datetime
    ) -> tuple[ListNews, CatalogueState]:
        remembered = self._store.rows.remembered(self._watch.id)
        if self._is_first:  # Whatever is there is from before an edit, and may have other columns.
            remembered = {
                key: replace(row, data=catalogue.fitted(row.data)) for key, row in remembered.items()
            }
        return catalogue_news(gathered, remembered, catalogue, self._listing, self._options, at)

    async def _told_the_old_way(self, news: ListNews, at: datetime) -> ListNews:
        """The rows to remember, with only the news that an earlier release, blind to frames, would find."""
        run = CatalogueRun(self._session, self._catalogue, self._clock)
        with suppress(SitesiftError):  # A false alert is better than a missed change.
            await run.collect(await self._session.fetch(), flattens=False)
        if not run.rows:
            return news
        is_complete = not failed_index_page(
            run.gathering.walk, self._catalogue, self._watch.state.blind_checks
        )
        gathered = await asyncio.to_thread(run.gathered, self._catalogue, is_complete=is_complete)
        told, _ = await asyncio.to_thread(self._news, gathered, self._catalogue, at)
        return replace(told, state=news.state, updates=news.updates)

    async def _with_any_missed(
        self, gathered: Gathered, gathering: Gathering, catalogue: CatalogueState
    ) -> Gathered:
        """Read the index again. When an item leaves meanwhile, another slips to a page that has been read."""
        again = CatalogueRun(self._session, catalogue, self._clock, skip=gathering.walk.items)
        with suppress(SitesiftError):  # What the first reading found stands by itself.
            await again.collect(await self._session.fetch())
        return await asyncio.to_thread(lambda: gathered.joined(again.gathered(catalogue)))

    def _learned(self, run: CatalogueRun) -> CatalogueState:
        """The state with the run's wrappers. The first check settles the columns."""
        catalogue, gathering = self._catalogue, run.gathering
        wrapper = "" if self._options.wrapper else _dumped(gathering.extractor)
        catalogue = replace(catalogue, wrapper=wrapper, item_links=_dumped(gathering.reader.item_links))
        if catalogue.columns:
            return catalogue
        offer: list[str] = []
        if self._options.price:
            offer = list(OFFER_FIELDS)
        elif 2 * len(run.offers) > len(run.rows):
            offer = lacking_offer([row.data for row in run.rows])
        repeated = set() if self._options.wrapper or self._options.fields else repeated_amounts(run.rows)
        fullest = max(run.records(offer), key=len)
        return replace(catalogue, offer=offer, columns=[name for name in fullest if name not in repeated])


def _source(options: WatchOptions) -> str:
    """A digest of the options that settle the table. After an edit of them, nothing is news."""
    settling = ["gather", options.wrapper, options.fields, options.price, *filter(None, [options.like])]
    return sha256(ascii(settling).encode()).hexdigest()[:16]


def _dumped(extractor: Extractor | None) -> str:
    return dump(extractor) if extractor else ""


def _nothing_read(run: CatalogueRun) -> PageError:
    if not run.failures:
        return PageError("the index lists no items")
    url, error = run.failures[0]
    if run.mismatches:
        return PageError(
            f"no page fits the wrapper, such as {url}: if the site was redesigned, give a --wrapper"
        )
    return PageError(f"no item could be read: {url}: {error}")


def _extent(gathered: Gathered, walk: IndexWalk) -> str:
    extent = f"{counted(len(gathered.records), 'item')} on {counted(walk.index_pages, 'index page')}"
    if gathered.failed:
        extent += f", of which {len(gathered.failed):,} could not be read"
    return f"{extent}; stopped at {walk.cut_short}" if walk.cut_short else extent


def _unchosen_limit(gathering: Gathering) -> str:
    """One who set a limit knows of it. A list that a browser loads in batches has its own warning."""
    plan, walk = gathering.plan, gathering.walk
    if walk.batches.loads:
        return ""
    is_default = (plan.max_pages, plan.max_items) == (MAX_PAGES, MAX_ITEMS)
    return f"the catalogue goes on past {walk.cut_short}" if walk.cut_short and is_default else ""


def _list_warning(walk: IndexWalk) -> str:
    if walk.cut_short and (walk.batches.loads or walk.batches.stop):
        return f"the list goes on past {walk.cut_short}: raise --max-index-pages or --max-pages for more"
    return walk.batches.warning


def _blind_spot(gathered: Gathered, stopped_at: str) -> str:
    if stopped_at:
        return f"no item counts as removed while an index page fails: {stopped_at}"
    if 2 * len(gathered.failed) > len(gathered.records):
        return "most of the items' pages cannot be read"
    if "price" in gathered.records[0] and not any(record["price"] for record in gathered.records):
        return "no item has a price"
    return ""
