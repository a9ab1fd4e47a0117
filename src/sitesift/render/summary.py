"""Say in one short line what changed."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from sitesift.document.text import shorten
from sitesift.model.changes import Change, Kind, Op, Record, Trivium
from sitesift.render.fields import field_movements
from sitesift.render.quoting import QUOTED_CHARACTERS, describe_change, first_words, quoted, quoted_clause
from sitesift.render.sections import OUTSIDE_MAIN_CONTENT, rank

# In place of a summary that nobody has asked for yet.
MARKUP_CHANGED, TEXT_CHANGED = "Markup changed", "Text changed"

_MAX_CHARACTERS = 160
_MAX_LABEL_CHARACTERS = 48
_MAX_TITLE_CHARACTERS = 70
_MAX_QUOTED = 10
_MAX_VALUE_CHARACTERS = 60
_NUMBERED = re.compile(r"(?:\d{1,2}[a-z]?|[A-Z]|[IVX]+)\.[\d.]* ")


def summarize(changes: Iterable[Change]) -> str:
    """Such as "Refunds: paid within 30 → 14 days". Other kinds show only if no content changed."""
    changes = list(changes)
    content = [change for change in changes if change.kind is Kind.CONTENT]
    if not content:
        kinds = Counter(change.kind for change in changes)
        return ", ".join(counted(number, f"{kind} change") for kind, number in kinds.items()) or "No change"
    return _of_content(content)


def summarize_visual(share: float) -> str:
    """Such as "2.4% of the screenshot changed"."""
    if not share:
        return "The screenshots look the same"
    percent = f"{share:.0%}" if share >= 0.1 else f"{share:.1%}" if share >= 0.001 else "Under 0.1%"
    return f"{percent} of the screenshot changed"


def summarize_fields(old: Record, new: Record) -> str:
    """Such as "price 19.99 → 17.49 EUR"."""
    length = _MAX_VALUE_CHARACTERS
    moved = field_movements(old, new)
    return (
        ", ".join(f"{each.name} {shorten(each.was, length)} → {shorten(each.now, length)}" for each in moved)
        or "No change"
    )


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def _of_content(changes: list[Change]) -> str:
    """The change that matters most. Those in the frame, or that say nothing new, are named as such."""
    changes = _as_a_replacement(_as_a_move(changes))
    changes = [change for change in changes if change.op is not Op.MOVED or change.old_heading] or changes
    changes.sort(key=rank, reverse=True)
    worded = [change for change in changes if not change.gist.trivium]
    if main := [change for change in worded if not change.in_frame]:
        return _of_whole_section(main) or _told(_opening(main[0].gist.label), main)
    if worded:
        return _told(f"{OUTSIDE_MAIN_CONTENT}: ", worded)
    trivia = list(dict.fromkeys(change.gist.trivium or "" for change in changes))
    if trivia == [Trivium.IMAGE]:
        return _told("", changes)
    names = " and ".join(filter(None, [", ".join(trivia[:-1]), trivia[-1]]))
    return _told(f"{names.capitalize()} only: ", changes)


def _opening(label: str) -> str:
    """A numbered title is quoted, since "2. Use: Added" reads as a step of instructions."""
    label = label.rstrip(".:：")
    if _NUMBERED.match(label):
        return f"In {quoted(label, _MAX_LABEL_CHARACTERS - len('In '))}: "
    return f"{first_words(label, _MAX_LABEL_CHARACTERS)}: " if label else ""


def _of_whole_section(changes: list[Change]) -> str | None:
    """If the first change came or went together with its title."""
    op, title = changes[0].op, changes[0].section
    alike = [change for change in changes if change.op is op and op in (Op.ADDED, Op.REMOVED)]
    clauses = [each for each in alike if (each.section or each.heading) == title != (each.new or each.old)]
    if not (title and clauses and any((change.new or change.old) == title for change in alike)):
        return None
    verb, more = op.capitalize(), _and_more(len(changes) - len(clauses) - 1)
    if len(title) > _MAX_TITLE_CHARACTERS:  # That of an article, which says enough.
        return f"{verb} {quoted(title, _MAX_CHARACTERS - len(verb) - len(more) - 1)}{more}"
    opening = f"{verb} “{title.rstrip('.:：')}”: "
    return f"{opening}{quoted_clause(clauses[0], _MAX_CHARACTERS - len(opening) - len(more))}{more}"


def _told(opening: str, changes: list[Change]) -> str:
    """The first of the changes, with those like it if there is room, and a count of the rest."""
    first, *others = changes
    if first.old_heading:
        return (opening if first.in_frame else "") + _of_moves(changes)
    room = _MAX_CHARACTERS - len(opening) - len(_and_more(len(others)))
    line, left = describe_change(first, room, is_alone=not others), len(others)
    for other in others[:_MAX_QUOTED]:
        text = quoted(other.new or other.old or "", room)
        if not _are_alike(first, other) or len(line) + len(text) + 2 > room:
            break
        if text not in line:
            line = f"{line}, {text}"
        left -= 1
    return f"{opening}{line}{_and_more(left)}"


def _are_alike(one: Change, other: Change) -> bool:
    """Whether both were added to one section, or removed from it."""
    is_text = one.op in (Op.ADDED, Op.REMOVED) and not one.gist.trivium
    return is_text and (one.op, one.section) == (other.op, other.section)


def _as_a_replacement(changes: list[Change]) -> list[Change]:
    """The diff has two texts that are unlike as removed and added, though one took the other's place."""
    match changes:
        case [Change(op=Op.REMOVED) as removed, Change(op=Op.ADDED) as added]:
            is_short = max(len(removed.old or ""), len(added.new or "")) <= QUOTED_CHARACTERS
            traits = {(one.place.before, one.place.after, one.in_frame, one.gist.trivium) for one in changes}
            if is_short and len(traits) == 1:
                return [replace(added, op=Op.CHANGED, old=removed.old, gist=replace(added.gist, spans=()))]
    return changes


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
    moved = shorten(", ".join(dict.fromkeys(change.new or "" for change in alike)), QUOTED_CHARACTERS)
    return f"{moved}: {describe_move(first)}{_and_more(len(changes) - len(alike))}"


def describe_move(change: Change) -> str:
    return f"moved from {quoted(change.old_heading or '')} to {quoted(change.heading or '')}"


def _and_more(number: int) -> str:
    return f" (and {number:,} more)" if number else ""
