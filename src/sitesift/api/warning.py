"""Warnings for Python callers."""

from inspect import currentframe
from itertools import takewhile
from traceback import walk_stack
from warnings import warn


def warn_caller(message: str) -> None:
    """Warn at the line that called sitesift, however deep in it this is."""
    modules = (frame.f_globals.get("__name__", "") for frame, _ in walk_stack(currentframe()))
    ours = list(takewhile(lambda module: module.startswith("sitesift."), modules))
    warn(message, stacklevel=len(ours) + 1)
