"""The restock and price watches of changedetection.io."""

import re
from decimal import Decimal

from sitesift.extract.offers.stock import Stock
from sitesift.importers import loose
from sitesift.importers.entries import Entry, Snapshot
from sitesift.importers.formats.changedetection.backup import Backup
from sitesift.importers.formats.changedetection.layers import Layers

_SNAPSHOT = re.compile(r"In Stock: (\w+) - Price: ?(\d{1,15}(?:\.\d+)?)?")
_STOCK = {"True": Stock.IN.value, "False": Stock.OUT.value}
# Not "stock changes": that looks back to the last alert, when the item may have been in stock too.
_STOCK_ALERTS = {"all_changes": ["stock changes"], "in_stock_only": [f'stock = "{Stock.IN}"']}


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
