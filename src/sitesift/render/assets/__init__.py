"""The style sheets, script and templates of the views."""

from functools import cache
from importlib.resources import files


@cache
def asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
