"""Find the links by which the records of a page's main list lead to pages of their own."""

from statistics import fmean

from sitesift.document.parsed import ParsedPage
from sitesift.extract.extractor import Extractor
from sitesift.extract.records.discovery import main_lists
from sitesift.extract.records.layouts import Reader
from sitesift.extract.records.learning import layout_of
from sitesift.extract.records.rules import Rule
from sitesift.extract.records.sheet import HEADINGS, RecordIndex
from sitesift.extract.records.slots import Slot, slots_of
from sitesift.extract.records.wrapper import Field, Lessons, RecordsWrapper

_NO_PAGE = ("#", "javascript:", "mailto:", "tel:")


def find_item_links(source: ParsedPage) -> Extractor | None:
    """A wrapper with the one field `link`."""
    page = RecordIndex(source.tree)
    for pattern, records in main_lists(page, linked=True):
        slots = slots_of(page, records)
        links = {index: _targets(slot) for index, slot in enumerate(slots) if slot.tag == "a"}
        # A link to an author or a category is shared by several records; an item's own is not.
        own = [index for index, targets in links.items() if len(targets) > max(len(records) / 2, 1)]
        if own:
            best = max(own, key=lambda index: len(links[index]) * _prominence(page, slots[index]))
            reader = Reader((Rule(column=best, attribute="href"),))
            return RecordsWrapper(
                Lessons((Field("link"),), (layout_of(page, pattern, slots, {"link": reader}),))
            )
    return None


def _targets(slot: Slot) -> set[str]:
    targets = (node.attribute("href") or "#" for node in slot.members.values())
    return {target.partition("#")[0] for target in targets if not target.lower().startswith(_NO_PAGE)}


def _prominence(page: RecordIndex, slot: Slot) -> float:
    """An item's link is its title: a heading, or words that differ from record to record, and come early."""
    texts = [page.text(node) for node in slot.members.values()]
    around = [*slot.lineage(), *slot.children]
    worded = fmean(text[:1].isalpha() for text in texts) * len(set(texts)) / len(texts)
    offset = fmean(
        node.start - slot.lineage()[0].members[number].start for number, node in slot.members.items()
    )
    return 1 + any(each.tag in HEADINGS for each in around) + worded + 0.5 / (1 + abs(offset))
