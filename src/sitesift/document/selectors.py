"""Find what a user's CSS, XPath or JSONPath selectors name."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import turbohtml

from sitesift.errors import InputError
from sitesift.model.options import Scope

# Outside quotes, the prefix of a name, as opposed to an axis or to that of a function such as re:test.
_PREFIX = re.compile(r"""("[^"]*"|'[^']*')|[\w-]++:(?=\*|[\w-]++(?!\())""")


def is_json_path(selector: str) -> bool:
    return selector.lstrip().startswith("$")


def has_json_path(scope: Scope) -> bool:
    return any(map(is_json_path, (*scope.select, *scope.ignore)))


def is_xpath(selector: str) -> bool:
    return selector.lstrip().startswith(("/", "(", "./"))


def without_prefixes(xpath: str) -> str:
    """Names are matched whatever their namespace, so nobody has to declare one."""
    return _PREFIX.sub(r"\1", xpath)


def check_selector(selector: str) -> None:
    if is_json_path(selector):
        list(json_locations({}, [selector]))
    else:
        select_nodes(turbohtml.parse(""), [selector])


def select_nodes(tree: turbohtml.Document, selectors: Iterable[str]) -> list[turbohtml.Node | str]:
    """Nodes, or the texts that an XPath computes. A JSONPath names nothing in a tree."""
    found: list[turbohtml.Node | str] = []
    for selector in (selector.strip() for selector in selectors if not is_json_path(selector)):
        try:
            result = tree.xpath(without_prefixes(selector)) if is_xpath(selector) else tree.select(selector)
        except (ValueError, TypeError, NotImplementedError) as error:
            raise bad_selector(selector, error) from None
        found += result if isinstance(result, list) else [str(result)]
    return found


def json_locations(data: Any, selectors: Iterable[str]) -> Iterator[tuple[str | int, ...]]:
    """The keys and indexes that lead to each match. Other selectors name nothing in JSON."""
    for selector in filter(is_json_path, selectors):
        import jsonpath

        try:
            if isinstance(data, dict | list):
                yield from (match.parts for match in jsonpath.finditer(selector.strip(), data))
        except jsonpath.JSONPathError as error:
            raise bad_selector(selector, error) from None


def bad_selector(selector: str, error: Exception) -> InputError:
    language = "JSONPath" if is_json_path(selector) else "XPath" if is_xpath(selector) else "CSS selector"
    reason = str(error).strip().partition("\n")[0]
    return InputError(f"{selector!r} is not a valid {language}: {reason}")
