"""Show options with placeholders for their secrets, and put the secrets back when the options return."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from sitesift.errors import InputError
from sitesift.fetch.options import HIDDEN as HIDDEN_TYPING
from sitesift.fetch.options import redacted_steps
from sitesift.model.options import Options
from sitesift.model.url_secrets import HIDDEN, has_placeholder
from sitesift.notify.secrets import redacted

_REDACTORS: dict[str, Any] = {
    **dict.fromkeys(("body", "auth", "proxy", "cookies"), lambda _: HIDDEN),
    **dict.fromkeys(("headers", "fetcher_options"), lambda named: dict.fromkeys(named, HIDDEN)),
    "notify": lambda targets: list(map(redacted, targets)),
    "steps": lambda steps: list(redacted_steps(steps)),
    # These two are no secrets, but are too long to show.
    "ca": lambda _: "(certificates)",
    "wrapper": lambda _: "(a wrapper)",
}
# How a redacted item ends, in the options that are lists.
_ENDINGS = {"notify": "…", "steps": f" {HIDDEN_TYPING}"}


def describe_options(options: Options) -> dict[str, Any]:
    """The options that differ from their defaults, as JSON, with a placeholder for each secret."""
    values = options.to_json()
    return values | {name: redact(values[name]) for name, redact in _REDACTORS.items() if name in values}


def changed_options(before: Options, sent: Mapping[str, Any]) -> dict[str, Any]:
    """The options in `sent` that differ from what `describe_options` shows for `before`."""
    shown = describe_options(before)
    return {name: value for name, value in sent.items() if name not in shown or value != shown[name]}


def restore_secrets(before: Options, changes: Mapping[str, Any]) -> dict[str, Any]:
    """`changes`, with each placeholder replaced by the one secret of `before` that it stands for."""
    real, shown = before.to_json(), describe_options(before)
    restored = {
        name: _restored(value, shown[name], real[name]) if shown.get(name) != real.get(name) else value
        for name, value in changes.items()
    }
    for name, value in restored.items():
        if any(_is_placeholder(name, item) for item in _items(value)):
            raise InputError(f"the option {name!r} stands for a secret that is not stored: give it in full")
    for name in _ENDINGS:
        kept = Counter(_items(changes.get(name)))
        for item, count in Counter(shown.get(name, ())).items():
            if 0 < kept[item] < count and _is_placeholder(name, item):
                raise InputError(f"{name!r} has several that read {item!r}: write those to keep in full")
    return restored


def _restored(value: Any, shown: Any, real: Any) -> Any:
    if value == shown:
        return real
    if isinstance(value, dict) and isinstance(real, dict):
        return {name: real.get(name, item) if item == HIDDEN else item for name, item in value.items()}
    if isinstance(value, list) and isinstance(real, list):
        unused = list(zip(shown, real, strict=True))  # Several may read alike, and keep their order.
        return [_take(unused, item) for item in value]
    return value


def _take(unused: list[tuple[str, str]], item: str) -> str:
    at = next((at for at, (shown, _) in enumerate(unused) if shown == item), None)
    return item if at is None else unused.pop(at)[1]


def _items(value: Any) -> list[Any]:
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else [value]


def _is_placeholder(name: str, item: object) -> bool:
    if name == "steps" and str(item).startswith("goto "):
        return has_placeholder(str(item))
    return item == HIDDEN or (name in _ENDINGS and str(item).endswith(_ENDINGS[name]))
