"""Self-contained HTML files that show a comparison."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from html import escape
from string import Template

from sitesift.document import Document
from sitesift.model.changes import Change, Kind
from sitesift.model.url_secrets import without_secrets
from sitesift.render.assets import asset
from sitesift.render.canvas import Canvas
from sitesift.render.direction import isolated
from sitesift.render.excerpts import excerpt
from sitesift.render.pages import draw_merged, highlighted
from sitesift.render.sanitising import content_policy
from sitesift.render.sections import OUTSIDE_MAIN_CONTENT, numbered_by_section
from sitesift.render.summary import summarize

_FEW_CHANGES = 10
_WRAPPERS = {"kept": "{}", "added": "<ins>{}</ins>", "removed": "<del>{}</del>"}


def report_of(
    old: Document,
    new: Document,
    changes: Sequence[Change],
    *,
    labels: tuple[str, str] | None = None,
    remote: bool = False,
) -> str:
    """Side by side, merged, and as a list. Images and style sheets load only with `remote`."""
    views = highlighted(old, new, changes, load=str if remote else None)
    script = asset("report.js")
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    return Template(asset("report.html")).substitute(
        _about(old, new, changes, labels),
        policy=f"{content_policy(loads=remote)}; script-src 'sha256-{script_hash}'",
        style=asset("report.css"),
        script=script,
        kinds=_kind_switches(changes),
        changes="\n".join(_list_items(changes)),
        **{f"{name}_page": escape(page) for name, page in views._asdict().items()},
    )


def redline_of(
    old: Document, new: Document, changes: Sequence[Change], *, labels: tuple[str, str] | None = None
) -> str:
    """The whole text with its changes of content marked, for printing. `labels` name the versions."""
    content = [change for change in changes if change.kind is Kind.CONTENT]
    canvas = Canvas(new, text_only=True)
    draw_merged(canvas, old, new, content)
    return Template(asset("redline.html")).substitute(
        _about(old, new, content, labels),
        policy=content_policy(loads=False),
        old_hash=old.hashes["bytes"],
        new_hash=new.hashes["bytes"],
        text=canvas.markup(),
    )


def words_html(change: Change) -> str:
    """An excerpt of the change, with <ins> and <del>."""
    return "".join(_WRAPPERS[op].format(escape(text)) for op, text in excerpt(change))


def _about(
    old: Document, new: Document, changes: Sequence[Change], labels: tuple[str, str] | None
) -> dict[str, str]:
    old_label, new_label = map(without_secrets, labels or (old.page.address, new.page.address))
    texts = {
        "title": new.title or old.title or "Changes",
        "summary": isolated(summarize(changes)),
        "old_label": old_label,
        "new_label": new_label,
    }
    return {name: escape(text) for name, text in texts.items()}


def _kind_switches(changes: Sequence[Change]) -> str:
    """Among many changes, the other kinds mostly came along with the content, so they start switched off."""
    counts = Counter(change.kind for change in changes)
    shown = [Kind.CONTENT] if Kind.CONTENT in counts and len(changes) > _FEW_CHANGES else counts
    return "".join(
        f'<label class="kind {kind}"><input type="checkbox" value="{kind}"{" checked" * (kind in shown)}>'
        f" {kind} <b>{number:,}</b></label>"
        for kind, number in counts.items()
    )


def _list_items(changes: Sequence[Change]) -> Iterator[str]:
    for section, numbers in numbered_by_section(changes):
        title = OUTSIDE_MAIN_CONTENT if section.in_frame else section.title
        for number, change in zip(numbers, section.changes, strict=True):
            yield _list_item(number, change, " → ".join(filter(None, (change.old_heading, title))))


def _list_item(number: int, change: Change, title: str) -> str:
    under = f'<span class="under">{escape(title)}</span>' if title else ""
    return (
        f'<li class="{change.kind}" data-change="{number}" tabindex="0"><span class="about">'
        f'<span class="label">{change.kind} {change.op}</span>{under}</span>'
        f'<p dir="auto">{words_html(change)}</p></li>'
    )
