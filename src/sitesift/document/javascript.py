"""Find the object and array literals in JavaScript, and spell them as JSON. No code is run.

chompjs does the like, but has no wheel for Linux on Arm, and loses a whole literal to one `?:` or `...rest`.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote

from sitesift.document.limits import MAX_DATA_DEPTH, MAX_SCRIPT_TOKENS

# Each pattern also matches what is left open, so that no text is searched twice.
_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`(?:[^`\\]++|\\.)*+`?"""
_COMMENT = r"/\*.*?(?:\*/|\Z)|//[^\n]*+"
_REGEX = r"(?<=[(,=:\[!&|?;]) ?/(?![/*])(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\]?)*+/?"
_PARSED_STRING = rf"JSON\.parse\(\s*+(?P<quoted>decodeURIComponent\(\s*+)?(?=[\"'`])(?P<string>{_STRING})"
# What is assigned or passed may be data. The other alternatives step over what only looks like code.
_CANDIDATE = re.compile(
    rf"(?P<lead>[=(,])\s*+(?:(?=[{{\[])|{_PARSED_STRING})|{_STRING}|{_COMMENT}|{_REGEX}", re.DOTALL
)
_TOKEN = re.compile(
    rf"(?:{_COMMENT}|(?!{_REGEX})\s)*+({_STRING}|{_REGEX}|![01]\b|-?[\w$.]++(?:(?<=\d[eE])[+-]\d++)?|.)",
    re.DOTALL,
)
_TARGET = re.compile(r"""(?<![\w$-])([\w$-]++)(?:["']\])?\s*+\Z""")
_MAX_TARGET_LENGTH = 100
_MAX_CODE_LENGTH = 200
_LIKE_JSON = re.compile(r'(?:\[\s*+)?\{\s*+"')
_JSON_SCALAR = re.compile(r"-?(?:0|[1-9]\d*+)(?:\.\d++)?(?:[eE][+-]?\d++)?|true|false|null", re.ASCII)
_BARE_FRACTION = re.compile(r"^(-?)\.")
_IN_JSON = {"!0": "true", "!1": "false", "undefined": "null"}
_ESCAPE = re.compile(r"\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|u\{([\da-fA-F]{1,5})\}|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_QUOTES = "\"'`"
_OPENING, _CLOSING = ("{", "[", "("), ("}", "]", ")")
_CHARACTERS_A_TOKEN = 2_000  # Counting lines in this many takes as long as reading a token.
_VALIDATOR = json.JSONDecoder(parse_int=str, strict=False)


class Literal(NamedTuple):
    """An object or an array in a script."""

    name: str  # What it is assigned to, as the `state` of `window.state`. Empty for an argument.
    json: str
    start: int
    end: int


class _NotALiteralError(Exception):
    """What began as a literal is none."""


class _LimitError(Exception):
    """The reader has used up its tokens."""


class LiteralReader:
    """Reads the scripts of one page, which share a limit. Plain JSON counts as one token."""

    def __init__(self) -> None:
        self._tokens_left = MAX_SCRIPT_TOKENS
        self._code, self._at, self._token = "", 0, ""

    def read(self, code: str) -> Iterator[Literal]:
        self._code, self._at = code, 0
        with suppress(_LimitError):
            yield from self._literals()

    def _literals(self) -> Iterator[Literal]:
        while found := _CANDIDATE.search(self._code, self._at):
            self._spend(1)
            start = self._at = found.end()
            if not found["lead"]:
                continue
            name = _target(self._code, found.start()) if found["lead"] == "=" else ""
            if found["string"]:
                text = _unescaped(found["string"])
                yield Literal(name, unquote(text) if found["quoted"] else text, *found.span("string"))
            else:
                with suppress(_NotALiteralError):
                    text = self._plain_json() or self._container(self._next(), 0)
                    yield Literal(name, text, start, self._at)

    def _plain_json(self) -> str | None:
        """Most data is JSON already, which the standard library reads a hundred times as fast."""
        start = self._at
        if not _LIKE_JSON.match(self._code, start):
            return None
        try:
            _, self._at = _VALIDATOR.raw_decode(self._code, start)
        except (ValueError, RecursionError):
            self._spend(start // _CHARACTERS_A_TOKEN)  # The error has counted the lines before it.
            return None
        return self._code[start : self._at]

    def _container(self, opening: str, depth: int) -> str:
        """Read up to and including the closing bracket."""
        if depth > MAX_DATA_DEPTH:
            raise _NotALiteralError
        closing, read = ("}", self._member) if opening == "{" else ("]", self._value)
        parts = []
        while self._next() != closing:
            parts.append(read(depth))
            if self._token == closing:
                break
            if self._token != ",":
                raise _NotALiteralError
        return f"{opening}{','.join(filter(None, parts))}{closing}"

    def _member(self, depth: int) -> str:
        """Empty for a method, a spread or a computed key."""
        key = self._token
        if key in _OPENING or key == "," or self._next() != ":":
            self._skip_expression()
            return ""
        self._next()
        return f"{json.dumps(_unescaped(key) if key[0] in _QUOTES else key)}:{self._value(depth)}"

    def _value(self, depth: int) -> str:
        """Read on to the comma or bracket after it."""
        token, start = self._token, self._at - len(self._token)
        value: str | None = "null"
        if token in ("{", "["):
            value = self._container(token, depth + 1)
            self._next()
        elif token not in ("(", ","):
            value = _scalar(token)
            self._next()
        if not self._skip_expression() and value:
            return value
        # Only running it would tell the value. Its text at least changes when it is edited.
        end = min(self._at - len(self._token), start + _MAX_CODE_LENGTH)
        return json.dumps(f"[code] {self._code[start:end].strip()}")

    def _skip_expression(self) -> bool:
        """Go on to the next comma or closing bracket at this level. False if that is where it stands."""
        depth, skipped = 0, False
        while depth or (self._token != "," and self._token not in _CLOSING):
            depth += (self._token in _OPENING) - (self._token in _CLOSING)
            skipped = True
            self._next()
        return skipped

    def _next(self) -> str:
        self._spend(1)
        if not (found := _TOKEN.match(self._code, self._at)):
            self._at = len(self._code)
            raise _NotALiteralError
        self._token, self._at = found[1], found.end()
        return self._token

    def _spend(self, tokens: int) -> None:
        self._tokens_left -= tokens
        if self._tokens_left < 0:
            raise _LimitError


def _target(code: str, equals_sign: int) -> str:
    found = _TARGET.search(code[max(equals_sign - _MAX_TARGET_LENGTH, 0) : equals_sign])
    return found[1] if found else ""


def _scalar(token: str) -> str | None:
    if token[0] in _QUOTES:
        return None if token[0] == "`" and "${" in token else json.dumps(_unescaped(token))
    token = _IN_JSON.get(token) or _BARE_FRACTION.sub(r"\g<1>0.", token)
    return token if _JSON_SCALAR.fullmatch(token) else None


def _unescaped(string: str) -> str:
    """What a string literal says. Two escapes may spell the halves of one character."""
    text = _ESCAPE.sub(_escaped_character, string[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _escaped_character(escape: re.Match[str]) -> str:
    digits = escape[1] or escape[2] or escape[3]
    return chr(int(digits, 16)) if digits else _ESCAPED.get(escape[4], escape[4])
