"""Turn what a check found into what is written and what is told. No I/O."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, Literal

from sitesift.check.blind_spots import advice_for
from sitesift.check.fields import FieldChanges, with_fields
from sitesift.check.inputs import CheckInput, Detection, ListNews
from sitesift.check.notices import messages_for, with_notes_folded
from sitesift.check.options import EffectiveOptions
from sitesift.check.reviews import field_steps_since_alert, review_request
from sitesift.errors import FetchError, SitesiftError
from sitesift.model.changes import Change, Kind
from sitesift.model.history import DiffContext, Event, EventType
from sitesift.model.items import ItemChanges, ListState, RowUpdate
from sitesift.model.notices import OutboxMessage
from sitesift.model.options import Scope
from sitesift.model.outcomes import CheckResult, NewVersion, Outcome, PageUpdate
from sitesift.model.pages import FetchResult
from sitesift.model.reviews import ReviewRequest
from sitesift.model.urls import without_credentials
from sitesift.model.watches import BLIND_CHECKS_TO_TELL, FAILURES_TO_BREAK, Watch
from sitesift.render.fields import displayed_fields
from sitesift.render.summary import (
    MARKUP_CHANGED,
    TEXT_CHANGED,
    summarize,
    summarize_fields,
    summarize_visual,
)
from sitesift.rules.schedule import next_check, observed

_WAIT_TO_CONFIRM = timedelta(minutes=5)


class OutcomeBuilder:
    """Collects the outcome of one check. Call `failed`, or else `found` or `changed` and then `succeeded`."""

    def __init__(self, watch: Watch, effective: EffectiveOptions, at: datetime) -> None:
        self._before = watch
        self._effective = effective
        self._at = at
        self._events: list[Event] = []
        self._messages: list[OutboxMessage] = []
        self._report: dict[str, Any] = {}
        self._version: NewVersion | None = None
        self._rows: tuple[RowUpdate, ...] = ()
        self._review: ReviewRequest | None = None
        self._has_news = False
        self.watch = replace(watch, checked_at=at, error=None)
        self.pages: Sequence[PageUpdate] = ()

    def failed(self, error: SitesiftError) -> tuple[Outcome, CheckResult]:
        self.watch = replace(self.watch, error=str(error))
        self._remember(failures=self.watch.state.failures + 1)
        if self.watch.state.failures == FAILURES_TO_BREAK:
            self._record(EventType.BROKEN, f"broken: {error}", alert=True)
        elif self.watch.error != self._before.error and not self._before.broken:
            self._record(EventType.FAILED, str(error))
        self._report = {"error": self.watch.error}
        return self._close("error", error.retry_after if isinstance(error, FetchError) else None)

    def succeeded(self) -> tuple[Outcome, CheckResult]:
        before = self._before
        if before.broken:
            self._record(EventType.RECOVERED, "recovered: the page can be checked again", alert=True)
        self._remember(failures=0)
        self._count_blind_checks()
        if before.checked_at and not before.error:
            self._remember(rate=observed(before.state.rate, self._at - before.checked_at, self._has_news))
        types = {event.type for event in self._events}
        if EventType.CHANGED in types:
            return self._close("changed")
        return self._close("first" if EventType.FIRST in types or not before.checked_at else "unchanged")

    def found(
        self, check: CheckInput, detection: Detection, version: NewVersion | None, fetched: FetchResult
    ) -> None:
        self._version = version and replace(version, scope=Scope.part_of(check.options))
        check = replace(check, state=detection.state or check.state)
        self.watch = replace(self.watch, page=detection.page, title=detection.title or self.watch.title)
        previous = check.state.shown_fields
        field_changes = FieldChanges.of(check.state, detection.fields or {})
        if detection.fields is not None:
            self.watch = replace(self.watch, state=with_fields(check.state, detection.fields))
        fields = self.watch.fields
        self._report = {"fields": fields, "previous_fields": previous, "summary": detection.remark}
        if detection.listing:
            self._keep_rows(detection.listing)
        elif detection.hashes and self.watch.state.listing:  # What it remembers falls behind the page.
            self._remember(listing=ListState())

        if check.baseline is None:
            self.first(detection.remark)
        elif detection.changes or detection.is_partial or detection.news or detection.visual or field_changes:
            self._record_change(check, detection, field_changes)
        # Where a field's loss or return alone made the rule true, its alert has these notes as its summary.
        if field_changes.changed or not detection.rule_came_true:
            for note in field_changes.notes(displayed_fields(fields)):
                self._record(EventType.NOTE, note, alert=True)
        if (
            check.baseline
            and fetched.moved_to
            and _without_query(fetched.moved_to) != _without_query(check.state.moved_to or "")
        ):
            moved_to = without_credentials(fetched.moved_to)
            self._record(EventType.NOTE, f"the page has moved for good to {moved_to}", alert=True)
        self._remember(moved_to=fetched.moved_to, cookies=fetched.cookies)

    def found_items(self, news: ListNews, *, first: bool = False, remark: str = "") -> None:
        """Record a list that is not one page's. No item is new at the `first` check."""
        self._keep_rows(replace(news, items=ItemChanges()) if first else news)
        self.remark(remark)
        if first:
            self.first(remark)
        elif news.items:
            alert = bool(news.changes) and news.rule_holds
            self.changed(
                news.summary,
                news.changes,
                alert=alert,
                news=news.changes,
                kinds=[Kind.CONTENT],
                items=news.items,
            )

    def _keep_rows(self, news: ListNews) -> None:
        self._rows = news.updates
        self._remember(listing=news.state)
        self._report["items"] = news.items

    def remark(self, remark: str) -> None:
        self._report["summary"] = remark

    def first(self, remark: str = "") -> None:
        fields = self.watch.fields
        values = ", ".join(
            f"{name} {value or 'not found'}" for name, value in displayed_fields(fields).items()
        )
        self._report["summary"] = "; ".join(filter(None, [values, remark]))
        self._record(EventType.FIRST, self._report["summary"] or "first version", fields=fields)

    def changed(
        self,
        summary: str,
        changes: Sequence[Change],
        *,
        alert: bool,
        news: Sequence[Change] = (),
        since_alert: Sequence[Change] = (),
        kinds: Sequence[Kind] = (),
        pages: Mapping[str, list[str]] | None = None,
        **details: Any,
    ) -> None:
        """Record a change. `details` are further attributes of its event."""
        summary = summary.removeprefix(f"{self.watch.name}: ")  # It is always shown after the name.
        found = {*kinds, *(change.kind for change in changes)}
        kinds = tuple(kind for kind in Kind if kind in found)
        shared: dict[str, Any] = {"kinds": kinds, "pages": dict(pages or {}), "alert": alert}
        self._report |= shared | {"summary": summary, "changes": tuple(changes)}
        self._has_news = self._has_news or alert or bool(news)
        self.watch = replace(self.watch, changed_at=self._at)
        self._record(EventType.CHANGED, summary, news, **shared, **details)
        event = self._events[-1]
        self._review = review_request(self.watch.url, self._effective.options, event, news, since_alert)

    def _record_change(self, check: CheckInput, detection: Detection, field_changes: FieldChanges) -> None:
        state = check.state
        self._has_news = bool(
            detection.news or detection.visual or field_changes.changed or detection.rule_came_true
        )
        alert = self._has_news and detection.rule_holds
        by_fields = summarize_fields(state.fields, state.fields | field_changes.changed)
        listing = detection.listing
        by_text = (listing and listing.summary) or _summary_of_text(check, detection)
        compared_with = check.pinned if detection.news and check.pinned else check.baseline
        by_notes = "; ".join(field_changes.notes(displayed_fields(self.watch.fields)))
        summary = by_fields if field_changes.changed else by_notes or by_text
        if detection.visual:
            by_screenshot = summarize_visual(detection.visual.share)
            summary = f"{summary}; {by_screenshot}" if detection.news or field_changes else by_screenshot
        self.changed(
            summary,
            detection.changes,
            alert=alert,
            news=detection.news,
            since_alert=(*detection.news_since_alert, *field_steps_since_alert(check)),
            kinds=[Kind.CONTENT] if field_changes else [],
            context=_context(check, detection) if detection.is_partial else None,
            old_version_id=compared_with.id if compared_with and self._version else None,
            fields=self.watch.fields,
            previous_fields=state.fields,
            items=listing.items if listing and listing.items and listing.is_whole else None,
            visual=detection.visual,
        )
        self._report |= {"previous_fields": state.fields, "visual": detection.visual}
        if alert:
            self._count_from_here()
        elif check.options.when:
            self._remember(alerted_version_id=state.alerted_version_id or check.page.version_id)

    def _count_from_here(self) -> None:
        """Make this check the last alert, from which rules and `--visual` add up small steps."""
        self._remember(alerted_fields=self.watch.state.fields, alerted_version_id=None)
        # A language model sees no screenshot, so an alert that it may set aside leaves those steps.
        if self._version and self._version.fetched.screenshot and not self._effective.options.about:
            self.watch = replace(self.watch, page=replace(self.watch.page, visual_version_id=None))

    def _count_blind_checks(self) -> None:
        warning, state = self.watch.page.blind_spot, self.watch.state
        checks = (state.blind_checks if warning == self._before.page.blind_spot else 0) + 1 if warning else 0
        self._remember(blind_checks=checks)
        if checks == BLIND_CHECKS_TO_TELL and not state.missing:  # A field's loss has been told already.
            note = f"{warning}, for {checks} checks now. Edit the watch, unless it is waiting for that"
            note = ". ".join(filter(None, [note, advice_for(warning, self._effective.options)]))
            self._record(EventType.NOTE, note, alert=True)

    def _remember(self, **state: Any) -> None:
        self.watch = replace(self.watch, state=replace(self.watch.state, **state))

    def _record(self, type_: EventType, summary: str, news: Sequence[Change] = (), **details: Any) -> None:
        texts = tuple(text for change in news for text in (change.new, change.old) if text)
        event = Event(
            watch_id=self.watch.id, at=self._at, type=type_, summary=summary, texts=texts, **details
        )
        self._events.append(event)
        if event.alert and not self._effective.options.muted:
            self._messages += messages_for(self.watch, self._effective, event, news)

    def _close(
        self, status: Literal["first", "unchanged", "changed", "error"], retry_after: float | None = None
    ) -> tuple[Outcome, CheckResult]:
        watch, options, at = self.watch, self._effective.options, self._at
        rate, failures = watch.state.rate, watch.state.failures
        due = next_check(
            options.every,
            options.timezone,
            at,
            watch_id=watch.id,
            rate=rate,
            failures=failures,
            retry_after=retry_after,
        )
        if watch.page.pending and options.is_scheduled and not failures:
            due = min(due, at + _WAIT_TO_CONFIRM)
        outcome = Outcome(
            watch=replace(watch, next_check_at=due),
            version=self._version,
            pages=tuple(self.pages),
            rows=self._rows,
            events=tuple(self._events),
            messages=with_notes_folded(self._messages),
            review=self._review,
        )
        if options.follows_items or (watch.state.listing and watch.state.listing.source):
            self._report.setdefault("items", ItemChanges())
        result = CheckResult(
            id=watch.id,
            name=watch.name,
            url=watch.url,
            checked_at=at,
            status=status,
            warning=watch.warning,
            **self._report,
        )
        return outcome, result


def _summary_of_text(check: CheckInput, detection: Detection) -> str:
    """A change that cannot alert gets its headline when someone looks: see `service.events.with_details`."""
    if not (changes := detection.news or detection.changes):
        return MARKUP_CHANGED
    is_deferred = detection.is_partial and not (detection.news or check.options.follows_text)
    return TEXT_CHANGED if is_deferred else summarize(changes)


def _context(check: CheckInput, detection: Detection) -> DiffContext:
    masks = tuple(mask for mask in detection.page.masks if not mask.disabled)
    return DiffContext(int(check.baseline_time().timestamp()), Scope.part_of(check.options), masks)


def _without_query(url: str) -> str:
    """Some redirects add a new session id each time."""
    return re.split("[?;#]", url)[0]
