"""Notice that a watch sees nothing of what it was asked to watch, which would look like a quiet page."""

from collections.abc import Sequence

from sitesift.check.fields import follows_records
from sitesift.document import Document
from sitesift.document.reading import read_parsed
from sitesift.document.text import shorten
from sitesift.model.changes import Kind, Record
from sitesift.model.options import Ignores, Scope, WatchOptions
from sitesift.rules.conditions import field_key
from sitesift.rules.parser import parse_rule

_MAX_SELECTOR_CHARACTERS = 80
_NO_PRICE = "no price is found on the page"
NO_LIST = "no list is found on the page"
NO_SUCH_LIST = "the page has no list with that number"
LOST_LIST = "its list is gone from the page, so the watch may be broken"


def blind_spot(options: WatchOptions, document: Document, fields: Record, of_list: str) -> str:
    """What matches nothing, in words, if anything does. `of_list` says that of the watch's list."""
    if follows_records(options):
        return of_list
    if options.follows_fields:
        if options.price and not fields["price"]:
            return _NO_PRICE
        return "" if any(fields.values()) else f"{_named('field', list(fields))} nothing"
    parts = dict.fromkeys(options.select, document)
    if len(parts) + len(options.regions) > 1 and document.matched:
        parts = {selector: read_parsed(document.source, Scope(select=(selector,))) for selector in parts}
    if unmatched := [selector for selector, part in parts.items() if not part.matched]:
        return f"{_named('selector', unmatched)} nothing"
    if lost := _lost_regions(options, document):
        return lost
    return of_list if options.follows_items or of_list == LOST_LIST else _of_text(options, document, parts)


def _lost_regions(options: WatchOptions, document: Document) -> str:
    is_the_only_part = len(options.regions) + len(options.select) == 1
    if not options.regions or (is_the_only_part and document.matched):
        return ""
    from sitesift.document.anchors import RegionFinder, label_of

    finder = None if document.dom is None else RegionFinder(document.dom)
    lost = [label_of(anchor) for anchor in options.regions if not finder or finder.to_watch(anchor) is None]
    return f"{_named('region', lost, ('is', 'are'))} no longer on the page" if lost else ""


def _of_text(options: WatchOptions, document: Document, parts: dict[str, Document]) -> str:
    """`parts` are what each selector matches."""
    if Kind.CONTENT not in options.kinds or options.visual:  # A picture needs no text.
        return ""
    if not options.filters and (empty := [selector for selector, part in parts.items() if not part.blocks]):
        return f"{_named('selector', empty)} no text"
    is_empty = not document.blocks or (not options.selects and _is_only_the_title(document))
    if is_empty and (options.filters or options.ignore_regions or Ignores.part_of(options) != Ignores()):
        return "its filters and ignores leave no text"
    if is_empty and document.frame and document.frame.sightings.total() > 1:
        return "all of the page's text looks like the site's frame, so no main content is left"
    return ""


def lacking_column(options: WatchOptions, columns: Sequence[str]) -> str:
    """The words for a field of the rule that a list lacks, if there is one. Stock shows once it runs out."""
    known = {*map(field_key, columns), "stock"}
    named = parse_rule(options.when).fields if options.when else ()
    lacking = [name for name in named if field_key(name) not in known]
    return (
        f"the rule's “{lacking[0]}” is none of the list's columns ({', '.join(columns)})" if lacking else ""
    )


def advice_for(blind_spot: str | None, options: WatchOptions) -> str:
    """What to try. It is no part of the blind spot, which is stored, and told again when its words change."""
    if blind_spot == _NO_PRICE:
        aim, thing = "follow the price", "the price"
        way = "give it as the page shows it, as in --field price=19.99, or click it in the web app"
    elif blind_spot in (NO_LIST, LOST_LIST, NO_SUCH_LIST):
        aim, thing = "follow a list", "the list"
        way = "name its items with --select, or see 'sitesift read URL --lists' and give --list N"
    else:
        return ""
    if options.browser:
        return f"To {aim}, {way}"
    return f"If a script draws {thing}, try --browser. Otherwise {way}"


def _is_only_the_title(document: Document) -> bool:
    return len(document.blocks) == 1 and document.blocks[0].text == document.title


def _named(noun: str, names: Sequence[str], verbs: tuple[str, str] = ("matches", "match")) -> str:
    listed = ", ".join(f"“{shorten(name, _MAX_SELECTOR_CHARACTERS)}”" for name in names)
    return f"the {noun} {listed} {verbs[0]}" if len(names) == 1 else f"the {noun}s {listed} {verbs[1]}"
