"""Spell scripts and style sheets one way."""

import json
import re
from hashlib import sha256

from sitesift.document.text import squeeze
from sitesift.document.urls import file_address

# A pattern for each ending of a secret's name, since a search skips quickly to a fixed beginning.
_SECRETS = {
    ending: re.compile(rf"""{ending}["']?[:=]["'][\w+/=.:\\-]{{8,}}["']""")
    for ending in ("oken", "OKEN", "once", "srf", "SRF", "ssionId", "ssion_id", "questId", "quest_id")
} | {
    "__CF$cv$params": re.compile(r"__CF\$cv\$params=\{[^{}]*\}"),  # Cloudflare's id of the request.
    "cloak": re.compile(r"(?:cloak|addy(?:_text)?)[\da-f]{3,}"),  # Joomla's key to an e-mail address.
}
_URL_QUERY = re.compile(r"""\?[\w=&%.;+-]+(?=["')])""")
_STRING_OR_COMMENT = re.compile(
    r"""("(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`[^`]*+`?|\\.)|/\*.*?(?:\*/|\Z)|//[^\n]*""",
    re.DOTALL,
)
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_CSS_URL = re.compile(r"""url\(\s*["']?([^"')]*)["']?\s*\)""")
_CSS_IDLE_SPACE = re.compile(r" (?:(?=[{};:,>!)])|(?<=[{};:,>(] ))")
_GUARDS = ("<!--", "-->", "<![CDATA[", "]]>")


def script_digest(code: str, media_type: str) -> str:
    """The same whatever the script's layout, comments, tokens and cache busters, or its keys' order."""
    return _digest(plain_handler(_sorted_json(code) if "json" in media_type else _without_comments(code)))


def plain_handler(code: str) -> str:
    code = squeeze(code)
    for ending, secret in _SECRETS.items():
        if ending in code:
            code = secret.sub(ending, code)
    code = _URL_QUERY.sub(lambda query: file_address(f".js{query[0]}").removeprefix(".js"), code)
    return code.replace('"', "'").replace(";}", "}").rstrip(";")


def style_digest(css: str) -> str:
    return _digest(plain_css(css))


def without_css_comments(css: str) -> str:
    return _CSS_COMMENT.sub("", css)


def plain_css(css: str) -> str:
    css = _CSS_URL.sub(lambda url: f"url({file_address(url[1])})", without_css_comments(css))
    css = css.replace("<!--", "").replace("-->", "")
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
