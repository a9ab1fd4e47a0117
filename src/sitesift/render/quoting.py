"""Quote one change in a few words."""

import re
from dataclasses import replace

from sitesift.document.text import count_words, shorten
from sitesift.lexicon.folding import lowered
from sitesift.model.changes import Change, Gist, Op

QUOTED_CHARACTERS = 50

_CONTEXT_CHARACTERS = 40
_MAX_WHOLE_CHARACTERS = 30  # A text this short is given whole, as it was and as it is.
_MIN_CONTEXT_CHARACTERS = 28
_MIN_CLAUSE_WORDS = 5  # Fewer are told with their neighbours.
_MAX_LABEL_WORDS = 3
_JOINTS = " ,;:."
# What belongs to an edited figure: a currency's sign, or the rest of a date.
_OPEN_FIGURE = re.compile(r"(?:[$£€¥₹]|(?:\d+[-/])+)?$")
_FIGURE_REST = re.compile(r"^(?:[-/]\d+)*")
_OPEN_WORD = re.compile(r"(?<!\S)[!-~]{1,30}$")
_WORD_REST = re.compile(r"[!-~]{0,30}[A-Za-z\d](?=[^\w\s]*(?:\s|$))")
_IMAGE = re.compile(r"\[image\] ?(.*?) ?(\([^()]*\))?")
_WORD_END = re.compile(r"\S{0,20}")


def describe_change(change: Change, room: int, *, is_alone: bool) -> str:
    """The edit that weighs most, in at most `room` characters."""
    old, new = change.old or "", change.new or ""
    images = [_IMAGE.fullmatch(text) for text in (old, new) if text]
    if all(images) and (image := images[-1]):
        line = ": ".join(filter(None, (f"Image {change.op}", image[1])))
    elif change.op is Op.MOVED:
        line = _with_verb("Moved", new, room)
    elif change.op is not Op.CHANGED:
        verb = change.op.capitalize()
        line = f"{verb} {quoted_clause(change, room - len(verb) - 1)}{_neighbour(change) if is_alone else ''}"
    elif change.gist.spans:
        line = _of_edit(change, room)
    elif change.words:
        line = _of_edit(_with_longest_edit(change), room)
    else:
        line = f"{shorten(old, room // 2 - 2)} → {shorten(new, room // 2 - 1)}"
    return shorten(line, room)


def quoted(text: str, room: int = QUOTED_CHARACTERS) -> str:
    return f"“{first_words(text.strip(), room - 2)}”"


def _with_verb(verb: str, text: str, room: int) -> str:
    return f"{verb} {quoted(text, room - len(verb) - 1)}"


def quoted_clause(change: Change, room: int) -> str:
    """Of a block that came or went: from its weightiest sentence on, after what opens its list."""
    text, gist = change.new or change.old or "", change.gist
    sentence = "".join(piece for op, piece in gist.spans if op != "kept") or text
    text, sentence = (_without_title(each, gist.label) for each in (text, sentence))
    opening = f"{_last_words(gist.lead_in, _CONTEXT_CHARACTERS)} " if gist.lead_in else ""
    start, left = max(text.find(sentence), 0), room - len(opening) - len("“”")
    if len(text) <= left:
        return quoted(opening + text, room)
    passage = sentence if len(sentence) > left / 2 else text[start:]
    return quoted(opening + _up_to(passage, gist.point, left), room)


def _without_title(clause: str, title: str) -> str:
    """A clause may open with its own title, which the headline has named already."""
    rest = clause.removeprefix(title)
    if title and rest.startswith((".", ":", " -", " –")):
        return rest.lstrip(_JOINTS + "-–") or clause
    return clause


def _neighbour(change: Change) -> str:
    """A word or two with no section say little, without what they stand by."""
    neighbour = change.place.before
    is_label = count_words(change.new or change.old or "") <= _MAX_LABEL_WORDS
    has_name = 0 < len(neighbour) <= _CONTEXT_CHARACTERS and not _IMAGE.fullmatch(neighbour)
    is_lost = change.in_frame or not (change.gist.label or change.gist.lead_in)
    return f" after {quoted(neighbour)}" if is_label and has_name and is_lost else ""


