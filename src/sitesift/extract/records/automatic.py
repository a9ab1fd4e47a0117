"""With no examples to go by, choose which slots of a list are its fields, and name them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sitesift import lexicon
from sitesift.document.html.visibility import hyphenated
from sitesift.document.html.vocabulary import names_in
from sitesift.document.tree import grouped
from sitesift.extract.extractor import unused_name
from sitesift.extract.records.index import HEADINGS, TEXT, RecordIndex
from sitesift.extract.records.rules import Cut, ValueRule
from sitesift.extract.records.slots import Slot
from sitesift.extract.records.wrapper import RecordField
from sitesift.extract.shapes import has_words
from sitesift.lexicon.values import parse_date, parse_price

MAX_FIELDS = 40
_MAX_DEPTH = 30
_MIN_SHARE = 0.15  # A slot in fewer of the records is an ornament.
_IN_PROSE = {TEXT} | names_in("a b i em strong u mark code abbr sub sup br font span")
_ADDRESS_ATTRIBUTES = {"a": ("href",), "img": ("data-src", "src")}
_NO_ADDRESS = {"a": ("#", "javascript:"), "img": ("data:",)}


class FoundField(NamedTuple):
    """A slot that may become a field, the rule that reads it, and its values by record."""

    slot: Slot
    rule: ValueRule
    values: dict[int, list[str]]

    def named(self, name: str) -> RecordField:
        return RecordField(name, bool(self.rule.each), "; ".join(next(iter(self.values.values()), []))[:80])


def pick_fields(page: RecordIndex, slots: Sequence[Slot], captions: Sequence[str]) -> dict[str, FoundField]:
    """The fields of a list. `captions` are the texts of a header line that is not marked up as one."""
    count, columns = len(slots[0].members), {slot: index for index, slot in enumerate(slots)}
    picks: list[FoundField] = []
    for slot, rule in (*_texts(page, slots[0]), *_addresses(slots)):
        values = {at: found for at, node in slot.members.items() if (found := rule.values(page, node))}
        pick = FoundField(slot, replace(rule, column=columns[slot]), values)
        is_repeat = any(_repeats(pick, old) for old in picks)
        if _is_informative(pick, count, always=bool(captions)) and not is_repeat:
            picks.append(pick)
    cells = [pick.values for pick in picks if pick.slot.header]
    picks = [pick for pick in picks if pick.slot.header or pick.values not in cells]
    texts = [pick.slot for pick in picks if not pick.rule.attribute]
    named = dict(zip(texts, captions, strict=True)) if len(texts) == len(captions) else {}
    fields: dict[str, FoundField] = {}
    for number, pick in enumerate(picks[:MAX_FIELDS], 1):
        caption = "" if pick.rule.attribute else named.get(pick.slot, "")
        fields[unused_name(caption or _name(pick, first=not fields) or f"field_{number}", fields)] = pick
    return fields


def _texts(page: RecordIndex, slot: Slot) -> Iterator[tuple[Slot, ValueRule]]:
    """The largest slots within `slot` that each hold one value, with the rule that reads each."""
    worded = [child for child in slot.children if any(node.has_text for node in child.members.values())]
    depth = len(slot.lineage())
    if depth > 1 and slot.looks_hidden:
        return
    series = _series(worded)
    is_all_series = len(series) == sum(child.tag != TEXT for child in worded)
    if depth and series and is_all_series and series[0] is worded[0]:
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
    items = (
        each
        for each in slots
        if each.signatures and (each.tag in ("li", "a", "p") or each.signatures[0].names)
    )
    kinds = grouped(((slot.tag, slot.label, slot.signatures[0].names), slot) for slot in items)
    uneven = (each for each in kinds.values() if len({len(slot.members) for slot in each}) > 1)
    return max((each for each in uneven if each[0].tag != "p" or len(each) > 3), key=len, default=[])


def _is_prose(slots: list[Slot]) -> bool:
    """Whether the slots are text with a few marked words, rather than parts that every record has."""
    marks = [slot for slot in slots if slot.tag != TEXT]
    if len(marks) == len(slots) or not all(slot.tag in _IN_PROSE for slot in marks):
        return False
    fullest = max(len(slot.members) for slot in slots)
    is_regular = any(len(slot.members) >= 0.8 * fullest for slot in marks)
    is_named = any(slot.tag == "span" and slot.signatures[0].names for slot in marks)
    return not (is_regular or is_named) if marks else len(slots) == 1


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
        for name in _ADDRESS_ATTRIBUTES.get(slot.tag, ()):
            if (address := slot.first.attribute(name)) and not address.startswith(_NO_ADDRESS[slot.tag]):
                yield slot, ValueRule(attribute=name)
                break


def _is_informative(pick: FoundField, count: int, *, always: bool) -> bool:
    texts = [text for values in pick.values.values() for text in values]
    if not pick.rule.attribute and (pick.slot.header or (always and len(texts) == count)):
        return bool(texts)
    share = 0.5 if pick.rule.attribute else _MIN_SHARE
    if len(pick.values) < share * count or not any(map(has_words, texts)):
        return False
    is_caption = pick.slot.label and texts[0].rstrip(":： ") == pick.slot.label
    return not is_caption and (len(set(texts)) > 1 or len(texts) == 1)


def _repeats(pick: FoundField, old: FoundField) -> bool:
    if pick.slot.header and not pick.rule.attribute:
        return False
    return all(old.values.get(number) == values for number, values in pick.values.items())


def _name(pick: FoundField, *, first: bool) -> str:
    lineage = pick.slot.lineage()[::-1]
    caption = next((slot.header or slot.label for slot in lineage if slot.header or slot.label), "")
    caption = "".join(filter(str.isprintable, caption))[:60].strip()
    if pick.rule.attribute:
        kind = "link" if pick.rule.attribute == "href" else "image"
        return f"{caption} {kind}".strip()
    name = caption or _meaning(pick.rule.each_name) or _name_in_markup(lineage)
    return name or _name_by_value(pick, lineage, first=first)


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
    """The last word of some class names that tells what a thing is, where most tell only how it looks."""
    words: list[str] = re.findall("[a-z]+", hyphenated(names))
    return next((word for word in reversed(words) if word in lexicon.words("field.of_record")), "")


def _name_by_value(pick: FoundField, lineage: list[Slot], *, first: bool) -> str:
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
