"""Translate other tools' XPath and jq selectors into forms that sitesift recognises."""

import re

from sitesift.document.selectors import is_xpath

_JQ_STEP = re.compile(
    r"""\.(?P<name>[A-Za-z_]\w*+)\??
      | \.?\[\s*(?P<index>-?\d+|-?\d*:-?\d*|"[^"\\]*")?\s*\]\??
      | \.(?P<quoted>"[^"\\]*")\??
      | \s*\|\s*(?=\.) | \.(?=\s*(?:\||$))""",
    re.VERBOSE | re.ASCII,
)
NOT_A_PATH = "only a plain path such as .items[].name becomes a JSONPath, so all of the JSON is watched"


def xpath(expression: str) -> str:
    return expression if is_xpath(expression) else f"({expression})"


def json_path(jq: str) -> str | None:
    """The JSONPath for a jq program that is a plain path, or else None."""
    path, position, jq = "$", 0, jq.strip()
    while position < len(jq):
        if not (step := _JQ_STEP.match(jq, position)) or (position == 0 and jq[0] != "."):
            return None
        position, key = step.end(), step["index"] or step["quoted"]
        if key and ":" in key and key[0] != '"' and position < len(jq):
            return None  # After a slice jq goes on with a list, and JSONPath with its items.
        if step["name"]:
            path += f".{step['name']}"
        elif key or "[" in step[0]:
            path += f"[{key or '*'}]"
    return path
