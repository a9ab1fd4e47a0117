"""With no examples to go by, choose which slots of a list are its fields, and name them."""

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

from sitesift.document.html.vocabulary import names_in
from sitesift.document.tree import grouped
from sitesift.extract.extractor import unused_name
from sitesift.extract.lists.discovery import MarkupList
from sitesift.extract.lists.headings import group_headings
from sitesift.extract.lists.naming import name_of
from sitesift.extract.lists.values import usual_kind
from sitesift.extract.records.columns import Column
from sitesift.extract.records.index import HEADINGS, TEXT, RecordIndex
from sitesift.extract.records.layouts import FieldReader, Heading
from sitesift.extract.records.rules import Cut, ValueRule
from sitesift.extract.records.slots import Slot
from sitesift.extract.records.variants import variants_of
from sitesift.extract.records.weights import RecordLearningWeights as Weights
from sitesift.extract.records.wrapper import RecordField
from sitesift.extract.shapes import has_words

MAX_FIELDS = 40
_MAX_DEPTH = 30
_MAX_LABELLED_SIZE = 6  # Text runs. A caption that opens a larger element does not name all within it.
_MAX_SEARCHED = 200
_SAMPLE_SIZE = 20
_ORDER = ("title", "link", "price", "date", "")
_MARKS = re.compile(r"(?:^| )(?:[.#]|\[[\w-]+=)|\]")  # What `Node.names` puts around a name.
_IN_PROSE = {TEXT} | names_in("a b i em strong u mark code abbr sub sup br font span")
_ADDRESS_ATTRIBUTES = {"a": ("href",), "img": ("data-src", "src")}
_NO_ADDRESS = {"a": ("#", "javascript:"), "img": ("data:",)}


class FoundField(NamedTuple):
    """A slot that may become a field, what reads it, and its values by record."""

    slot: Slot
    reader: FieldReader
    values: dict[int, list[str]]

    @property
    def rule(self) -> ValueRule:
        return self.reader.rules[0]

    def named(self, name: str) -> RecordField:
        return RecordField(name, bool(self.rule.each), "; ".join(next(iter(self.values.values()), []))[:80])


def pick_fields(
    page: RecordIndex, slots: Sequence[Slot], captions: Sequence[str], found: MarkupList
) -> dict[str, FoundField]:
    """The fields of a list. `captions` are the texts of a header line that is not marked up as one."""
    picks = _distinct_picks(page, slots, always=bool(captions))
    texts = [pick.slot for pick in picks if not pick.rule.attribute]
    named = dict(zip(texts, captions, strict=True)) if len(texts) == len(captions) else {}
    is_table = bool(named) or any(pick.slot.header for pick in picks) or found.page.is_data
    roles = {} if is_table else _roles(picks, found)
    if not is_table:  # A table keeps the order of its columns.
        count = len(slots[0].members)
        picks.sort(key=lambda pick: 2 * len(pick.values) < count or bool(pick.rule.attribute))
        picks.sort(key=lambda pick: _ORDER.index(roles.get(pick.reader, "")))
    fields: dict[str, FoundField] = {}
    for pick in picks[:MAX_FIELDS]:
        caption = "" if pick.rule.attribute else named.get(pick.slot, "")
        name = caption or _name(pick, roles.get(pick.reader, ""))
        fields[unused_name(name, {*fields, *(set(roles.values()) - {roles.get(pick.reader)})})] = pick
    if group := _group(page, slots[0], found):
        fields[unused_name("section", fields)] = group
    return fields


def _distinct_picks(page: RecordIndex, slots: Sequence[Slot], *, always: bool) -> list[FoundField]:
    """In the order of the slots. The variants of a slot are read with it."""
    count, columns = len(slots[0].members), {slot: index for index, slot in enumerate(slots)}
    options = [*_texts(page, slots[0]), *_addresses(slots)]
    picks: dict[tuple[Slot, ValueRule], FoundField] = {}
    spent: set[tuple[Slot, str]] = set()
    for slot, rule in sorted(options, key=lambda each: -len(each[0].members)):
        if (slot, rule.attribute) in spent and not rule.each:
            continue
        free = [each for each in slots if (each, rule.attribute) not in spent]
        variants = variants_of(page, Column.of(page, slot, count), free, slot.members, rule.attribute)
        sources = [slot, *(match.slot for match in variants)]
        spent.update((each, rule.attribute) for source in sources[1:] for each in _within(source))
        spent.add((slot, rule.attribute))
        members = sorted((pair for each in sources for pair in each.members.items()), key=itemgetter(0))
        values = {at: found for at, node in members if (found := rule.values(page, node))}
        pick = FoundField(
            slot, FieldReader(tuple(replace(rule, column=columns[each]) for each in sources)), values
        )
        if _is_informative(pick, count, always=always) and not any(
            _repeats(pick, old) for old in picks.values()
        ):
            picks[slot, rule] = pick
    cells = [pick.values for pick in picks.values() if pick.slot.header]
    kept = (picks[option] for option in options if option in picks)
    return [pick for pick in kept if pick.slot.header or pick.values not in cells]


