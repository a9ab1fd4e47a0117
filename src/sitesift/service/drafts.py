"""Fetch the pages of new watches that have example values, a price or a rule, which need the page at once."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from sitesift.check.blind_spots import advice_for
from sitesift.check.detect import detect
from sitesift.check.fields import read_fields
from sitesift.check.gate import Fingerprint
from sitesift.check.inputs import CheckInput
from sitesift.check.options import AllDefaults, EffectiveOptions, effective_options
from sitesift.check.outcome import OutcomeBuilder
from sitesift.document.parsed import ParsedPage
from sitesift.engine.session import CheckSession, SuppliedSession
from sitesift.errors import InputError, SitesiftError
from sitesift.extract import dump, learn, load, teach
from sitesift.fetch.fetcher import Fetcher
from sitesift.model.outcomes import NewVersion, NewWatch
from sitesift.model.pages import FetchResult, Page, SuppliedPage
from sitesift.model.times import Clock
from sitesift.model.watches import Watch
from sitesift.rules.parser import parse_rule
from sitesift.settings import Settings


@dataclass
class WatchDraft:
    new: NewWatch
    remarks: list[str] = field(default_factory=list)
    error: SitesiftError | None = None


async def draft(
    watches: Sequence[Watch],
    defaults: AllDefaults,
    settings: Settings,
    clock: Clock,
    supplied: SuppliedPage | None = None,
) -> list[WatchDraft]:
    """Learn wrappers from example values, and keep each page as its watch's first version.

    The watches have the same options. One whose page lacks the example values borrows a wrapper from another.
    """
    effective = [effective_options(watch, defaults, settings) for watch in watches]
    async with Fetcher(settings, clock) as fetcher:
        results = await asyncio.gather(*map(partial(_fetch, fetcher, supplied), watches, effective))
    wrappers = [_learned(watch, fetched) for watch, fetched in zip(watches, results, strict=True)]
    spare = next((wrapper for wrapper in wrappers if isinstance(wrapper, str)), None)

    drafts = []
    for watch, fetched, wrapper in zip(watches, results, wrappers, strict=True):
        if isinstance(wrapper, SitesiftError) and not (spare and _fits(spare, watch, fetched)):
            drafts.append(WatchDraft(NewWatch(watch), error=wrapper))
        else:
            options = replace(watch.options, wrapper=spare if isinstance(wrapper, SitesiftError) else wrapper)
            watch = replace(watch, options=options)
            drafts.append(_with_first_version(watch, effective_options(watch, defaults, settings), fetched))
    return drafts


async def _fetch(
    fetcher: Fetcher, supplied: SuppliedPage | None, watch: Watch, effective: EffectiveOptions
) -> FetchResult | SitesiftError:
    try:
        if supplied:
            return await SuppliedSession(fetcher, watch, effective, supplied).fetch()
        return await CheckSession(fetcher, watch, effective).fetch()
    except SitesiftError as error:
        return error


def _learned(watch: Watch, fetched: FetchResult | SitesiftError) -> str | SitesiftError | None:
    if not watch.options.fields:
        return watch.options.wrapper
    if isinstance(fetched, SitesiftError):
        return fetched
    try:
        return _wrapper_for(watch, fetched.page)
    except SitesiftError as error:
        return error


def _wrapper_for(watch: Watch, page: Page) -> str:
    options = watch.options
    if options.wrapper is None:
        return dump(learn([ParsedPage(page)], [dict(options.fields)]))
    extractor = load(options.wrapper)
    if extractor.of_records:
        raise InputError(
            "a wrapper of records takes no further fields here: teach it with 'sitesift wrapper'"
        )
    return dump(teach(extractor, ParsedPage(page), dict(options.fields)))


def _fits(wrapper: str, watch: Watch, fetched: FetchResult | SitesiftError) -> bool:
    options = replace(watch.options, wrapper=wrapper, price=False)
    try:
        return isinstance(fetched, FetchResult) and any(
            read_fields(options, ParsedPage(fetched.page)).values()
        )
    except SitesiftError:
        return False


def _with_first_version(
    watch: Watch, effective: EffectiveOptions, fetched: FetchResult | SitesiftError
) -> WatchDraft:
    check = CheckInput(url=watch.url, options=effective.options, page=replace(watch.page, version_id=None))
    try:
        if isinstance(fetched, SitesiftError):
            raise fetched
        detection = detect(check, [fetched])
    except SitesiftError as error:
        return WatchDraft(NewWatch(watch), [f"the page could not be read just now: {error}"])

    hashes = detection.page.hashes | Fingerprint(fetched, check.options).hashes(is_html=detection.is_html)
    detection = replace(detection, page=replace(detection.page, hashes=hashes))
    builder = OutcomeBuilder(watch, effective, fetched.fetched_at)
    version = NewVersion(fetched, detection.hashes or {})
    builder.found(check, detection, version, fetched)
    outcome, result = builder.succeeded()
    remarks = [result.summary] if result.summary else []
    if result.warning and (effective.options.items or not outcome.watch.page.blind_spot):
        remarks.append(result.warning)
    if advice := advice_for(result.warning, effective.options):
        remarks.append(advice)
    when = effective.options.when
    if when and detection.rule_holds and not parse_rule(when).asks_for_importance:  # That needs a change.
        remarks.append(f"the rule '{when}' holds already: the next change will alert if it still does")
    # It has not been checked yet, so it stays due.
    added = replace(outcome.watch, checked_at=None, next_check_at=watch.next_check_at)
    events = tuple(replace(event, new_version_id=0) for event in outcome.events)
    new = NewWatch(added, (version,), has_baseline=True, events=events, rows=outcome.rows)
    return WatchDraft(new, remarks)
