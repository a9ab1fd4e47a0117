"""Say in one short line what changed."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sitesift.document.text import shorten
from sitesift.model.changes import Change, Kind, Op, Record, Span
from sitesift.render.fields import field_movements

MARKUP_CHANGED = "Markup changed"  # In place of a count of changes that nobody has asked for yet.

_MAX_CHARACTERS = 120
_CONTEXT_CHARACTERS = 30
_QUOTED_CHARACTERS = 50
_MAX_SCORED_CHARACTERS = 30  # Longer changes all rank alike.
_WORD = re.compile(r"[^\W\d]{4}")  # Longer than a currency or a unit.
_IMAGE = re.compile(r"\[image\] ?(.*?) ?(\([^()]*\))?")


def summarize(changes: Iterable[Change]) -> str:
    """Such as "Price: 19.99 → 17.49 EUR" or "3 new items". Other kinds show only if no content changed."""
    changes = list(changes)
    content = [change for change in changes if change.kind is Kind.CONTENT]
    if not content:
        kinds = Counter(change.kind for change in changes)
        return ", ".join(counted(number, f"{kind} change") for kind, number in kinds.items()) or "No change"
    return _of_content(content)


def summarize_fields(old: Record, new: Record) -> str:
    """Such as "price 19.99 → 17.49 EUR"."""
    length = 2 * _CONTEXT_CHARACTERS
    moved = field_movements(old, new)
    return (
        ", ".join(f"{each.name} {shorten(each.was, length)} → {shorten(each.now, length)}" for each in moved)
        or "No change"
    )


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _of_content(changes: list[Change]) -> str:
    """A count if items were only added, removed or moved. Otherwise the most important change."""
    changes = _as_a_move(changes)
    changes = [change for change in changes if change.op is not Op.MOVED or change.old_heading] or changes
    if all(change.old_heading for change in changes):
        return _of_moves(changes)
    headings = {(change.old_heading, change.heading) for change in changes}
    if len(headings) == 1 and not changes[0].item:
        # A shared heading adds nothing, and is often the page's own name.
        changes = [replace(change, heading=None) for change in changes]
    ops = {change.op for change in changes}
    if len(ops) == 1 and Op.CHANGED not in ops and (items := _count_items(changes)) > 1:
        return counted(items, "new item") if Op.ADDED in ops else f"{counted(items, 'item')} {changes[0].op}"
    if _is_replacement(changes):
        return _describe(replace(changes[1], op=Op.CHANGED, old=changes[0].old), _MAX_CHARACTERS)
    more = _and_more(len(changes) - 1)
    return _describe(max(changes, key=_importance), _MAX_CHARACTERS - len(more)) + more


def _as_a_move(changes: list[Change]) -> list[Change]:
    """A short value is known by its heading, so under another one the diff has it as removed and added."""
    match sorted(changes, key=lambda change: change.op):
        case [Change(op=Op.ADDED) as added, Change(op=Op.REMOVED) as removed] if added.new == removed.old:
            if added.heading and removed.heading and added.heading != removed.heading:
                return [replace(added, op=Op.MOVED, old_heading=removed.heading)]
    return changes


def _of_moves(changes: list[Change]) -> str:
    """Of blocks that went under another heading."""
    first = changes[0]
    alike = [one for one in changes if (one.old_heading, one.heading) == (first.old_heading, first.heading)]
    moved = shorten(", ".join(change.new or "" for change in alike), _QUOTED_CHARACTERS)
    return f"{moved}: {describe_move(first)}{_and_more(len(changes) - len(alike))}"


def describe_move(change: Change) -> str:
    return f"moved from {_quoted(change.old_heading or '')} to {_quoted(change.heading or '')}"


def _and_more(number: int) -> str:
    return f" (and {counted(number, 'more change')})" if number else ""


def _count_items(changes: Sequence[Change]) -> int:
    """The title of an entry is the heading of its other blocks, so they count as one item."""
    texts = {change.new or change.old for change in changes}
    are_items = all(change.item for change in changes)
    return sum(change.heading not in texts for change in changes) if are_items else 0


def _is_replacement(changes: Sequence[Change]) -> bool:
    neighbours = {(change.place.before, change.place.after) for change in changes}
    return [change.op for change in changes] == [Op.REMOVED, Op.ADDED] and len(neighbours) == 1


def _importance(change: Change) -> float:
    """Added text ranks above removed text, and both rank above images."""
    text = change.new or change.old or ""
    if _IMAGE.fullmatch(text):
        return 0
    if change.old_heading:
        return _MAX_SCORED_CHARACTERS
    if change.words:  # A figure is short, but is often the whole point.
        edited = "".join(piece for op, piece in change.words if op != "kept")
        return _MAX_SCORED_CHARACTERS if _is_figure(edited) else min(len(edited), _MAX_SCORED_CHARACTERS)
    return min(len(text), _MAX_SCORED_CHARACTERS + 1) / (1 if change.new else 2)


def _describe(change: Change, room: int) -> str:
    old, new = change.old or "", change.new or ""
    images = [_IMAGE.fullmatch(text) for text in (old, new) if text]
    if all(images) and (image := images[-1]):
        line = ": ".join(filter(None, (f"Image {change.op}", image[1])))
    elif change.old_heading:
        line = _of_moves([change])
    elif change.op is not Op.CHANGED:
        is_new_item = change.op is Op.ADDED and change.item
        line = f"{'New item' if is_new_item else change.op.capitalize()}: {new or old}"
    else:
        line = _edit(old, new, change.words or ())
        if change.heading and not _WORD.search(line):
            line = f"{shorten(change.heading, _QUOTED_CHARACTERS)}: {line}"
    return shorten(line, room)


def _edit(old: str, new: str, words: Sequence[Span]) -> str:
    """Describe an edit as "old → new", quoting only the edited words of a long text."""
    whole = f"{shorten(old, _QUOTED_CHARACTERS)} → {shorten(new, _QUOTED_CHARACTERS)}"
    if not (stretch := _edited_stretch(words)):
        return whole
    was, now = (_side(words[stretch.start : stretch.stop], without) for without in ("added", "removed"))
    head, tail = _side(words[: stretch.start], "removed"), _side(words[stretch.stop :], "removed")
    before, after = _last_words(head), _first_words(tail)
    if _is_figure(was) and _is_figure(now):
        return f"{before}{was} → {now}{after}"
    if max(len(old), len(new)) <= _CONTEXT_CHARACTERS or not (head or tail):
        return whole
    if was.strip() and now.strip():
        return f"{before}{_quoted(was)} → {_quoted(now)}{after}"
    where = f"after {_quoted(before)}" if len(before) >= len(after) else f"before {_quoted(after)}"
    return f"Added {_quoted(now)} {where}" if now.strip() else f"Removed {_quoted(was)} {where}"


def _quoted(text: str) -> str:
    return f"“{shorten(text.strip(), _QUOTED_CHARACTERS)}”"


def _edited_stretch(words: Sequence[Span]) -> range:
    """The spans from the first edit on, as far as the last that can be quoted with it."""
    edits = [at for at, (op, text) in enumerate(words) if op != "kept" and text.strip()]
    if not edits:
        return range(0)
    start = stop = edits[0]
    for at in edits:
        sizes = (len(_side(words[start : at + 1], without)) for without in ("added", "removed"))
        if at > stop and max(sizes) > _QUOTED_CHARACTERS:
            break
        stop = at + 1
    # Include the text that replaced the last removal.
    return range(start, stop + (stop < len(words) and words[stop][0] == "added"))


def _side(words: Sequence[Span], without: str) -> str:
    return "".join(text for op, text in words if op != without)


def _is_figure(text: str) -> bool:
    return " " not in text and any(map(str.isdigit, text))


def _first_words(text: str) -> str:
    cut = text[:_CONTEXT_CHARACTERS]
    return text if cut == text else f"{cut.rpartition(' ')[0] or cut}…"


def _last_words(text: str) -> str:
    cut = text[-_CONTEXT_CHARACTERS:]
    return text if cut == text else f"…{cut.partition(' ')[2] or cut}"
