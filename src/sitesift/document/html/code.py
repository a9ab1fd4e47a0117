"""Spell scripts and style sheets one way."""

import json
import re
from hashlib import sha256

from sitesift.document.text import squeeze
from sitesift.document.urls import file_address

# Each pattern begins with a fixed character, which lets the search skip to it.
_SECRET_VALUE = re.compile(
    r"""[:=](?:(?<=(?i:token|nonce|.csrf|.xsrf|ionid|on_id|estid|st_id).)"""
    r"""|(?<=(?i:token|nonce|.csrf|.xsrf|ionid|on_id|estid|st_id)["'].))["'][\w+/=.:\\-]{8,}["']"""
)
_URL_QUERY = re.compile(r"""\?[\w=&%.;+-]+(?=["')])""")
_STRING_OR_COMMENT = re.compile(
    r"""("(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`[^`]*+`?|\\.)|/\*.*?(?:\*/|\Z)|//[^\n]*""",
    re.DOTALL,
)
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_CSS_URL = re.compile(r"""url\(\s*["']?([^"')]*)["']?\s*\)""", re.IGNORECASE)
_CSS_IDLE_SPACE = re.compile(r" (?:(?=[{};:,>!)])|(?<=[{};:,>(] ))")
_GUARDS = ("<!--", "-->", "<![CDATA[", "]]>")


def script_digest(code: str, media_type: str) -> str:
    """The same whatever the script's layout, comments, tokens and cache busters, or its keys' order."""
    code = _sorted_json(code) if "json" in media_type else _without_comments(code)
    code = _SECRET_VALUE.sub("=", squeeze(code))
    code = _URL_QUERY.sub(lambda query: file_address(f".js{query[0]}")[3:], code)
    return _digest(code.replace("'", '"').replace(";}", "}").rstrip(";"))


def style_digest(css: str) -> str:
    return _digest(plain_css(css))


def plain_css(css: str) -> str:
    css = _CSS_URL.sub(lambda url: f"url({file_address(url[1])})", _CSS_COMMENT.sub("", css))
    return _CSS_IDLE_SPACE.sub("", " ".join(css.split())).replace("'", '"').replace(";}", "}")


def _without_comments(code: str) -> str:
    if "/*" in code or code.count("//") > code.count("://"):
        code = "".join(filter(None, _STRING_OR_COMMENT.split(code)))
    for guard in _GUARDS:
        code = code.replace(guard, "")
    return code


def _sorted_json(code: str) -> str:
    try:
        return json.dumps(json.loads(code), sort_keys=True)
    except (ValueError, RecursionError):
        return code


def _digest(code: str) -> str:
    return sha256(code.encode(errors="replace")).hexdigest()[:16] if code else ""
