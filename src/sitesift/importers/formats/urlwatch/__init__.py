"""The job files of urlwatch and of its fork webchanges: a YAML document for each job."""

import json
import re
from hashlib import sha1
from typing import Any
from urllib.parse import urlencode

from sitesift.errors import InputError
from sitesift.importers import loose
from sitesift.importers.entries import NEVER_RUN, NO_EQUIVALENT, Contents, Entry, Note
from sitesift.importers.formats.urlwatch.filters import translate_diff_filters, translate_filters
from sitesift.importers.plain_yaml import Unquoted
from sitesift.importers.sources import ImportFile

NAMES = ("urlwatch", "webchanges")
_ONLY_IN_WEBCHANGES = ("filters", "diff_filters", "use_browser", "differ", "additions_only", "data_as_json")
_LITERAL = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]+)?|true|false", re.IGNORECASE | re.ASCII)
_NOT_IN_JOB_FILES = Note(
    "schedule, reporters and job_defaults",
    "they are not in a job file, so checks are hourly; set targets with 'sitesift defaults --notify'",
)
_REASONS = {
    "compared_versions": "sitesift learns by itself which values a page goes back and forth between",
    "diff_tool": NEVER_RUN,
    "differ": "sitesift shows changes in its own way",
    "ignore_connection_errors": "a watch is called broken after three failed checks in a row",
    "ignore_http_error_codes": "a watch is called broken after three failed checks in a row",
    "max_tries": "a watch is called broken after three failed checks in a row",
    "note": "a watch has no note: --template can add words to its messages",
    "timeout": "one time limit serves all watches: set SITESIFT_TIMEOUT",
    "user_visible_url": "messages show the URL that is fetched",
    "wait_until": "the browser waits until the page has settled",
}


def recognises(source: ImportFile) -> bool:
    keys = {key for job in _jobs(source) for key in job}
    if not keys.isdisjoint(("url", "navigate", "command")):
        return True
    if not keys.isdisjoint(("job_defaults", "report")):
        raise InputError("these are the settings of urlwatch or webchanges: give the file of jobs")
    return False


def read(source: ImportFile) -> Contents:
    jobs = _jobs(source)
    forked = any(key in job for job in jobs for key in _ONLY_IN_WEBCHANGES)
    entries = [_entry(number, job) for number, job in enumerate(jobs, 1)]
    return Contents(NAMES[forked], entries, [_NOT_IN_JOB_FILES])


def _jobs(source: ImportFile) -> list[dict[str, Any]]:
    return [loose.settings(job) for document in source.documents for job in loose.items(document)]


def _entry(number: int, job: dict[str, Any]) -> Entry:
    """Each setting is taken out of `job` as it is translated, and what remains is reported."""
    navigate, command = loose.text(job.pop("navigate", None)), loose.text(job.pop("command", None))
    url = loose.text(job.pop("url", None)) or navigate
    entry = Entry(place=f"job {number}", url=url.strip(), options={"name": loose.text(job.pop("name", None))})
    location = loose.text(job.get("user_visible_url")) or url or command
    entry.cache_key = sha1(location.encode(errors="replace"), usedforsecurity=False).hexdigest()
    if command and not url:
        entry.refusal = NEVER_RUN
        return entry
    entry.tag(*loose.texts(job.pop("tags", None)))
    entry.paused = loose.flag(job.pop("enabled", True)) is False
    if loose.flag(job.pop("use_browser", None) or False) is not False or navigate:
        _browse(entry, job)
    _request(entry, job)
    translate_filters(entry, job.pop("filters", None) or job.pop("filter", None))
    translate_diff_filters(entry, job.pop("diff_filters", None) or job.pop("diff_filter", None))
    for name, condition in (("additions_only", "additions"), ("deletions_only", "removals")):
        if loose.flag(job.pop(name, None)):
            entry.require(condition)
    job.pop("kind", None)
    for name, value in job.items():
        if value is not None and not (name == "max_tries" and value == "3"):
            entry.note(name, _REASONS.get(name, NO_EQUIVALENT))
    return entry


def _browse(entry: Entry, job: dict[str, Any]) -> None:
    entry.options["browser"] = True
    for name in ("wait_for", "wait_for_selector", "wait_for_timeout"):
        if awaited := loose.text(job.get(name)):
            entry.add("steps", f"wait {awaited}")
            del job[name]


def _request(entry: Entry, job: dict[str, Any]) -> None:
    options, headers = entry.options, loose.pairs(job.pop("headers", None))
    if params := job.pop("params", None):
        address, mark, fragment = entry.url.partition("#")
        entry.url = f"{address}{'&' if '?' in address else '?'}{_form(params)}{mark}{fragment}"
    if cookies := loose.pairs(job.pop("cookies", None)):
        headers["Cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())
    if agent := loose.text(job.pop("useragent", None) or job.pop("user_agent", None)):
        headers["User-Agent"] = agent
    as_json = loose.flag(job.pop("data_as_json", None))
    if data := job.pop("data", None):
        options["body"] = json.dumps(_typed(data)) if as_json and not isinstance(data, str) else _form(data)
        if "content-type" not in map(str.lower, headers):
            headers["Content-Type"] = "application/json" if as_json else "application/x-www-form-urlencoded"
    proxies = {scheme: job.pop(f"{scheme}_proxy", None) for scheme in ("http", "https")}
    proxy = job.pop("proxy", None) or proxies["http" if entry.url.lower().startswith("http:") else "https"]
    if (proxy and not loose.text(proxy)) or "--proxy" in str(job.get("switches")):
        entry.lose_proxy("it is not given as one URL")
    given = {"proxy": proxy, "method": job.pop("method", None), "encoding": job.pop("encoding", None)}
    options |= {name: loose.text(value) for name, value in given.items() if loose.text(value)}
    for name in ("ssl_no_verify", "ignore_https_errors"):
        if loose.flag(job.pop(name, None)):
            options["insecure"] = True
    options["headers"] = headers


def _form(data: object) -> str:
    if not isinstance(data, dict | list):
        return loose.text(data)
    pairs = data.items() if isinstance(data, dict) else [pair for pair in data if len(loose.items(pair)) == 2]
    values = [
        (loose.text(name), loose.text(one)) for name, value in pairs for one in loose.items(value) or [""]
    ]
    return urlencode(values, errors="replace")


def _typed(value: object) -> object:
    """In a JSON body, an unquoted 5 or true is no text."""
    if isinstance(value, dict):
        return {name: _typed(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_typed, value))
    if isinstance(value, Unquoted) and _LITERAL.fullmatch(value):
        return json.loads(value.lower())
    return value
