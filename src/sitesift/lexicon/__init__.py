r"""Words, numbers, prices and dates in many languages.

Each language has a file of words under `languages/`, whose README lists the topics. A page's language is
not known, so every function here gives the words of all languages. The files are read at the first call:
call where the words are used, never at import. The results are cached.

    "und" in lexicon.words("list.conjunction")
    lexicon.meanings("currency.code")["zł"]  # "PLN": the last part of the topic that holds the word.
    lexicon.pattern(r"\b<page.accept>", re.IGNORECASE).search(label)

`lexicon.values` reads numbers, prices and dates.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
_PLACEHOLDER = re.compile(r"(\\b)?<(\w+\.[\w.]+)>(\\b)?")


@cache
def words(topic: str) -> tuple[str, ...]:
    """The words or phrases that are listed under a topic."""
    entries = (entry.strip() for entry in ",".join(_topics()[topic]).split(","))
    return tuple(dict.fromkeys(entries))


@cache
def meanings(group: str) -> dict[str, str]:
    """Each word of the topics `group.*`, with the last part of its topic's name."""
    topics = (topic for topic in _topics() if topic.startswith(f"{group}."))
    return {word: topic.rpartition(".")[2] for topic in topics for word in words(topic)}


@cache
def pattern(template: str, flags: int = 0) -> re.Pattern[str]:
    r"""A regular expression in which `<topic>` matches any entry of that topic. Entries are expressions too.

    A `\b` beside a placeholder is not asked of Chinese, Japanese or Korean, whose words need no space.
    """
    return re.compile(_PLACEHOLDER.sub(_alternatives, template), flags)


def _alternatives(placeholder: re.Match[str]) -> str:
    start, topic, end = placeholder.groups("")
    unspaced = [entry for entry in words(topic) if max(entry) >= "\u3040"]
    spaced = "|".join(entry for entry in words(topic) if entry not in unspaced)
    return f"(?:{'|'.join([f'{start}(?:{spaced}){end}', *unspaced] if spaced else unspaced)})"


@cache
def _topics() -> dict[str, list[str]]:
    """The comma-separated lists of each topic, one for each language that has it."""
    import tomllib  # Most commands read no words, and need not import it.

    topics = defaultdict(list)
    for file in sorted(_FOLDER.glob("languages/*.toml")):
        for topic, entries in _flattened(tomllib.loads(file.read_text("utf-8"))):
            topics[topic].append(entries)
    return dict(topics)


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, str):
            yield prefix + key, value
        else:
            yield from _flattened(value, f"{prefix}{key}.")
