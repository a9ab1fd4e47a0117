"""What to do in the browser before the page is read, one step a line."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field

from sitesift.errors import InputError

MAX_STEPS = 50
HIDDEN = "***"
_FORMS = {
    "click": "click SELECTOR",
    "type": "type SELECTOR TEXT",
    "select": "select SELECTOR OPTION",
    "scroll": "scroll [SELECTOR]",
    "wait": "wait SECONDS|SELECTOR",
}
_SECONDS = re.compile(r"(\d+(?:\.\d+)?) ?(ms|s)?")
# A selector is in quotes, or else ends at the first space outside its brackets.
_SELECTOR_AND_TEXT = re.compile(r"""("[^"]*"|'[^']*'|(?!["'])(?:\[[^\]]*\]|[^\s\[])++)\s+(.+)""", re.DOTALL)


@dataclass(frozen=True, slots=True)
class BrowserStep:
    action: str
    selector: str = ""
    text: str = field(default="", repr=False)
    seconds: float = 0

    def __str__(self) -> str:
        """Safe to show."""
        text = HIDDEN if self.action == "type" else self.text
        selector = shlex.quote(self.selector) if text and " " in self.selector else self.selector
        seconds = f"{self.seconds:g}" if self.action == "wait" and not selector else ""
        return " ".join(filter(None, (self.action, selector, text, seconds)))


def parse_steps(lines: Iterable[str]) -> list[BrowserStep]:
    steps = [_parse(line, number) for number, line in enumerate(lines, 1)]
    if len(steps) > MAX_STEPS:
        raise InputError(f"there are {len(steps)} steps: the limit is {MAX_STEPS}")
    return steps


def redacted_steps(lines: Iterable[str]) -> list[str]:
    """The steps without the text that they type, which is often a password."""
    return list(map(str, parse_steps(lines)))


def _parse(line: str, number: int) -> BrowserStep:
    # A bad line is never quoted back: any part of it could be the password.
    word, rest = [*line.strip().split(maxsplit=1), "", ""][:2]
    action = word.lower()
    if action not in _FORMS:
        raise InputError(f"step {number} has no known action: start it with one of {', '.join(_FORMS)}")
    if action in ("type", "select"):
        if match := _SELECTOR_AND_TEXT.fullmatch(rest):
            return BrowserStep(action, _unquoted(match[1]), _unquoted(match[2]))
    elif action == "wait" and (match := _SECONDS.fullmatch(rest)):
        return BrowserStep(action, seconds=float(match[1]) / (1000 if match[2] == "ms" else 1))
    elif _unquoted(rest) or action == "scroll":
        return BrowserStep(action, _unquoted(rest))
    raise InputError(f"step {number} is incomplete: write {_FORMS[action]}, and quote a selector with spaces")


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'" else text
