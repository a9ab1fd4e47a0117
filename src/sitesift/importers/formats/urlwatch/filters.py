"""Translate the pipeline of filters of a urlwatch or webchanges job."""

import re
from typing import Any, NamedTuple

from sitesift.document.selectors import is_json_path, is_xpath
from sitesift.importers import loose
from sitesift.importers.entries import NEVER_RUN, Entry
from sitesift.importers.formats.selectors import NOT_A_PATH, json_path, xpath

_COMMANDS = ("shellpipe", "execute")
# sitesift reads these formats by itself, and sees no change in spacing or in the order of lines.
_REDUNDANT = [
    "html2text",
    "pdf2text",
    "pypdf",
    "beautify",
    "format_json",
    "format_xml",
    "pretty_xml",
    "absolute_links",
    "reverse",
]
_BY_ATTRIBUTE = {
    "element_by_id": '[id="{}"]',
    "element_by_class": '[class~="{}"]',
    "element_by_style": '[style="{}"]',
    "element_by_tag": "{}",
}
_LINES = {"grep": "keep", "grepi": "drop", "keep_lines_containing": "keep", "delete_lines_containing": "drop"}
_DIFF_LINES = re.compile(r"\^(?:\[@?\\?([+-])@?\]|\\?([+-]))")


class _FilterStep(NamedTuple):
    name: str
    value: str  # What it is given with no key.
    options: dict[str, Any]

    def get(self, key: str) -> str:
        return loose.text(self.options.get(key)) or self.value


def translate_filters(entry: Entry, pipeline: object) -> None:
    steps = _steps(pipeline)
    names = [step.name for step in steps]
    to_text = names.index("html2text") if "html2text" in names else 0
    for position, step in enumerate(steps):
        if step.name in _COMMANDS:
            problem: str | None = NEVER_RUN
        elif step.name in _REDUNDANT or (step.name == "strip" and not step.get("chars").strip()):
            problem = None
        elif step.name in ("css", "xpath", "jq", *_BY_ATTRIBUTE):
            problem = _select(entry, step)
        elif position < to_text:
            problem = "it works on the page's markup, and sitesift's filters on its text"
        else:
            problem = _edit(entry, step)
        if problem:
            entry.note(f"filter {step.name}", problem)


def translate_diff_filters(entry: Entry, pipeline: object) -> None:
    for step in _steps(pipeline):
        keeps = _LINES.get(step.name) == "keep" and (step.name == "grep" or "re" in step.options)
        if keeps and (lines := _DIFF_LINES.fullmatch(step.get("re"))):
            entry.require("additions" if "+" in lines.groups() else "removals")
        else:
            reason = NEVER_RUN if step.name in _COMMANDS else "a diff is not filtered: see --when for rules"
            entry.note(f"diff_filter {step.name}", reason)


def _steps(pipeline: object) -> list[_FilterStep]:
    if isinstance(pipeline, str):  # The old form: a:x,b,c
        pipeline = [dict([part.partition(":")[::2]]) for part in pipeline.split(",")]
    steps = []
    for step in loose.items(pipeline):
        for name, value in (step if isinstance(step, dict) else {loose.text(step): None}).items():
            # What follows a comma inside a command is no name, and may be a secret.
            known = loose.key_of(name) if re.fullmatch(r"\s*[\w.-]{1,30}\s*", name) else "without a name"
            steps.append(_FilterStep(known, loose.text(value), loose.settings(value)))
    return steps


def _select(entry: Entry, step: _FilterStep) -> str | None:
    if step.name in _BY_ATTRIBUTE:
        value = step.get(step.name.rpartition("_")[2])
        selector = _BY_ATTRIBUTE[step.name].format(re.sub(r'["\\]', r"\\\g<0>", value))
    elif step.name == "jq":
        selector = json_path(step.get("query")) or ""
    else:
        selector = step.get("selector").strip() if step.name == "css" else xpath(step.get("path").strip())
    if not selector:
        return NOT_A_PATH if step.name == "jq" else "it has no selector: put one that starts with # in quotes"
    if excluded := loose.text(step.options.get("exclude")).strip():
        entry.add("ignore", xpath(excluded) if step.name == "xpath" else excluded)
    for name in filter(step.options.get, ("skip", "maxitems")):
        entry.note(f"filter {step.name}: {name}", "every element that matches is watched")
    if earlier := entry.options.get("select"):
        if any(is_xpath(one) or is_json_path(one) for one in (selector, *earlier)):
            return "it selects within an earlier selection, all of which is watched"
        selector = f":is({earlier[0]}) :is({selector})"
    entry.options["select"] = [selector]
    return None


def _edit(entry: Entry, step: _FilterStep) -> str | None:
    replacement = loose.text(step.options.get("repl"))
    match step.name:
        case "sort" if not step.options.get("separator"):
            translated = "sort"
        case "remove_duplicate_lines" | "remove_duplicates" if not step.get("separator"):
            translated = "dedupe"
        # It drops only neighbours, which after a sort is every repeat.
        case "remove_repeated" if entry.options.get("filters", [])[-1:] == ["sort"]:
            translated = "dedupe"
        case name if name in _LINES:
            is_pattern = name.startswith("grep") or "re" in step.options
            translated = f"{_LINES[name]}:{step.get('re') if is_pattern else re.escape(step.get('text'))}"
        case "re.sub" if "=>" not in replacement:
            translated = f"replace:{step.get('pattern')}=>{replacement}"
        case "re.findall" if not replacement and step.get("pattern"):
            translated = f"extract:{step.get('pattern')}"
        case _:
            return "sitesift has no such filter"
    if translated in ("keep:", "drop:") or translated.startswith("replace:=>"):
        return "it has no pattern: put one that starts with # in quotes"
    if re.search(r"\\n|\n|\(\?[a-z]*s[a-z]*\)", step.get("pattern")):
        return "it reaches across lines, and sitesift's filters work on one block at a time"
    entry.add("filters", translated)
    return None