def _up_to(text: str, point: str, room: int) -> str:
    """Leave out the middle of a sentence whose point comes late: "Use of the plan … is prohibited"."""
    at = lowered(text).find(point) if point else -1
    if len(text) <= room or at + len(point) + _CONTEXT_CHARACTERS // 2 < room:
        return text
    tail = _last_words(text[:at], _MIN_CONTEXT_CHARACTERS).removeprefix("…") + text[at:]
    head = first_words(text[:at], max(room * 2 // 5, room - len(tail) - 1))
    return f"{head} {tail}" if head.endswith("…") else text


def _with_longest_edit(change: Change) -> Change:
    """For a change that was not weighed, or was stored since."""
    from sitesift.diffing.importance.edits import Edit, edits_of  # The command's start-up has no time for it.

    whole = Edit("", change.old or "", change.new or "", "")
    longest = max(edits_of(change), key=lambda edit: len(edit.now or edit.was), default=whole)
    return replace(change, gist=Gist(spans=longest.in_sentence().spans))


def _of_edit(change: Change, room: int) -> str:
    before, was, now, after = (piece for _, piece in change.gist.spans)
    if _is_figure(was) and _is_figure(now):
        head, tail = _OPEN_FIGURE.findall(before)[0], _FIGURE_REST.findall(after)[0]
        return _in_context(before, f"{was}{tail} → {head}{now}", after, room)
    if max(len(change.old or ""), len(change.new or "")) <= _MAX_WHOLE_CHARACTERS:
        return f"{change.old} → {change.new}"
    if not (was.strip() and now.strip()):
        return _of_insertion(change, room)
    # An edit inside an address or a compound is quoted with the rest of it.
    start, end = _OPEN_WORD.search(before), _WORD_REST.match(after)
    head, tail = start[0] if start else "", end[0] if end and not now.endswith(" ") else ""
    side = max(_CONTEXT_CHARACTERS, room // 2 - _MIN_CONTEXT_CHARACTERS)
    edit = " → ".join(quoted(head + text + tail, side) for text in (was, now))
    before, after = before.removesuffix(head), after.removeprefix(tail)
    return _in_context(
        f"{before.rstrip()} " if (head + now).startswith(" ") else before,
        edit,
        " " * now.endswith(" ") + after,
        room,
    )


def _of_insertion(change: Change, room: int) -> str:
    """Of words that only came or only went, or of one side of a long replacement."""
    before, was, now, after = (piece for _, piece in change.gist.spans)
    verb, text = ("Added", now) if now.strip() else ("Removed", was)
    if not text.strip():  # A space.
        return " → ".join(quoted(_in_context(before, side, after, 0)) for side in (was, now))
    if now.strip() and (change.gist.is_rewrite or count_words(now) < _MIN_CLAUSE_WORDS):
        opening = "Now " if change.gist.is_rewrite else f"Added {quoted(now.strip(_JOINTS) or now)} in "
        left = room - len(opening) - len("“”")
        passage = _up_to(_in_context(before, now, after, left), change.gist.point, left)
        return opening + quoted(passage, room - len(opening))
    text = text.lstrip(_JOINTS) or text
    place, neighbour = ("after", _last_words(before.strip(), _MIN_CONTEXT_CHARACTERS))
    if not neighbour and count_words(text) < _MIN_CLAUSE_WORDS:
        place, neighbour = "before", first_words(after.strip(), _CONTEXT_CHARACTERS)
    where = f" {place} “{neighbour}”" if count_words(neighbour) > 1 else ""
    left = room - len(where) - len(verb) - 3
    return _with_verb(verb, _up_to(text, change.gist.point, left), room - len(where)) + where


def _in_context(before: str, edit: str, after: str, room: int) -> str:
    """What comes before an edit mostly says what it is about, and so gets more of the room."""
    spare = min(room - len(edit), 2 * _CONTEXT_CHARACTERS + 10)
    head = _last_words(before, max(spare * 3 // 5, spare - len(after), _MIN_CONTEXT_CHARACTERS))
    return f"{head}{edit}{first_words(after, max(spare - len(head), _MIN_CONTEXT_CHARACTERS // 2))}".strip()


def _is_figure(text: str) -> bool:
    return " " not in text and any(map(str.isdigit, text))


def first_words(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    cut = text[: max(room - 1, 0)]
    whole, space, rest = cut.rpartition(" ")
    return f"{(whole if space and _WORD_END.fullmatch(rest) else cut).rstrip(' ,;:')}…"


def _last_words(text: str, room: int) -> str:
    if len(text) <= room:
        return text
    cut = text[len(text) - max(room - 1, 0) :]
    rest, space, whole = cut.partition(" ")
    return f"…{whole if space and _WORD_END.fullmatch(rest) else cut}"