def _within(slot: Slot) -> Iterator[Slot]:
    yield slot
    for child in slot.children:
        yield from _within(child)


def _roles(picks: Sequence[FoundField], found: MarkupList) -> dict[FieldReader, str]:
    """The fields that hold what `read` gives as the items' title, price and date, and their link."""
    known = {role: {item.get(role) for item in found.items} for role in ("title", "price", "date")}
    roles: dict[FieldReader, str] = {}
    for role, wanted in (known | {"link": set(found.targets)}).items():
        texts = " ".join(map(str, filter(None, wanted)))  # A title may be made of several fields.
        shares = {pick.reader: _agreement(pick, wanted, texts) for pick in picks if pick.reader not in roles}
        best = max(shares, key=shares.__getitem__, default=None)
        if best and 2 * shares[best][0] > len(wanted):
            roles[best] = role
    return roles


def _agreement(pick: FoundField, wanted: Set[object], texts: str) -> tuple[int, int]:
    """How many different values of the field are among the wanted ones or within them, and their length."""
    values = {values[0] for values in pick.values.values()}
    held = [text for text in values if text in wanted or (len(values) <= _MAX_SEARCHED and text in texts)]
    return len(held), sum(map(len, held))


def _group(page: RecordIndex, whole: Slot, found: MarkupList) -> FoundField | None:
    """The heading of each record's group, if the list has several groups."""
    records = list(whole.members.values())
    if node := next(filter(None, group_headings(found.page, found.members)), None):
        heading = Heading.of(page, node.children[0] if node.tag == "tr" else node)
        slot = heading.slot(page, records)
        values = {number: [page.text(each)] for number, each in slot.members.items()}
        if len(set(slot.members.values())) > 1:
            return FoundField(slot, FieldReader((ValueRule(),), heading), values)
    return None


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
    is_regular = any(len(slot.members) >= Weights.min_regular_share * fullest for slot in marks)
    is_named = any(slot.tag == "span" and slot.signatures[0].names for slot in marks)
    return not (is_regular or is_named) if marks else len(slots) == 1


def _is_one_line(slot: Slot, children: list[Slot]) -> bool:
    """Whether a cell, link or heading is one value. A table's cell is, with all its lines."""
    is_plain_cell = slot.tag == "td" and len({child.first.kind for child in children}) == 1
    if slot.header or (is_plain_cell and children[0].tag in (TEXT, "p")):
        return not any(child.looks_hidden for child in children)
    if slot.tag not in ("a", *HEADINGS):
        return False
    inline = all(child.tag in _IN_PROSE and not child.looks_hidden for child in children)
    return inline and any(child.tag == TEXT for child in children)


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
    share = Weights.min_address_share if pick.rule.attribute else Weights.min_text_share
    if len(pick.values) < share * count or not any(map(has_words, texts)):
        return False
    is_caption = pick.slot.label and texts[0].rstrip(":： ") == pick.slot.label
    return not is_caption and (len(set(texts)) > 1 or len(texts) == 1)


def _repeats(pick: FoundField, old: FoundField) -> bool:
    if pick.slot.header and not pick.rule.attribute:
        return False
    return all(old.values.get(number) == values for number, values in pick.values.items())


def _name(pick: FoundField, role: str) -> str:
    """A header or a label as it stands, and otherwise a name that fits the values."""
    lineage = pick.slot.lineage()[::-1]
    labels = (slot.label for slot in lineage if slot.first.size <= _MAX_LABELLED_SIZE or slot is pick.slot)
    caption = next(filter(None, (*labels, *(slot.header for slot in lineage))), "")
    caption = "".join(filter(str.isprintable, caption))[:60].strip()
    if pick.rule.attribute:
        kind = "link" if pick.rule.attribute == "href" else "image"
        return f"{caption} {kind}".strip()
    nodes = [slot.first for slot in lineage[:-1][:3] or lineage]
    if said := caption or next((node.tag for node in nodes if node.is_data and node.tag != TEXT), ""):
        return said
    sample = [values[0] for values in pick.values.values()][:_SAMPLE_SIZE]
    classes = [pick.rule.each_name, *(" ".join(node.names) for node in nodes)]
    name = name_of(sample, usual_kind(sample), [_MARKS.sub(" ", names).strip() for names in classes])
    return role if role and (role, name) != ("title", "name") else name
