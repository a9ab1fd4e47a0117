"""What makes a watch of changedetection.io alert: its selectors, filters, triggers and price settings."""

import re
from decimal import Decimal

from sitesift.extract.products.stock import Stock
from sitesift.importers import loose
from sitesift.importers.entries import Entry, Snapshot
from sitesift.importers.formats.changedetection.backup import Backup, Layers
from sitesift.importers.formats.selectors import NOT_A_PATH, json_path, xpath
from sitesift.rules.parser import quote

_SLASHED = re.compile(r"/(.+)/([a-z]*)", re.IGNORECASE | re.DOTALL)
_GROUP = re.compile(r"(?<!\\)\((?!\?(?!P<))")
_OPERATORS = {
    "in": "contains",
    "!in": "lacks",
    "contains_regex": "matches",
    "!contains_regex": "does not match",
}
_SNAPSHOT = re.compile(r"In Stock: (\w+) - Price: ?(\d{1,15}(?:\.\d+)?)?")
_STOCK = {"True": Stock.IN.value, "False": Stock.OUT.value}
# Not "stock changes": that looks back to the last alert, when the item may have been in stock too.
_STOCK_ALERTS = {"all_changes": ["stock changes"], "in_stock_only": [f'stock = "{Stock.IN}"']}


def translate_text_rules(entry: Entry, layers: Layers) -> None:
    # The oldest versions have one selector, under another name.
    for option, name in (
        ("select", "include_filters"),
        ("select", "css_filter"),
        ("ignore", "subtractive_selectors"),
    ):
        for given in layers.combined(name):
            if selector := _selector(given):
                entry.add(option, selector)
            else:
                entry.note(f"{name} (jq)", NOT_A_PATH)
    if layers.watch.get("track_ldjson_price_data") == "accepted":
        entry.options["price"] = True
    _filters(entry, layers)
    entry.require(*(_condition(text, "contains", "matches") for text in layers.combined("trigger_text")))
    for text in layers.combined("text_should_not_be_present"):
        entry.require(_condition(text, "lacks", "does not match"))
    _directions(entry, layers)
    _conditions(entry, layers)


def _selector(given: str) -> str | None:
    language, _, rest = (part.strip() for part in given.partition(":"))
    match language:
        case "xpath" | "xpath1":
            return xpath(rest)
        case "json":
            return rest if rest.startswith("$") else f"${'' if rest.startswith('[') else '.'}{rest}"
        case "jq" | "jqraw":
            return json_path(rest)
    return given


def _filters(entry: Entry, layers: Layers) -> None:
    if kept := layers.combined("extract_lines_containing"):
        entry.add("filters", f"keep:(?i){'|'.join(map(re.escape, kept))}")
    if patterns := [_pattern(text) for text in layers.combined("extract_text")]:
        # Each branch of (?|…) counts its groups from 1, and one without any must yield all that it matches.
        branches = (pattern if _GROUP.search(pattern) else f"({pattern})" for pattern in patterns)
        entry.add(
            "filters", f"extract:{patterns[0] if len(patterns) == 1 else '(?|' + '|'.join(branches) + ')'}"
        )
        if any(re.search(r"^\(\?[a-z]*s|\\n", pattern) for pattern in patterns):
            entry.note("extract_text", "a pattern is matched within one block at a time, not across lines")
    for text in layers.combined("ignore_text"):
        # That tool ignores lines after it has extracted them, and `ignore_text` comes before any filter.
        if patterns or _SLASHED.fullmatch(text):
            entry.add("filters", f"drop:{_pattern(text)}")
        else:
            entry.add("ignore_text", text)
    for name, step in (("remove_duplicate_lines", "dedupe"), ("sort_text_alphabetically", "sort")):
        if layers.watch.get(name):
            entry.add("filters", step)


