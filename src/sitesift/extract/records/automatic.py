"""With no examples to go by, choose which slots of a list are its fields, and name them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sitesift.extract.extractor import unused_name
from sitesift.extract.records.index import HEADINGS, TEXT, RecordIndex
from sitesift.extract.records.layouts import FieldReader
from sitesift.extract.records.rules import Cut, ValueRule
from sitesift.extract.records.slots import Slot
from sitesift.extract.records.wrapper import RecordField
from sitesift.extract.shapes import has_words
from sitesift.lexicon.values import parse_date, parse_price

MAX_FIELDS = 40
_MAX_DEPTH = 30
_MIN_SHARE = 0.15  # A slot in fewer of the records is an ornament.
_IN_PROSE = frozenset(
    {TEXT, "a", "b", "i", "em", "strong", "u", "mark", "code", "abbr", "sub", "sup", "br", "font", "span"}
)
_IMAGE_ATTRIBUTES = ("data-src", "src")
# Words in class names that tell what a thing is, where most tell only how it looks.
_MEANINGFUL = re.compile(
    r"title|name|price|date|time|author|brand|category|description|summary|snippet|rating|score|rank|location|"
    r"address|company|status|stock|availability|tags?|year|colou?r|salary|comments|reviews|phone|email"
)


class _FoundField(NamedTuple):
    """A slot that may become a field, the rule that reads it, and its values by record."""

    slot: Slot
    rule: ValueRule
    values: dict[int, list[str]]


def pick_fields(
    page: RecordIndex, slots: Sequence[Slot], captions: Sequence[str]
) -> list[tuple[RecordField, FieldReader]]:
    """The fields of a list. `captions` are the texts of a header line that is not marked up as one."""
    count, columns = len(slots[0].members), {slot: index for index, slot in enumerate(slots)}
    picks: list[_FoundField] = []
    for slot, rule in (*_texts(page, slots[0]), *_addresses(slots)):
        values = {
            number: found for number, node in slot.members.items() if (found := rule.values(page, node))
        }
        pick = _FoundField(slot, replace(rule, column=columns[slot]), values)
        if _is_informative(pick, count, always=bool(captions)) and not any(
            _repeats(pick, old) for old in picks
        ):
            picks.append(pick)
    cells = [pick.values for pick in picks if pick.slot.header]
    picks = [pick for pick in picks if pick.slot.header or pick.values not in cells]
    texts = [pick for pick in picks if not pick.rule.attribute]
    named = (
        dict(zip((pick.slot for pick in texts), captions, strict=False))
        if len(texts) == len(captions)
        else {}
    )
    fields: dict[str, tuple[RecordField, FieldReader]] = {}
    for number, pick in enumerate(picks[:MAX_FIELDS], 1):
        caption = "" if pick.rule.attribute else named.get(pick.slot, "")
        name = unused_name(caption or _name(pick, first=not fields) or f"field_{number}", fields)
        example = "; ".join(next(iter(pick.values.values()), []))[:80]
        fields[name] = RecordField(name, bool(pick.rule.each), example), FieldReader((pick.rule,))
    return list(fields.values())


def _texts(page: RecordIndex, slot: Slot) -> Iterator[tuple[Slot, ValueRule]]:
    """The largest slots within `slot` that each hold one value, with the rule that reads each."""
    worded = [
        child for child in slot.children if any(node.end > node.start for node in child.members.values())
    ]
    depth = len(slot.lineage())
    if depth > 1 and slot.looks_hidden:
        return
    series = _series(worded)
    if (
        depth
        and series
        and len(series) == sum(child.tag != TEXT for child in worded)
        and series[0] is worded[0]
    ):
        yield slot, ValueRule() if series[0].tag == "p" else ValueRule(each=series[0].tag)
    elif depth and (not worded or depth > _MAX_DEPTH or _is_prose(worded) or _is_one_line(slot, worded)):
        yield slot, _without_label(page, slot)
    else:
        for child in worded:
            if child not in series or not all(node.classes for node in child.members.values()):
                yield from _texts(page, child)
            elif child is series[0]:
                yield slot, ValueRule(each=child.tag, each_name=child.first.classes[0])


def _series(slots: list[Slot]) -> list[Slot]:
    """The children of one kind whose number varies between records, such as tags or authors."""
    kinds: dict[object, list[Slot]] = {}
    for slot in slots:
        if slot.signatures and (slot.tag in ("li", "a", "p") or slot.signatures[0].names):
            kinds.setdefault((slot.tag, slot.label, slot.signatures[0].names), []).append(slot)
    uneven = (each for each in kinds.values() if len({len(slot.members) for slot in each}) > 1)
    return max((each for each in uneven if each[0].tag != "p" or len(each) > 3), key=len, default=[])


def _is_prose(slots: list[Slot]) -> bool:
    """Whether the slots are text with a few marked words, rather than parts that every record has."""
    texts = [slot for slot in slots if slot.tag == TEXT]
    fullest = max(len(slot.members) for slot in slots)
    marks = [slot for slot in slots if slot.tag != TEXT]
    regular = any(
        len(slot.members) >= 0.8 * fullest or (slot.tag == "span" and slot.signatures[0].names)
        for slot in marks
    )
    return (
        bool(texts)
        and all(slot.tag in _IN_PROSE for slot in slots)
        and not regular
        and (len(texts) == 1 or bool(marks))
    )


def _is_one_line(slot: Slot, children: list[Slot]) -> bool:
    """Whether a cell, link or heading is one value: not if blocks or hidden copies would run together."""
    if not (slot.header or slot.tag in ("a", *HEADINGS)):
        return False
    if slot.header and all(child.tag in (TEXT, "p") for child in children):
        return True
    inline = all(child.tag in _IN_PROSE and not child.looks_hidden for child in children)
    return inline and (bool(slot.header) or any(child.tag == TEXT for child in children))


def _without_label(page: RecordIndex, slot: Slot) -> ValueRule:
    labelled = slot.label and all(page.lead(node) == slot.label for node in slot.members.values())
    return ValueRule(cut=Cut(after=":") if labelled else Cut() if slot.tag == TEXT else None)


def _addresses(slots: Sequence[Slot]) -> Iterator[tuple[Slot, ValueRule]]:
    for slot in slots:
        node = slot.first
        if slot.tag == "a" and not (node.attribute("href") or "#").startswith(("#", "javascript:")):
            yield slot, ValueRule(attribute="href")
        elif slot.tag == "img":
            usable = (
                name
                for name in _IMAGE_ATTRIBUTES
                if not (node.attribute(name) or "data:").startswith("data:")
            )
            yield from ((slot, ValueRule(attribute=name)) for name in list(usable)[:1])


def _is_informative(pick: _FoundField, count: int, *, always: bool) -> bool:
    texts = [text for values in pick.values.values() for text in values]
    if not pick.rule.attribute and (pick.slot.header or (always and len(texts) == count)):
        return bool(texts)
    if len(pick.values) < (0.5 if pick.rule.attribute else _MIN_SHARE) * count or not any(
        map(has_words, texts)
    ):
        return False
    is_caption = pick.slot.label and texts[0].rstrip(":： ") == pick.slot.label
    return not is_caption and (len(set(texts)) > 1 or len(texts) == 1)


def _repeats(pick: _FoundField, old: _FoundField) -> bool:
    if pick.slot.header and not pick.rule.attribute:
        return False
    return all(old.values.get(number) == values for number, values in pick.values.items())


def _name(pick: _FoundField, *, first: bool) -> str:
    lineage = pick.slot.lineage()[::-1]
    caption = next((slot.header or slot.label for slot in lineage if slot.header or slot.label), "")
    caption = "".join(filter(str.isprintable, caption))[:60].strip()
    if pick.rule.attribute:
        kind = "link" if pick.rule.attribute == "href" else "image"
        return f"{caption} {kind}".strip()
    return (
        caption
        or _meaning(pick.rule.each_name)
        or _name_in_markup(lineage)
        or _name_by_value(pick, lineage, first=first)
    )


def _name_in_markup(lineage: list[Slot]) -> str:
    for slot in lineage[:-1][:3] or lineage:
        node = slot.first
        if node.is_data and node.tag != TEXT:
            return node.tag
        if itemprop := node.attribute("itemprop"):
            return itemprop
        if meaning := _meaning(" ".join(node.names)):
            return meaning
    return ""


def _meaning(names: str) -> str:
    words: list[str] = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", names).lower())
    return next(filter(_MEANINGFUL.fullmatch, reversed(words)), "")


def _name_by_value(pick: _FoundField, lineage: list[Slot], *, first: bool) -> str:
    texts = [values[0] for values in pick.values.values()][:20]
    kinds = Counter(
        "date" if parse_date(text) else "price" if (price := parse_price(text)) and price.currency else ""
        for text in texts
        if len(text) <= 30
    )
    if kind := next((kind for kind, count in kinds.items() if kind and count > len(texts) / 2), ""):
        return kind
    tags = {slot.tag for slot in lineage}
    return "title" if tags & HEADINGS or (first and tags & {"a", "dt"}) else ""
