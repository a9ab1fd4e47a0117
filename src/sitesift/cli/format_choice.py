"""The type of `--format`, which takes a built-in format or a plug-in with its options."""

from typing import Any

import click

from sitesift.registry import split_choice
from sitesift.tables import TABLE_FORMATS, writer_for


class FormatChoice(click.Choice[str]):
    """A table format, or one of a command's `own`. The help lists no plug-ins, so that it looks for none."""

    def __init__(self, *own: str) -> None:
        super().__init__([*own, *TABLE_FORMATS.built_in], case_sensitive=False)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> str:
        name, _ = split_choice(choice := str(value))
        if choice.lower() in self.choices:
            return name
        if not TABLE_FORMATS.has_plugin(name):
            known = dict.fromkeys([*self.choices, *TABLE_FORMATS.names()])
            self.fail(f"{choice!r} is not one of {', '.join(map(repr, known))}.", param, ctx)
        writer_for(choice)  # Before the work of making the table.
        return choice
