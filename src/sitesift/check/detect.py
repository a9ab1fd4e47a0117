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
from sitesift.document.reading import read_source
from sitesift.errors import PageError
from sitesift.model.changes import Change, Kind, Record
from sitesift.model.pages import FetchResult
from sitesift.model.watches import PageState
from sitesift.noise.filtering import MAX_FETCHES, filter_noise
from sitesift.noise.masking import Sample, without_noise
from sitesift.noise.soft_errors import soft_error
from sitesift.rules.conditions import Facts, Rule, parse_rule


def detect(case: CheckInput, replies: Sequence[FetchResult]) -> Detection:
    """Raise PageError if the last reply is no real page."""
    source, baseline = ParsedPage(replies[-1].page), None
    if len(replies) == 1 and case.excerpts_suffice:
        baseline = ParsedPage(case.baseline.reply().page) if case.baseline else None
        if finding := glance(case, replies[0], source, baseline):
            return finding
    return _Assessment(case, replies, source, baseline).finding()


class _Assessment:
    def __init__(
        self,
        case: CheckInput,
        replies: Sequence[FetchResult],
        source: ParsedPage,
        baseline: ParsedPage | None,
    ) -> None:
        self.case = case
        self.options = case.options
        self.replies = replies
        self.reply = replies[-1]
        self.document = read_source(source, self.options)
        self._parsed_baseline = baseline

    def finding(self) -> Detection:
        looks_the_same = all(
            self.case.page.hashes.get(name) == digest
            for name, digest in self.document.hashes.items()
            if name != "bytes"
        )
        if not (looks_the_same or self.options.any_page):
            self._refuse_a_failed_page()
        if self.case.baseline is None:
            finding = self._first()
        elif looks_the_same and len(self.replies) == 1 and not self.case.former_scope:
            finding = Detection(page=self._seen(stored=False))
        else:
            finding = self._compared()
        finding = self._with_fields(
            replace(
                finding,
                title=self.document.title,
                is_html=self.document.format == "html",
                assets=self._assets(),
            )
        )
        if self.options.when and (finding.hashes or finding.assets):
            return self._judged(finding, parse_rule(self.options.when))
        return finding

    def _judged(self, finding: Detection, rule: Rule) -> Detection:
        facts = self._facts(finding)
        came_true = bool(self._movement.lost or self._movement.back) and rule.came_true(
            replace(facts, fields=self.case.state.shown_fields), facts
        )
        return replace(finding, rule_holds=rule.holds(facts), rule_came_true=came_true)

    def _refuse_a_failed_page(self) -> None:
        reason = soft_error(
            self.document,
            (lambda: self._baseline.document) if self.case.baseline else None,
            requested_url=self.case.url,
            browser=self.options.browser,
            changed=self.document.hashes[Kind.CONTENT] != self.case.page.stored_content,
            # An app shell often carries its data for search engines, and that is all that a field needs.
            shell_suffices=self.options.price and bool(self._fields["price"]),
        )
        if reason:
            raise PageError(reason)

    def _first(self) -> Detection:
        remark = "" if self.document.matched else "the selector matches nothing yet"
        return Detection(page=self._seen(stored=True), hashes=self.document.hashes, remark=remark)

    def _compared(self) -> Detection:
        page = self.case.page
        samples = [self._sample(reply) for reply in self.replies]
        sifted = filter_noise(
            self._baseline, samples, page.masks, page.recent, int(self.reply.fetched_at.timestamp())
        )
        changes = () if self._only_the_scope_changed() else tuple(sifted.changes)
        rows = self._row_changes(self.case.baseline)
        stored = bool(sifted.changes or rows or self.case.former_scope or self._movement)
        page = replace(self._seen(stored), masks=sifted.masks_once_stored() if stored else sifted.masks)
        if sifted.hidden:  # The next check must not take a shortcut, or the masks would never be tested.
            known = PageState() if stored else self.case.page
            page = replace(page, hashes=known.hashes, etag=known.etag, last_modified=known.last_modified)
        news = rows if self.options.follows_fields else self.case.wanted(changes)
        return Detection(
            page=with_content_hash(page, self._baseline.document),
            hashes=self.document.hashes if stored else None,
            changes=rows or changes,
            news=self._news_since(self.case.pinned) if news and self.case.pinned else news,
            marks=tuple(sifted.marks),
            refetches=sifted.refetches,
        )

    def _only_the_scope_changed(self) -> bool:
        if not (scope := self.case.former_scope):
            return False
        ends = self._baseline, self._sample(self.reply)
        old, new = (sample._replace(document=read(sample.document.page, scope)) for sample in ends)
        return not self.case.wanted(without_noise(old, new, self.case.page.masks).changes)

    def _with_fields(self, finding: Detection) -> Detection:
        """Fields are read from the whole page, so neither a mask nor an ignored part can hide them."""
        if self._movement and not finding.hashes:
            finding = replace(finding, page=self._seen(stored=True), hashes=self.document.hashes)
        if finding.hashes and self.case.baseline and len(self.replies) == 1:
            finding = replace(finding, refetches=max(finding.refetches, 1))
        if self._movement.lost:  # Some pages leave a value out now and then.
            finding = replace(finding, refetches=max(0, MAX_FETCHES - len(self.replies)))
        return replace(finding, fields=self._fields)

    def _seen(self, stored: bool) -> PageState:
        return self.case.after(self.reply, self.document.hashes, stored=stored)

    def _facts(self, finding: Detection) -> Facts:
        state, since = self.case.state, self.case.last_alerted
        return Facts(
            fields=self._fields,
            alerted_fields=state.alerted_fields or self._fields,
            text="\n".join(block.text for block in self.document.blocks if not block.hidden),
            changes=finding.news or self.case.wanted(finding.changes),
            changes_since_alert=lambda: self._news_since(since) if since else finding.news,
            records=self._moved_records(),
        )

    def _moved_records(self) -> list[tuple[Record, Record]]:
        before = self._records_of(self.case.baseline)
        then = self._records_of(self.case.last_alerted) if self.case.last_alerted else before
        places = [change.place for change in compare_records(then, self._records)]
        formerly = {place.new_index: then[place.old_index] for place in places if place.old_index is not None}
        return [
            (formerly.get(index, row), row) for index, row in enumerate(self._records) if row not in before
        ]

    def _news_since(self, stored: StoredPage) -> tuple[Change, ...]:
        if follows_records(self.options):
            return self._row_changes(stored)
        old = self._sample(stored.reply())
        return self.case.wanted(without_noise(old, self._sample(self.reply), self.case.page.masks).changes)

    def _row_changes(self, stored: StoredPage | None) -> tuple[Change, ...]:
        return tuple(compare_records(self._records_of(stored), self._records))

    def _records_of(self, stored: StoredPage | None) -> list[Record]:
        if stored is None or not follows_records(self.options):
            return []
        try:
            return read_records(self.options, stored.reply().page)
        except PageError:  # The wrapper was replaced since, which must not alert by itself.
            return self._records

    def _assets(self) -> dict[str, Kind] | None:
        if not self.case.asset_kinds or self.document.dom is None:
            return None
        scripts, styles = assets_of(self.document.dom, self.reply.page.address)
        urls = {Kind.BEHAVIORAL: scripts, Kind.COSMETIC: styles}
        return {url: kind for kind in self.case.asset_kinds for url in urls[kind]}

    def _sample(self, reply: FetchResult, parsed: ParsedPage | None = None) -> Sample:
        same = reply.page == self.reply.page
        document = self.document if same else read_source(parsed or ParsedPage(reply.page), self.options)
        return Sample(document, reply.server_time)

    @cached_property
    def _baseline(self) -> Sample:
        assert self.case.baseline
        sample = self._sample(self.case.baseline.reply(), self._parsed_baseline)
        return sample._replace(server_time=self.case.baseline_time())

    @cached_property
    def _fields(self) -> Record:
        return read_fields(self.options, self.reply.page)

    @cached_property
    def _movement(self) -> FieldChanges:
        return FieldChanges.of(self.case.state, self._fields)

    @cached_property
    def _records(self) -> list[Record]:
        return read_records(self.options, self.reply.page) if follows_records(self.options) else []
