"""What a crawl has found so far, and which of it belongs to the site's template. No I/O."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any

from sitesift.check.notices import abbreviated
from sitesift.model.changes import Change, Kind
from sitesift.render.summary import counted, summarize

_MAX_CHANGES_A_PAGE = 200
_FIRST_EXAMPLES = 20  # Past these, a page is quoted only for an edit that no other shows.
_MAX_EXAMPLES = 100
_MIN_PAGES_OF_A_TEMPLATE = 3
_DOUBTFUL = "?"  # Before the signature of an edit that may be of the frame.


@dataclass(frozen=True, slots=True)
class SiteChanges:
    summary: str
    changes: list[Change]
    pages: dict[str, list[str]]


@dataclass
class CrawlProgress:
    """Made of JSON values only, so that it can be stored as it is."""

    pages: int = 0
    failed: int = 0
    added: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    edits: dict[str, list[str]] = field(default_factory=dict)  # By URL: the signatures of its news.
    examples: dict[str, list[dict[str, Any]]] = field(default_factory=dict)  # Those changes, for some URLs.
    kinds: list[str] = field(default_factory=list)  # Of all changes, news or not.
    files: dict[str, str] = field(default_factory=dict)  # The scripts and style sheets, with their kinds.
    blind_spot: str = ""  # What has matched nothing on every page so far.

    def count_page(self, blind_spot: str) -> None:
        self.blind_spot = blind_spot if not self.pages or blind_spot == self.blind_spot else ""
        self.pages += 1

    def note(
        self, url: str, changes: Sequence[Change], news: Sequence[Change], doubtful: Set[str] = frozenset()
    ) -> None:
        """`doubtful` are the texts that were taken for main content, and might as well be frame."""
        self.kinds = sorted({*self.kinds, *(change.kind.value for change in changes)})
        if news := news[:_MAX_CHANGES_A_PAGE]:
            seen = {signature for known in self.examples for signature in self.edits[known]}
            self.edits[url] = [
                _DOUBTFUL * (_texts(change) <= doubtful) + _signature(change) for change in news
            ]
            if len(self.examples) < _FIRST_EXAMPLES or (
                len(self.examples) < _MAX_EXAMPLES and {*self.edits[url]} - seen
            ):
                self.examples[url] = [abbreviated(change).to_json() for change in news]

    def news(self, of_files: Sequence[Change]) -> SiteChanges:
        """An edit that half the pages share is told once, or not at all if it may be of the frame."""
        spread = Counter(signature for signatures in self.edits.values() for signature in set(signatures))
        least = max(_MIN_PAGES_OF_A_TEMPLATE, self.pages / 2)
        shared = {signature: count for signature, count in spread.items() if count >= least}
        told = {
            signature: count for signature, count in shared.items() if not signature.startswith(_DOUBTFUL)
        }
        pages = {
            "added": sorted(self.added),
            "removed": sorted(self.removed),
            "changed": sorted(url for url, edits in self.edits.items() if set(edits) - shared.keys()),
        }
        examples = [
            (signature, _under(Change.from_json(example), "On most pages" if signature in shared else url))
            for url in sorted(self.examples)
            for signature, example in zip(self.edits[url], self.examples[url], strict=True)
        ]
        template = list({signature: change for signature, change in examples if signature in told}.values())
        changes = [
            *template,
            *of_files,
            *(change for signature, change in examples if signature not in shared),
        ]

        parts = [f"{counted(len(urls), 'page')} {what}" for what, urls in pages.items() if urls]
        if told:
            parts.append(f"on {counted(max(told.values()), 'page')}: {summarize(template)}")
        if of_files:
            parts.append(f"{counted(len(of_files), 'file')} changed")
        return SiteChanges(", ".join(parts), changes, {what: urls for what, urls in pages.items() if urls})

    @property
    def all_kinds(self) -> list[Kind]:
        return [*map(Kind, self.kinds), *[Kind.CONTENT] * bool(self.added or self.removed)]


def _under(change: Change, heading: str) -> Change:
    return replace(change, heading=heading, section=heading)


def _texts(change: Change) -> set[str]:
    return set(filter(None, (change.old, change.new))) or {""}


def _signature(change: Change) -> str:
    """Of the edited words alone, since a template's line may also hold each page's own name."""
    edit = [span for span in change.words if span[0] != "kept"] if change.words else (change.old, change.new)
    return sha256(ascii((change.op.value, change.kind.value, edit)).encode()).hexdigest()[:12]
