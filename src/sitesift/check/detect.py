"""Find what changed on a page. All the CPU work of a check is here, and none of its I/O.

parse → error page? → detect (text, items, fields, screenshot) → drop noise → rule
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING

from sitesift.check.blind_spots import blind_spot
from sitesift.check.block_links import with_links
from sitesift.check.fields import (
    FieldChanges,
    read_fields,
    reads_scripts,
    reread,
)
from sitesift.check.frames import unread_frame
from sitesift.check.inputs import CheckInput, Detection, StoredPage
from sitesift.check.reader import PageReader
from sitesift.check.unflattened import changes_in_flattened_parts
from sitesift.check.visual import detect_visual
from sitesift.diffing.importance import rated
from sitesift.diffing.scripts import scripts_hash
from sitesift.document import Document
from sitesift.document.formats import DOCUMENT_FORMATS
from sitesift.document.links import assets_of
from sitesift.document.reading import read_parsed
from sitesift.document.segments import TextStyle
from sitesift.errors import PageError
from sitesift.model.changes import Change, Kind, Record
from sitesift.model.pages import FetchResult
from sitesift.model.watches import PageState
from sitesift.noise.filtering import FETCHES_TO_CONFIRM, MAX_FETCHES, filter_noise
from sitesift.noise.masking import FilteredDiff, Sample
from sitesift.noise.soft_errors import soft_error
from sitesift.rules.conditions import Facts
from sitesift.rules.parser import parse_rule, rule_of

if TYPE_CHECKING:
    from sitesift.check.items.detector import ItemDetector

_MAX_VERDICTS = 5000  # Blocks. The state is written at every check, so it must stay small.


def detect(check: CheckInput, fetches: Sequence[FetchResult]) -> Detection:
    """What the last of a check's fetches so far shows. PageError if it brought no real page."""
    pages = PageReader(check, fetches[-1])
    document = pages.latest.document
    format_plugin = _format_plugin(check, document)
    fields = read_fields(check.options, document.source, lambda: fetches[-1].fetched_at)
    if check.baseline and FieldChanges.of(check.state, fields):
        # An upgrade may read fields better than the code that stored them, which is no change of the page.
        check = replace(check, state=reread(check.state, pages.baseline_fields()))
    field_changes = FieldChanges.of(check.state, fields)

    # The page may differ from the baseline by a clock, and yet be as the last check saw it.
    is_as_last_seen = document.has_hashes(check.page.hashes)
    if not (is_as_last_seen or check.options.any_page):
        _refuse_soft_error(check, pages, fields)

    items = _item_detector(check, pages, fetches)
    visual = detect_visual(check, pages, fetches)
    has_moved = bool(field_changes or (items and items.has_news) or visual.must_store)
    must_compare = check.former_scope or has_moved or check.page.has_clock_due(pages.latest.server_time)
    if check.baseline is None:
        detection = _empty_detection(check, fetches[-1], document, store=True)
    elif is_as_last_seen and len(fetches) == 1 and not must_compare:
        detection = _empty_detection(check, fetches[-1], document, store=False)
    else:
        detection = _compared(check, pages, fetches, field_changes, has_moved=has_moved)

    unseen = blind_spot(check.options, document, fields, items.blind_spot if items else "")
    unseen = unseen or unread_frame(check.options, document, fields)
    page = replace(
        detection.page,
        blind_spot=unseen,
        list_warning=items.list_warning if items else "",
        looked_for=check.looks_for,
        format_plugin=format_plugin,
    )
    detection = replace(
        detection, page=page, state=check.state, fields=fields, assets=_assets(check, document)
    )
    detection = visual.applied_to(check, detection, len(fetches))
    if items:
        detection = items.applied_to(detection, _facts(check, pages, detection))
    else:
        detection = _with_rule_applied(check, pages, detection, field_changes)
    return _with_news_since_alert(check, pages, detection)


def _format_plugin(check: CheckInput, document: Document) -> str:
    """The plug-in that was chosen for the page. PageError if the last check's is gone: all would differ."""
    if check.options.read_as:
        return ""
    if (former := check.page.format_plugin) and not DOCUMENT_FORMATS.has_plugin(former):
        raise PageError(
            f"the plug-in for the document format {former!r} is gone: install it, or set --read-as text"
        )
    return "" if document.format in DOCUMENT_FORMATS.built_in else document.format


