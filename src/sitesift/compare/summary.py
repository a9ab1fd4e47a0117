"""Say in one short line what changed."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from sitesift.compare.records import value_text
from sitesift.document.text import shorten
from sitesift.model.changes import Change, Kind, Op, Record, Span

_MOST_CHARACTERS = 120
_CONTEXT_CHARACTERS = 30
_MOST_EDITS_SPELLED = 2


def summarize(changes: Iterable[Change]) -> str:
    """Such as "Price: 19.99 → 17.49 EUR" or "3 new items". Content, where any changed, speaks for all."""
    changes = list(changes)
    content = [change for change in changes if change.kind is Kind.CONTENT]
    if not content:
        kinds = Counter(change.kind for change in changes)
        return ", ".join(counted(number, f"{kind} change") for kind, number in kinds.items()) or "No change"
    return shorten(_of_content(content), _MOST_CHARACTERS)


def summarize_fields(old: Record, new: Record) -> str:
    """Such as "price 19.99 → 17.49"."""
    changed = [name for name in {**new, **old} if old.get(name) != new.get(name)]
    sides = [
        [shorten(value_text(record.get(name)), 2 * _CONTEXT_CHARACTERS) for record in (old, new)]
        for name in changed
    ]
    return (
        ", ".join(f"{name} {was} → {now}" for name, (was, now) in zip(changed, sides, strict=True))
        or "No change"
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _of_content(changes: Sequence[Change]) -> str:
    first, last, ops = changes[0], changes[-1], [change.op for change in changes]
    if ops == [Op.ADDED]:
        return f"{'New item' if first.item else 'Added'}: {first.new}"
    if ops == [Op.REMOVED]:
        return f"Removed: {first.old}"
    if ops == [Op.REMOVED, Op.ADDED] and (first.place.before, first.place.after) == (
        last.place.before,
        last.place.after,
    ):
        return " → ".join(shorten(text or "", _MOST_CHARACTERS // 2 - 2) for text in (first.old, last.new))
    edited = [change for change in changes if change.op is Op.CHANGED and change.words]
    if edited and (len(edited) == len(changes) or len(changes) <= _MOST_EDITS_SPELLED):
        more = f" (and {len(changes) - 1:,} more)" if len(changes) > 1 else ""
        return shorten(_edit(edited[0].words or ()), _MOST_CHARACTERS - len(more)) + more
    return ", ".join(
        filter(None, (_count(op, [change for change in changes if change.op is op]) for op in Op))
    )


def _count(op: Op, changes: list[Change]) -> str:
    if not changes:
        return ""
    if not all(change.item for change in changes):
        return f"{counted(len(changes), 'block')} {op}"
    # The title of an entry is the heading of its other blocks, so they count as one item.
    texts = {change.new or change.old for change in changes}
    items = sum(change.heading not in texts for change in changes) or 1
    return counted(items, "new item") if op is Op.ADDED else f"{counted(items, 'item')} {op}"


def _edit(words: Sequence[Span]) -> str:
    groups = [(kept, list(spans)) for kept, spans in groupby(words, lambda span: span[0] == "kept")]
    pieces = []
    for index, (kept, spans) in enumerate(groups):
        if kept:
            pieces.append(_context(spans[0][1], first=index == 0, last=index == len(groups) - 1))
        else:
            old, new = ("".join(text for op, text in spans if op == side) for side in ("removed", "added"))
            pieces.append(_replacement(old, new))
    return " ".join("".join(pieces).split())


def _replacement(old: str, new: str) -> str:
    """Words are quoted, to show how far the edit reaches. A figure needs no quotes."""
    was, now = (shorten(text.strip(), 2 * _CONTEXT_CHARACTERS) for text in (old, new))
    if not was and not now:
        return " "
    if all(" " not in text and any(map(str.isdigit, text)) for text in (was, now)):
        spelled = f"{was} → {now}"
    else:
        spelled = f"“{was}” → “{now}”" if was and now else f"+“{now}”" if now else f"−“{was}”"
    shown = new or old
    return " " * shown.startswith(" ") + spelled + " " * shown.endswith(" ")


def _context(text: str, *, first: bool, last: bool) -> str:
    if len(text) <= _CONTEXT_CHARACTERS * (1 if first or last else 2):
        return text
    head, tail = text[:_CONTEXT_CHARACTERS], text[-_CONTEXT_CHARACTERS:]
    head, tail = head.rpartition(" ")[0] or head, tail.partition(" ")[2] or tail
    return f"{'' if first else head}…{'' if last else tail}"
