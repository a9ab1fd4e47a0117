"""With no examples to go by, choose which slots of a list are its fields, and name them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from sitesift.document.values import parse_date, parse_price
from sitesift.extract.records.cuts import Cut
from sitesift.extract.records.layouts import Reader
from sitesift.extract.records.places import hides
from sitesift.extract.records.rules import Rule
from sitesift.extract.records.sheet import HEADINGS, TEXT, Sheet
from sitesift.extract.records.slots import Slot
from sitesift.extract.records.wrapper import Field
from sitesift.extract.shapes import has_words

MOST_FIELDS = 40
_RAREST = 0.15  # A slot in fewer of the records is an ornament.
_IN_PROSE = frozenset(
    {TEXT, "a", "b", "i", "em", "strong", "u", "mark", "code", "abbr", "sub", "sup", "br", "font", "span"}
)
_IMAGE_ATTRIBUTES = ("data-src", "src")
# Words in class names that tell what a thing is, where most tell only how it looks.
_MEANINGFUL = re.compile(
    r"title|name|price|date|time|author|brand|category|description|summary|snippet|rating|score|rank|location|"
    r"address|company|status|stock|availability|tags?|year|size|colou?r|salary|comments|reviews|phone|email"
)


class _Pick(NamedTuple):
    slot: Slot
    rule: Rule
    values: dict[int, list[str]]


def pick_fields(sheet: Sheet, slots: Sequence[Slot], captions: Sequence[str]) -> list[tuple[Field, Reader]]:
    """`captions` are the texts of a header line that is not marked up as one."""
    count, columns = len(slots[0].members), {slot: index for index, slot in enumerate(slots)}
    picks: list[_Pick] = []
    for slot, rule in (*_texts(sheet, slots[0]), *_addresses(slots)):
        values = {number: found for number, box in slot.members.items() if (found := rule.values(sheet, box))}
        pick = _Pick(slot, replace(rule, column=columns[slot]), values)
        if _tells_something(pick, count, always=bool(captions)) and not any(
            _repeats(pick, old) for old in picks
        ):
            picks.append(pick)
    texts = [pick for pick in picks if not pick.rule.attribute]
    named = (
        dict(zip((pick.slot for pick in texts), captions, strict=False))
        if len(texts) == len(captions)
        else {}
    )
    fields: dict[str, tuple[Field, Reader]] = {}
    for number, pick in enumerate(picks[:MOST_FIELDS], 1):
        caption = "" if pick.rule.attribute else named.get(pick.slot, "")
        name = _unused(caption or _name(pick, first=not fields) or f"field_{number}", fields)
        example = "; ".join(next(iter(pick.values.values()), []))[:80]
        fields[name] = Field(name, bool(pick.rule.each), example), Reader((pick.rule,))
    return list(fields.values())


def _texts(sheet: Sheet, root: Slot) -> Iterator[tuple[Slot, Rule]]:
    """The largest pieces that each say one thing."""
    waiting = list(reversed(root.children))
    while waiting:
        slot = waiting.pop()
        worded = [
            child for child in slot.children if any(box.end > box.start for box in child.members.values())
        ]
        usual = [child for child in worded if len(child.members) >= 0.5 * len(slot.members)]
        if slot.parent is not root and all(map(hides, slot.members.values())):
            continue
        if _is_series(worded):
            yield slot, Rule(each=worded[0].tag)
        elif not worded or _is_prose(worded) or (slot.header and len(usual) < 2 and not _is_split(worded)):
            yield slot, _without_label(sheet, slot)
        elif slot.header and not _is_split(usual):
            yield slot, Rule()
        else:
            waiting += reversed(slot.children)


def _is_series(slots: list[Slot]) -> bool:
    """Tags, authors: children of one kind, of which records have more or fewer."""
    items = [slot for slot in slots if slot.tag != TEXT]
    kinds = {(slot.tag, slot.label, slot.kinds[0].names if slot.kinds else slot) for slot in items}
    if (
        len(items) < 2
        or len(kinds) > 1
        or items[0] is not slots[0]
        or any(len(s.children) > 1 for s in items)
    ):
        return False
    marked = items[0].tag in ("li", "a") or bool(items[0].kinds[0].names)
    return marked and len({len(slot.members) for slot in items}) > 1


def _is_prose(slots: list[Slot]) -> bool:
    """Text with a few words marked here and there, rather than parts that every record has."""
    texts = [slot for slot in slots if slot.tag == TEXT]
    fullest = max(len(slot.members) for slot in slots)
    marks = [slot for slot in slots if slot.tag != TEXT]
    regular = any(
        len(slot.members) >= 0.8 * fullest or (slot.tag == "span" and slot.kinds[0].names) for slot in marks
    )
    return (
        bool(texts)
        and all(slot.tag in _IN_PROSE for slot in slots)
        and not regular
        and (len(texts) == 1 or bool(marks))
    )


def _is_split(slots: list[Slot]) -> bool:
    """Whether a cell has blocks or hidden copies in it, which must not run together."""
    return len(slots) > 1 and any(
        slot.tag not in _IN_PROSE or all(map(hides, slot.members.values())) for slot in slots
    )


def _without_label(sheet: Sheet, slot: Slot) -> Rule:
    labelled = slot.label and all(sheet.lead(box) == slot.label for box in slot.members.values())
    return Rule(cut=Cut(after=":") if labelled else Cut() if slot.tag == TEXT else None)


def _addresses(slots: Sequence[Slot]) -> Iterator[tuple[Slot, Rule]]:
    for slot in slots:
        box = next(iter(slot.members.values()))
        if slot.tag == "a" and not (box.attribute("href") or "#").startswith(("#", "javascript:")):
            yield slot, Rule(attribute="href")
        elif slot.tag == "img":
            usable = (
                name for name in _IMAGE_ATTRIBUTES if not (box.attribute(name) or "data:").startswith("data:")
            )
            yield from ((slot, Rule(attribute=name)) for name in list(usable)[:1])


def _tells_something(pick: _Pick, count: int, *, always: bool) -> bool:
    texts = [text for values in pick.values.values() for text in values]
    if not pick.rule.attribute and (pick.slot.header or (always and len(texts) == count)):
        return bool(texts)
    if len(pick.values) < (0.5 if pick.rule.attribute else _RAREST) * count or not any(map(has_words, texts)):
        return False
    is_caption = pick.slot.label and texts[0].rstrip(":： ") == pick.slot.label
    return not is_caption and (len(set(texts)) > 1 or len(texts) == 1)


def _repeats(pick: _Pick, old: _Pick) -> bool:
    if pick.slot.header and not pick.rule.attribute:
        return False
    return all(old.values.get(number) == values for number, values in pick.values.items())


def _name(pick: _Pick, *, first: bool) -> str:
    lineage = pick.slot.lineage()[::-1]
    caption = next((slot.header or slot.label for slot in lineage if slot.header or slot.label), "")
    caption = "".join(filter(str.isprintable, caption))[:60].strip()
    if pick.rule.attribute:
        kind = "link" if pick.rule.attribute == "href" else "image"
        return f"{caption} {kind}".strip()
    return caption or _name_in_markup(lineage) or _name_by_value(pick, lineage, first=first)


def _name_in_markup(lineage: list[Slot]) -> str:
    for slot in lineage[:-1][:3] or lineage:
        box = next(iter(slot.members.values()))
        if box.is_data and box.tag != TEXT:
            return box.tag
        if itemprop := box.attribute("itemprop"):
            return itemprop
        words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", " ".join(box.names)).lower())
        if meaningful := [word for word in words if _MEANINGFUL.fullmatch(word)]:
            return str(meaningful[-1])
    return ""


def _name_by_value(pick: _Pick, lineage: list[Slot], *, first: bool) -> str:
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


def _unused(name: str, taken: dict[str, tuple[Field, Reader]]) -> str:
    return next(
        each for n in range(1, len(taken) + 2) if (each := name if n == 1 else f"{name}_{n}") not in taken
    )