def _item_detector(
    check: CheckInput, pages: PageReader, fetches: Sequence[FetchResult]
) -> "ItemDetector | None":
    options = check.options
    is_of_text = options.is_plain and Kind.CONTENT in options.kinds
    if not (check.follows_list or (is_of_text and pages.latest.document.format == "feed")):
        return None
    from sitesift.check.items.detector import ItemDetector  # Slow to import, and most watches do without it.

    return ItemDetector(check, pages, fetches)


def _refuse_soft_error(check: CheckInput, pages: PageReader, fields: Record) -> None:
    document = pages.latest.document
    reason = soft_error(
        document,
        (lambda: pages.baseline.document) if check.baseline else None,
        requested_url=check.url,
        browser=check.options.browser,
        changed=document.content_hash != check.page.stored_content,
        # An app shell often carries its data, and that is all that a field or a JSONPath needs.
        shell_suffices=(check.options.price and bool(fields["price"]))
        or document.shows_script_data
        or reads_scripts(check.options),
    )
    if reason:
        raise PageError(reason)


def _compared(
    check: CheckInput,
    pages: PageReader,
    fetches: Sequence[FetchResult],
    field_changes: FieldChanges,
    *,
    has_moved: bool,
) -> Detection:
    """Compare the text with the baseline's, and say how many more fetches must confirm what was found.

    `has_moved` says that a field, an item or the screenshot has changed.
    """
    now = int(fetches[-1].fetched_at.timestamp())
    samples = list(map(pages.sample, fetches))
    text = filter_noise(pages.baseline, samples, check.page, check.reported_kinds, now)
    is_fuller = pages.latest.document.styles.is_computed and not pages.baseline.document.styles.is_computed
    store = bool(text.diff or has_moved or check.former_scope or is_fuller)

    if not store:
        check = replace(check, page=check.page.rehashed(pages.baseline.document.content_hash))
    detection = _empty_detection(check, fetches[-1], pages.latest.document, store=store)
    masks = text.masks_once_stored() if store else text.masks
    page = replace(detection.page, masks=masks, clocks=text.clocks)
    if text.diff.hidden:  # The next check must get past the gate, or the masks would never be tested.
        known = PageState() if store else check.page
        page = replace(page.with_validators(known.validators), hashes=known.hashes)

    is_reportable = bool(text.diff) and not _only_the_scope_changed(check, pages)
    details = check.details or bool(text.diff.withheld)  # Two versions cannot show what was withheld.
    changes = text.diff.changes(list(Kind) if details else check.reported_kinds) if is_reportable else ()
    options = check.options
    if options.follows_text or details or (options.when and parse_rule(options.when).asks_for_importance):
        changes = _rated(check, text.diff, changes)
    news = check.wanted(changes) if options.follows_text else ()

    # Some pages leave a value out now and then, so a field's loss takes the most fetches.
    needed = MAX_FETCHES if field_changes.lost else FETCHES_TO_CONFIRM if store else 1
    return replace(
        detection,
        page=page,
        changes=changes,
        is_partial=is_reportable and not details,
        news=_news_since(check, pages, check.pinned) if news and check.pinned else news,
        doubtful=_doubtful(pages) if news and check.options.site else frozenset(),
        signatures=tuple(text.signatures),
        refetches=max(text.refetches, needed - len(fetches)),
    )


def _doubtful(pages: PageReader) -> frozenset[str]:
    frames = (end.document.frame for end in (pages.baseline, pages.latest))
    return frozenset(text for frame in frames if frame for text in frame.doubtful)


