"""Print changes for a person to read, in colour on a terminal."""

from collections.abc import Iterable
from itertools import groupby
from operator import attrgetter

import click

from sitesift.cli.output import echo_styled, printable
from sitesift.model.changes import Change, Op, Span
from sitesift.render.excerpts import excerpt
from sitesift.render.summary import counted, describe_move

_SIGNS = {
    Op.ADDED: ("+", "green"),
    Op.REMOVED: ("-", "red"),
    Op.CHANGED: ("~", "yellow"),
    Op.MOVED: (">", "cyan"),
}
# The brackets of wdiff and git, which still read where there is no colour.
_WORD_STYLES = {"removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}


def echo_changes(changes: Iterable[Change]) -> None:
    lines = []
    for kind, group in groupby(changes, attrgetter("kind")):
        of_kind = list(group)
        lines += ["", click.style(counted(len(of_kind), f"{kind} change"), bold=True)]
        for heading, under in groupby(of_kind, attrgetter("heading")):
            if heading:
                lines.append(click.style(f"@ {printable(heading)}", dim=True))
            lines += map(_line, under)
    if lines:
        echo_styled("\n".join(lines[1:]))


def echo_signed(op: Op, text: str) -> None:
    sign, colour = _SIGNS[op]
    echo_styled(click.style(f"{sign} {printable(text)}", fg=colour))


def _line(change: Change) -> str:
    sign, colour = _SIGNS[change.op]
    if change.words:
        return f"{click.style(sign, fg=colour)} {''.join(map(_word, excerpt(change)))}"
    text = "".join(text for _, text in excerpt(change))
    if change.old_heading:
        text += f" ({describe_move(change)})"
    return click.style(f"{sign} {printable(text)}", fg=colour)


def _word(span: Span) -> str:
    op, text = span
    if op == "kept":
        return printable(text)
    brackets, colour = _WORD_STYLES[op]
    return click.style(brackets.format(printable(text)), fg=colour, bold=True)