def _pattern(text: str) -> str:
    """Plain text is found in any letter case, and so is a /pattern/ without flags."""
    if not (slashed := _SLASHED.fullmatch(text)):
        return f"(?i:{re.escape(text)})"
    flags = "".join(flag for flag in "imsx" if flag in (slashed[2].lower() or "i"))
    return f"(?{flags}:{slashed[1]})"


def _condition(text: str, plain: str, by_pattern: str) -> str:
    if not (slashed := _SLASHED.fullmatch(text)):
        return f"text {plain} {quote(text)}"
    return f"text {by_pattern} {quote('(?-i)' + _pattern(text) if slashed[2] else slashed[1])}"


def _directions(entry: Entry, layers: Layers) -> None:
    added, removed, replaced = (
        bool(layers.watch.get(f"filter_text_{name}", True)) for name in ("added", "removed", "replaced")
    )
    if added != removed:
        entry.require("additions" if added else "removals")
    if replaced and not (added or removed):
        entry.require("additions and removals")
    elif (added or removed) and not replaced:
        entry.note("filter_text_replaced", "replaced text counts as added and removed, so it alerts")


def _conditions(entry: Entry, layers: Layers) -> None:
    given = [
        condition
        for condition in map(loose.mapping, loose.items(layers.watch.get("conditions")))
        if all(loose.text(condition.get(part)) not in ("", "None") for part in ("field", "operator", "value"))
    ]
    translated = [
        f"text {_OPERATORS[operator]} {quote(loose.text(condition['value']))}"
        for condition in given
        if condition["field"] == "page_filtered_text" and (operator := condition["operator"]) in _OPERATORS
    ]
    any_will_do = layers.watch.get("conditions_match_logic") == "ANY"
    if len(translated) < len(given):
        entry.note(
            "conditions", "only those on what the text contains are carried over: see --field and --when"
        )
        if any_will_do:  # The rest alone would hold back alerts that used to come.
            return
    for alternatives in [translated] if any_will_do else ([one] for one in translated):
        entry.require(*alternatives)


def translate_price(entry: Entry, layers: Layers, backup: Backup) -> None:
    entry.options["price"] = True
    own = backup.json(f"{layers.uuid}/restock_diff.json").get("restock_diff")
    of_tags = [
        tag.get("processor_config_restock_diff") or tag.get("restock_settings")
        for tag in layers.tags
        if tag.get("overrides_watch")
    ]
    settings = loose.mapping(of_tags[0] if of_tags else own or layers.watch.get("restock_settings"))
    on_stock = loose.text(settings.get("in_stock_processing")) or "in_stock_only"
    follows_price = settings.get("follow_price_changes", True)
    low, high, percent = (
        loose.number(settings.get(f"price_change_{name}")) if follows_price else 0
        for name in ("min", "max", "threshold_percent")
    )
    on_price = f"price changes by more than {_spelled(percent)}%" if percent else "price changes"
    if percent or not follows_price or on_stock != "all_changes":
        entry.require(*([on_price] if follows_price else []), *_STOCK_ALERTS.get(on_stock, []))
    if on_stock == "in_stock_only" and (percent or not follows_price):
        setting = "price_change_threshold_percent" if percent else "follow_price_changes"
        entry.note(setting, "while the item is in stock any new price alerts, so that no restock is missed")
    # The bounds are those of a range in which the watch is quiet.
    outside = [f"price {sign} {_spelled(bound)}" for sign, bound in (("<", low), (">", high)) if bound]
    if outside:
        entry.require(*outside, "price is empty")


def with_offer(snapshot: Snapshot) -> Snapshot:
    if not (found := _SNAPSHOT.match(snapshot.text)):
        return snapshot
    price = f"{Decimal(found[2]):.2f}" if found[2] else None
    return snapshot._replace(fields={"price": price, "stock": _STOCK.get(found[1])})


def _spelled(number: float) -> str:
    """A rule refuses three decimals, which could be thousands."""
    digits = f"{Decimal(str(number)).normalize():f}"
    return f"{digits}0" if len(digits.partition(".")[2]) == 3 else digits
