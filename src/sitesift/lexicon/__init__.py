r"""Words, numbers, prices and dates in many languages.

Each language has hand-kept words under `languages/`, whose README lists the topics, and words of time that
are generated under `cldr/`. A page's language is not known, so every function here gives the words of all
languages. The files are read at the first call: call where the words are used, never at import.

    "und" in lexicon.words("list.conjunction")
    lexicon.meanings("currency.code")["zł"]  # "PLN": the last part of the topic that holds the word.
    lexicon.pattern(r"\b<page.accept>", re.IGNORECASE).search(label)

`lexicon.values` reads numbers, prices and dates.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from sitesift.lexicon.folding import fold, lacks_word_edges

_FOLDER = Path(__file__).parent
_HEADER = re.compile(r"\n(\[\w+\])\n")
_PLACEHOLDER = re.compile(r"(\\b)?<(\w+\.[\w.]+)>(\\b)?")
# An entry with no Latin word, or with another letter that no bracket or quantifier makes optional.
_NOT_FOR_ASCII = re.compile(r"(?!.*[A-Za-z]{2}).*[^\0-\x7f]|(?!.*\|)[^\[(]*[^\0-\x7f](?![?*])")


@cache
def words(topic: str) -> tuple[str, ...]:
    """The words or phrases that are listed under a topic. Words of time are folded, to match folded text."""
    listed = ",".join(_topics(topic.partition(".")[0])[topic])
    entries = (fold(listed) if topic.startswith("time.") else listed).split(",")
    return tuple(dict.fromkeys(map(str.strip, entries)))


@cache
def meanings(group: str) -> dict[str, str]:
    """Each word of the topics `group.*`, with the last part of its topic's name."""
    topics = (topic for topic in _topics(group.partition(".")[0]) if topic.startswith(f"{group}."))
    return {word: topic.rpartition(".")[2] for topic in topics for word in words(topic)}


@cache
def pattern(template: str, flags: int = 0) -> re.Pattern[str]:
    r"""A regular expression in which `<topic>` matches any entry of that topic. Entries are expressions too.

    A `\b` beside a placeholder is not asked of an entry whose script lacks word edges, such as Chinese.
    """
    return re.compile(_PLACEHOLDER.sub(_alternatives, template), flags)


def search(template: str, text: str) -> re.Match[str] | None:
    """As `pattern(template).search(text)`. Quicker for ASCII, which need not be tried with other scripts."""
    return (_ascii_pattern(template) if text.isascii() else pattern(template)).search(text)


@cache
def _ascii_pattern(template: str) -> re.Pattern[str]:
    return re.compile(_PLACEHOLDER.sub(partial(_alternatives, for_ascii=True), template))


def _alternatives(placeholder: re.Match[str], *, for_ascii: bool = False) -> str:
    start, topic, end = placeholder.groups("")
    entries = [entry for entry in words(topic) if not (for_ascii and _NOT_FOR_ASCII.match(entry))]
    unspaced = list(filter(lacks_word_edges, entries))
    spaced = "|".join(entry for entry in entries if entry not in unspaced)
    return f"(?:{'|'.join([f'{start}(?:{spaced}){end}', *unspaced] if spaced else unspaced) or '(?!)'})"


@cache
def _topics(table: str) -> dict[str, list[str]]:
    """For each topic of a table, such as `price`, the comma-separated list of each language that has it."""
    import tomllib  # Most commands read no words, and need not import it.

    # Every check needs one table or two. Parsing them all would take several times as long.
    languages = [tomllib.loads(sections.get(f"[{table}]", "")) for sections in _sections()]
    if table == "time":
        languages += [json.loads(file.read_bytes()) for file in sorted(_FOLDER.glob("cldr/*.json"))]
    topics = defaultdict(list)
    for language in languages:
        for topic, entries in _flattened(language, f"{table}."):
            topics[topic].append(entries)
    return dict(topics)


@cache
def _sections() -> list[dict[str, str]]:
    """For each language, the text under each header of its file."""
    files = [_HEADER.split(file.read_text("utf-8")) for file in sorted(_FOLDER.glob("languages/*.toml"))]
    return [dict(zip(parts[1::2], parts[2::2], strict=True)) for parts in files]


def _flattened(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, str):
            yield prefix + key, value
        else:
            yield from _flattened(value, f"{prefix}{key}.")
