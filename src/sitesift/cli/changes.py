"""Print changes for a person to read, in colour on a terminal."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

import click

from sitesift.cli.output import echo_styled, printable
from sitesift.model.changes import Change, Op, Span
from sitesift.render.excerpts import WORD_MARKS, excerpt, plain_excerpt
from sitesift.render.sections import Section, by_section
from sitesift.render.summary import counted, describe_move

SIGNS = {
    Op.ADDED: ("+", "green"),
    Op.REMOVED: ("-", "red"),
    Op.CHANGED: ("~", "yellow"),
    Op.MOVED: (">", "cyan"),
}
_WORD_COLOURS = {"removed": "red", "added": "green"}


def echo_changes(changes: Sequence[Change], *, limit: int | None = None, folds: bool = False) -> int:
    """By section, the most important first. Returns how many were left out by `limit`, or by `folds`.

    With `folds`, the frame's changes are only counted, unless the main content has none.
    """
    sections, lines, shown = by_section(changes), [], 0
    for (kind, in_frame), group in groupby(sections, attrgetter("kind", "in_frame")):
        alike = list(group)
        total = counted(sum(len(section.changes) for section in alike), f"{kind} change")
        if shown == limit:
            break
        is_folded = folds and in_frame and bool(shown)
        title = f"{total} outside the main content" if in_frame else total
        lines += ["", click.style(f"{title}: --all lists them" if is_folded else title, bold=True)]
        for section in () if is_folded else alike:
            if listed := section.changes[: limit and limit - shown]:
                lines += [*_title(section, is_first=section is alike[0]), *map(_line, listed)]
                shown += len(listed)
    if lines:
        echo_styled("\n".join(lines[1:]))
    return len(changes) - shown


def _title(section: Section, *, is_first: bool) -> list[str]:
    title = section.title or ("" if is_first else "(under no heading)")
    return [click.style(f"@ {printable(title)}", dim=True)] if title else []


def echo_signed(op: Op, text: str) -> None:
    sign, colour = SIGNS[op]
    echo_styled(click.style(f"{sign} {printable(text)}", fg=colour))


def _line(change: Change) -> str:
    sign, colour = SIGNS[change.op]
    if change.words:
        return f"{click.style(sign, fg=colour)} {''.join(map(_word, excerpt(change)))}"
    text = plain_excerpt(change)
    if change.old_heading:
        text += f" ({describe_move(change)})"
    return click.style(f"{sign} {printable(text)}", fg=colour)


def _word(span: Span) -> str:
    op, text = span
    if op == "kept":
        return printable(text)
    return click.style(WORD_MARKS[op].format(printable(text)), fg=_WORD_COLOURS[op], bold=True)
