"""Read the fetches of a page so far, and find what changed. All the CPU work of a check is here."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from sitesift.check.fields import FieldChanges, follows_records, read_fields, read_records
from sitesift.check.glancing import glance, with_content_hash
from sitesift.check.inputs import CheckInput, Detection, StoredPage
from sitesift.diffing.records import compare_records
from sitesift.document import read
from sitesift.document.links import assets_of
from sitesift.document.parsed import ParsedPage
from sitesift.document.reading import read_parsed
from sitesift.errors import PageError
from sitesift.model.changes import Change, Kind, Record
from sitesift.model.pages import FetchResult
from sitesift.model.watches import PageState
from sitesift.noise.filtering import MAX_FETCHES, filter_noise
from sitesift.noise.masking import Sample, without_noise
from sitesift.noise.soft_errors import soft_error
from sitesift.rules.conditions import Facts, Rule, parse_rule


def detect(check: CheckInput, fetches: Sequence[FetchResult]) -> Detection:
    """Raise PageError if the last fetch brought no real page."""
    source, baseline = ParsedPage(fetches[-1].page), None
    if len(fetches) == 1 and check.excerpts_suffice:
        baseline = ParsedPage(check.baseline.fetched().page) if check.baseline else None
        if detection := glance(check, fetches[0], source, baseline):
            return detection
    return _Assessment(check, fetches, source, baseline).detection()


class _Assessment:
    def __init__(
        self,
        check: CheckInput,
        fetches: Sequence[FetchResult],
        source: ParsedPage,
        baseline: ParsedPage | None,
    ) -> None:
        self.check = check
        self.options = check.options
        self.fetches = fetches
        self.fetched = fetches[-1]
        self.document = read_parsed(source, self.options)
        self._parsed_baseline = baseline

    def detection(self) -> Detection:
        looks_the_same = all(
            self.check.page.hashes.get(name) == digest
            for name, digest in self.document.hashes.items()
            if name != "bytes"
        )
        if not (looks_the_same or self.options.any_page):
            self._refuse_a_failed_page()
        if self.check.baseline is None:
            detection = self._first()
        elif looks_the_same and len(self.fetches) == 1 and not self.check.former_scope:
            detection = Detection(page=self._seen(stored=False))
        else:
            detection = self._compared()
        detection = self._with_fields(
            replace(
                detection,
                title=self.document.title,
                is_html=self.document.format == "html",
                assets=self._assets(),
            )
        )
        if self.options.when and (detection.hashes or detection.assets):
            return self._judged(detection, parse_rule(self.options.when))
        return detection

    def _judged(self, detection: Detection, rule: Rule) -> Detection:
        facts = self._facts(detection)
        came_true = bool(self._movement.lost or self._movement.back) and rule.came_true(
            replace(facts, fields=self.check.state.shown_fields), facts
        )
        return replace(detection, rule_holds=rule.holds(facts), rule_came_true=came_true)

    def _refuse_a_failed_page(self) -> None:
        reason = soft_error(
            self.document,
            (lambda: self._baseline.document) if self.check.baseline else None,
            requested_url=self.check.url,
            browser=self.options.browser,
            changed=self.document.hashes[Kind.CONTENT] != self.check.page.stored_content,
            # An app shell often carries its data for search engines, and that is all that a field needs.
            shell_suffices=self.options.price and bool(self._fields["price"]),
        )
        if reason:
            raise PageError(reason)

    def _first(self) -> Detection:
        remark = "" if self.document.matched else "the selector matches nothing yet"
        return Detection(page=self._seen(stored=True), hashes=self.document.hashes, remark=remark)

    def _compared(self) -> Detection:
        page = self.check.page
        samples = [self._sample(fetched) for fetched in self.fetches]
        sifted = filter_noise(
            self._baseline, samples, page.masks, page.recent, int(self.fetched.fetched_at.timestamp())
        )
        changes = () if self._only_the_scope_changed() else tuple(sifted.changes)
        rows = self._row_changes(self.check.baseline)
        stored = bool(sifted.changes or rows or self.check.former_scope or self._movement)
        page = replace(self._seen(stored), masks=sifted.masks_once_stored() if stored else sifted.masks)
        if sifted.hidden:  # The next check must not take a shortcut, or the masks would never be tested.
            known = PageState() if stored else self.check.page
            page = replace(page, hashes=known.hashes, etag=known.etag, last_modified=known.last_modified)
        news = rows if self.options.follows_fields else self.check.wanted(changes)
        return Detection(
            page=with_content_hash(page, self._baseline.document),
            hashes=self.document.hashes if stored else None,
            changes=rows or changes,
            news=self._news_since(self.check.pinned) if news and self.check.pinned else news,
            signatures=tuple(sifted.signatures),
            refetches=sifted.refetches,
        )

    def _only_the_scope_changed(self) -> bool:
        if not (scope := self.check.former_scope):
            return False
        ends = self._baseline, self._sample(self.fetched)
        old, new = (sample._replace(document=read(sample.document.page, scope)) for sample in ends)
        return not self.check.wanted(without_noise(old, new, self.check.page.masks).changes)

    def _with_fields(self, detection: Detection) -> Detection:
        """Fields are read from the whole page, so neither a mask nor an ignored part can hide them."""
        if self._movement and not detection.hashes:
            detection = replace(detection, page=self._seen(stored=True), hashes=self.document.hashes)
        if detection.hashes and self.check.baseline and len(self.fetches) == 1:
            detection = replace(detection, refetches=max(detection.refetches, 1))
        if self._movement.lost:  # Some pages leave a value out now and then.
            detection = replace(detection, refetches=max(0, MAX_FETCHES - len(self.fetches)))
        return replace(detection, fields=self._fields)

    def _seen(self, stored: bool) -> PageState:
        return self.check.after(self.fetched, self.document.hashes, stored=stored)

    def _facts(self, detection: Detection) -> Facts:
        state, since = self.check.state, self.check.last_alerted
        return Facts(
            fields=self._fields,
            alerted_fields=state.alerted_fields or self._fields,
            text="\n".join(block.text for block in self.document.blocks if not block.hidden),
            changes=detection.news or self.check.wanted(detection.changes),
            changes_since_alert=lambda: self._news_since(since) if since else detection.news,
            records=self._moved_records(),
        )

    def _moved_records(self) -> list[tuple[Record, Record]]:
        before = self._records_of(self.check.baseline)
        then = self._records_of(self.check.last_alerted) if self.check.last_alerted else before
        places = [change.place for change in compare_records(then, self._records)]
        formerly = {place.new_index: then[place.old_index] for place in places if place.old_index is not None}
        return [
            (formerly.get(index, row), row) for index, row in enumerate(self._records) if row not in before
        ]

    def _news_since(self, stored: StoredPage) -> tuple[Change, ...]:
        if follows_records(self.options):
            return self._row_changes(stored)
        old = self._sample(stored.fetched())
        return self.check.wanted(
            without_noise(old, self._sample(self.fetched), self.check.page.masks).changes
        )

    def _row_changes(self, stored: StoredPage | None) -> tuple[Change, ...]:
        return tuple(compare_records(self._records_of(stored), self._records))

    def _records_of(self, stored: StoredPage | None) -> list[Record]:
        if stored is None or not follows_records(self.options):
            return []
        try:
            return read_records(self.options, stored.fetched().page)
        except PageError:  # The wrapper was replaced since, which must not alert by itself.
            return self._records

    def _assets(self) -> dict[str, Kind] | None:
        if not self.check.asset_kinds or self.document.dom is None:
            return None
        scripts, styles = assets_of(self.document.dom, self.fetched.page.address)
        urls = {Kind.BEHAVIORAL: scripts, Kind.COSMETIC: styles}
        return {url: kind for kind in self.check.asset_kinds for url in urls[kind]}

    def _sample(self, fetched: FetchResult, parsed: ParsedPage | None = None) -> Sample:
        same = fetched.page == self.fetched.page
        document = self.document if same else read_parsed(parsed or ParsedPage(fetched.page), self.options)
        return Sample(document, fetched.server_time)

    @cached_property
    def _baseline(self) -> Sample:
        assert self.check.baseline
        sample = self._sample(self.check.baseline.fetched(), self._parsed_baseline)
        return sample._replace(server_time=self.check.baseline_time())

    @cached_property
    def _fields(self) -> Record:
        return read_fields(self.options, self.fetched.page)

    @cached_property
    def _movement(self) -> FieldChanges:
        return FieldChanges.of(self.check.state, self._fields)

    @cached_property
    def _records(self) -> list[Record]:
        return read_records(self.options, self.fetched.page) if follows_records(self.options) else []