def _empty_detection(
    check: CheckInput, fetched: FetchResult, document: Document, *, store: bool
) -> Detection:
    """The page's new state and hashes, with no changes. `store` makes it the baseline."""
    # The next check can read a stored page again, so its slow hashes of markup wait for `History.hashed`.
    # A site's are worked out now, since listing its versions would have thousands to hash.
    if store and not check.options.site:
        hashes = {
            "content": document.content_hash,
            "blocks": document.blocks_hash,
            "scripts": scripts_hash(document),
            "bytes": document.page.digest,
        }
    else:
        hashes = document.hashes
    return Detection(
        page=replace(
            check.after(fetched, hashes, stored=store), verdicts=_verdicts(check, document, store=store)
        ),
        hashes=hashes if store else None,
        title=document.title,
        is_html=document.format == "html",
    )


def _verdicts(check: CheckInput, document: Document, *, store: bool) -> dict[str, str]:
    """Those to keep, so that the next check judges neither the baseline nor the same texts again."""
    if not document.frame:
        return {}
    known = dict(islice(check.page.verdicts.items(), 0 if store else 1)) | document.frame.verdicts
    return {digest: verdicts for digest, verdicts in known.items() if len(verdicts) <= _MAX_VERDICTS}


def _only_the_scope_changed(check: CheckInput, pages: PageReader) -> bool:
    """Whether the scope was edited, and every difference lies outside the previous one."""
    if not (scope := check.former_scope):
        return False
    ends = pages.baseline, pages.latest
    old, new = (Sample(read_parsed(end.document.source, scope), end.server_time) for end in ends)
    return not FilteredDiff(old, new, check.page.masks, check.page.clocks).changes(check.options.kinds)


def _news_since(check: CheckInput, pages: PageReader, since: StoredPage) -> tuple[Change, ...]:
    """The changes that the user asked for, counted from a version before the baseline."""
    is_flattened = check.is_flattened(since)
    latest = pages.latest if is_flattened else pages.latest_unflattened
    diff = FilteredDiff(pages.sample(since.fetched()), latest, check.page.masks, check.page.clocks)
    news = _rated(check, diff, diff.changes(check.options.kinds))
    return news if is_flattened else (*news, *changes_in_flattened_parts(check, pages, besides=news))


def _rated(check: CheckInput, diff: FilteredDiff, changes: Sequence[Change]) -> tuple[Change, ...]:
    old, new = diff.comparison.old, diff.comparison.new
    return rated(with_links(changes, new) if check.options.notify else changes, old, new)


def _assets(check: CheckInput, document: Document) -> dict[str, Kind] | None:
    """The scripts and style sheets that the watch's kinds of change need fetched."""
    if not check.asset_kinds or document.dom is None:
        return None
    scripts, styles = assets_of(document.dom, document.page.address)
    urls = {Kind.BEHAVIORAL: scripts, Kind.COSMETIC: styles}
    return {url: kind for kind in check.asset_kinds for url in urls[kind]}


def _with_rule_applied(
    check: CheckInput, pages: PageReader, detection: Detection, field_changes: FieldChanges
) -> Detection:
    if not (check.options.when and (detection.hashes or detection.assets)):
        return detection
    rule, facts = parse_rule(check.options.when), _facts(check, pages, detection)
    came_true = bool(field_changes.lost or field_changes.back) and rule.came_true(
        replace(facts, fields=check.state.shown_fields), facts
    )
    return replace(detection, rule_holds=rule.holds(facts), rule_came_true=came_true)


def _with_news_since_alert(check: CheckInput, pages: PageReader, detection: Detection) -> Detection:
    rule, since = rule_of(check.options.when), check.last_alerted
    may_be_set_aside = check.options.about and detection.news and detection.rule_holds
    if not (may_be_set_aside and since and rule and rule.asks_for_size):
        return detection
    return replace(detection, news_since_alert=_news_since(check, pages, since))


def _facts(check: CheckInput, pages: PageReader, detection: Detection) -> Facts:
    fields, since = detection.fields or {}, check.last_alerted
    return Facts(
        fields=fields,
        alerted_fields=check.state.alerted_fields or fields,
        text=cache(partial(_shown_text, pages.latest.document)),
        changes=detection.news or check.wanted(detection.changes),
        changes_since_alert=lambda: _news_since(check, pages, since) if since else detection.news,
    )


def _shown_text(document: Document) -> str:
    shown = (block for block in document.blocks if not block.hidden)
    return "\n".join(filter(None, (block.text_without([TextStyle.CONCEALED]) for block in shown)))
