"""Translate a changedetection.io watch's request: its method, headers, proxy and browser steps."""

import re
from typing import Any

from sitesift.importers import loose
from sitesift.importers.entries import Entry
from sitesift.importers.formats.changedetection.backup import JINJA, Backup, Layers
from sitesift.model.changes import Kind
from sitesift.model.urls import without_credentials

_TEMPLATE = "it is a Jinja template, which sitesift does not fill in"
_DEFAULT_AGENT = "Chrome/87.0.4280.66"
_STEPS = {
    "Click element": "click {selector}",
    "Click element containing text": "click text={value}",
    "Click element if exists": "click-if-present {selector}",
    "Click element containing text if exists": "click-if-present text={value}",
    "Goto URL": "goto {value}",
    "Press Enter": "press Enter",
    "Press Page Up": "press PageUp",
    "Press Page Down": "press PageDown",
    "<select> by option text": 'select {quoted} "{value}"',
    "Enter text in field": 'type {quoted} "{value}"',
    "Select by label": 'select {quoted} "{value}"',
    "Scroll down": "scroll",
    "Wait for seconds": "wait {value}",
    "Wait for text": "wait text={value}",
}
_NO_STEPS = ("", "Choose one", "Goto site")


def translate_request(entry: Entry, layers: Layers, backup: Backup) -> None:
    if entry.url.startswith("source:"):
        entry.url = entry.url.removeprefix("source:")
        entry.add("kinds", *(kind.value for kind in Kind))
        entry.note("source:", "every kind of change alerts, but not markup that means nothing")
    if JINJA.search(entry.url):
        entry.paused = True
        entry.note("url", f"{_TEMPLATE}, so the watch is paused")
    method, body = loose.text(layers.watch.get("method")) or "GET", loose.text(layers.watch.get("body"))
    if JINJA.search(body):
        entry.note("body", _TEMPLATE)
    elif body:
        entry.options["body"] = body
    if method != "GET" or body:
        entry.options["method"] = method
    backend = loose.text(layers.first("fetch_backend"))
    if backend not in ("", "html_requests"):
        _browse(entry, layers)
        if backend != "html_webdriver":
            entry.note("fetch_backend", "the browser is the one that SITESIFT_CHROMIUM names")
    elif any(_operation(step) not in _NO_STEPS for step in loose.items(layers.watch.get("browser_steps"))):
        entry.note("browser_steps", "the watch uses no browser, so they were not in use")
    _headers(entry, layers, backup, backend or "html_requests")
    _proxy(entry, layers, backup)


def _headers(entry: Entry, layers: Layers, backup: Backup, backend: str) -> None:
    agent = loose.text(loose.mapping(backup.requests.get("default_ua")).get(backend))
    given = [] if not agent or _DEFAULT_AGENT in agent else [("User-Agent", agent)]
    given += [
        *loose.pairs(layers.watch.get("headers")).items(),
        *loose.pairs(backup.settings.get("headers")).items(),
    ]
    of_tags = (f"headers-{re.sub(r'[^a-z0-9]', '', title.lower())}.txt" for title in layers.tag_titles)
    for path in ("headers.txt", f"{layers.uuid}/headers.txt", *of_tags):
        lines = (line.partition(":") for line in backup.text(path).splitlines() if not line.startswith("#"))
        given += [(name.strip(), value.strip()) for name, colon, value in lines if colon]
    entry.options["headers"] = {}
    for name, value in {name.lower(): (name, value) for name, value in given}.values():
        if JINJA.search(value):
            entry.note(f"header {name}", _TEMPLATE)
        else:
            entry.options["headers"][name] = value


def _proxy(entry: Entry, layers: Layers, backup: Backup) -> None:
    known = {name: loose.mapping(proxy).get("url") for name, proxy in backup.json("proxies.json").items()}
    for proxy in map(loose.mapping, loose.items(backup.requests.get("extra_proxies"))):
        if (name := loose.text(proxy.get("proxy_name"))) and proxy.get("proxy_url"):
            known[f"ui-0{name}"] = proxy["proxy_url"]
    # Where proxies are defined and none is chosen, changedetection.io takes the first.
    chosen = loose.text(layers.watch.get("proxy") or backup.requests.get("proxy")) or next(iter(known), "")
    if chosen in ("", "no-proxy"):
        return
    if url := loose.text(known.get(chosen) or known.get(re.sub(r"^ui-\d", "ui-0", chosen))):
        entry.options["proxy"] = url
    else:
        entry.lose_proxy("its address is not in the backup")


def _browse(entry: Entry, layers: Layers) -> None:
    entry.options["browser"] = True
    for number, step in enumerate(map(loose.mapping, loose.items(layers.watch.get("browser_steps"))), 1):
        selector, value = loose.text(step.get("selector")).strip(), loose.text(step.get("optional_value"))
        operation = _operation(step)
        if JINJA.search(selector + value):
            entry.note(f"browser step {number}", _TEMPLATE)
        elif operation in _STEPS:
            quoted = f"'{selector}'" if '"' in selector else f'"{selector}"'
            entry.add("steps", _STEPS[operation].format(selector=selector, quoted=quoted, value=value))
        elif operation == "Goto site" and entry.options.get("steps"):  # Every check begins there.
            entry.add("steps", f"goto {without_credentials(entry.url)}")
        elif operation not in _NO_STEPS:
            entry.note(f"browser step {number}", f"sitesift has no step like {operation[:50]!r}")
    if delay := loose.number(layers.first("webdriver_delay")):
        entry.add("steps", f"wait {delay:g}")


def _operation(step: Any) -> str:
    return loose.text(loose.mapping(step).get("operation"))
