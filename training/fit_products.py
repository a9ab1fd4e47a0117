"""Fit the weights of the product reader.

FOLDER holds sets of pages: SET/pages/ID.html, and SET/truth.json as {"pages": {ID: {"url": ...}}}. The pages
of a set with "product" in its name are about one product, and the others are not. A product's page may also
have the lists of right values "price", "availability" ("InStock" or "OutOfStock") and "sku".

Labelled shops are few. So each page whose metadata is confirmed by its text is also read with the metadata
hidden, which must give the same, and with the price taken away too, which must give no other price.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import Path
from statistics import fmean
from typing import Any
from urllib.parse import urlsplit

from publicsuffixlist import PublicSuffixList

from sitesift.document.parsed import ParsedPage
from sitesift.extract.products.page_type import page_features
from sitesift.extract.products.pricing import find_pricing
from sitesift.extract.products.reader import ProductReader
from sitesift.extract.products.sources import ProductSources
from sitesift.extract.products.stock import UNAVAILABLE
from sitesift.extract.products.weights import Features, ProductWeights, weigh
from sitesift.model.pages import Page
from training.folds import folds
from training.search import Search, applied, rewrite, values_of

ANY_DAY = date.min  # Saved pages are old, so no offer counts as ended.
COST_OF_MISSED_PRODUCT = 3  # Against another page that is taken for one. The others are far more.
SUFFIXES = PublicSuffixList()


@dataclass
class ProductExample:
    """A page with the right answers. Each is None or empty where it is not known."""

    sources: ProductSources
    prices: set[Decimal | None] = field(default_factory=set)
    is_available: bool | None = None
    skus: set[str] | None = None

    def read(self) -> ProductReader:
        return ProductReader(self.sources, find_pricing(self.sources, ANY_DAY))


def labelled_pages(folder: Path) -> Iterator[tuple[str, ParsedPage, dict[str, Any] | None]]:
    """Each page with its site, and with its labels if it is a product's."""
    for truth in sorted(folder.glob("*/truth.json")):
        for name, known in json.loads(truth.read_text("utf-8"))["pages"].items():
            file = truth.parent / "pages" / f"{name}.html"
            host = urlsplit(known.get("url") or "").hostname or name
            site = (SUFFIXES.privatesuffix(host) or host).partition(".")[0]  # One shop in all its countries.
            yield (
                site,
                ParsedPage(Page(file.read_bytes(), str(file))),
                known if "product" in truth.parent.name else None,
            )


def without_data(page: ParsedPage) -> ProductSources:
    sources = ProductSources(page)
    sources.stated, sources.in_scripts = [], None
    return sources


def examples_of(page: ParsedPage, known: dict[str, Any]) -> Iterator[ProductExample]:
    sources = ProductSources(page)
    pricing = find_pricing(sources, ANY_DAY)
    prices: set[Decimal | None] = set(map(Decimal, known.get("price") or ()))
    is_available = "InStock" in known["availability"] if known.get("availability") else None
    skus = set(known["sku"] or ()) if "sku" in known else None
    yield ProductExample(sources, prices, is_available, skus)
    if not prices and pricing.shown and pricing.shown.is_price_of(pricing.offer):
        prices = {pricing.amount}
    if is_available is None and pricing.offer.stock:
        is_available = pricing.offer.stock not in UNAVAILABLE
    if sources.stated:
        yield ProductExample(without_data(page), prices, is_available, skus)


def withdrawn(example: ProductExample) -> ProductExample:
    """The page as it would be without its price and its buy button."""
    sources = without_data(example.sources.page)
    if shown := sources.shown:
        places = [each.index for each in shown.amounts if each.value in example.prices]
        beside = [
            each for each in shown.amounts if any(shown.area.are_close(each.index, at) for at in places)
        ]
        shown.amounts, shown.buttons = [each for each in shown.amounts if each not in beside], []
    return ProductExample(sources, {None})


def price_is_right(example: ProductExample) -> bool | None:
    return example.read().price in example.prices if example.prices else None


def stock_is_right(example: ProductExample) -> bool | None:
    """A product counts as available unless it is known not to be."""
    stock = example.read().stock()
    return None if example.is_available is None else (stock not in UNAVAILABLE) == example.is_available


def sku_is_right(example: ProductExample) -> bool | None:
    if example.skus is None:
        return None
    return example.read().sku() in (example.skus or {""})


def names_with(*prefixes: str) -> list[str]:
    return [name for name in values_of(ProductWeights) if name.removeprefix("min_").startswith(prefixes)]


def fit_part(
    prefix: str,
    examples: dict[str, list[ProductExample]],
    is_right: Callable[[ProductExample], bool | None],
    *,
    write: bool,
) -> None:
    known = {site: [each for each in found if is_right(each) is not None] for site, found in examples.items()}
    print(f"{prefix}: the share of each site's pages that are right")
    search = Search(
        ProductWeights,
        lambda site: fmean(bool(is_right(each)) for each in known[site]),
        names=names_with(prefix),
        rounds=2,
    )
    sites = [site for site in known if known[site]]
    search.run(sites, write=write)
    for name, value in search.fit(sites).items():  # The next part starts from these.
        setattr(ProductWeights, name, value)


def fit_page_type(pages: dict[str, list[tuple[Features | None, bool]]], *, write: bool) -> None:
    def is_taken(features: Features | None) -> bool:
        return features is not None and weigh(features) > 0

    def score(site: str) -> float:
        return -fmean(
            (COST_OF_MISSED_PRODUCT if is_product else 1) * (is_taken(features) != is_product)
            for features, is_product in pages[site]
        )

    search = Search(ProductWeights, score, names=names_with("page"))
    taken: dict[bool, list[bool]] = defaultdict(list)
    for training, held_out in folds(pages):
        with applied(ProductWeights, search.fit(training)):
            for features, is_product in (page for site in held_out for page in pages[site]):
                taken[is_product].append(is_taken(features))
    for is_product, kind in (True, "product"), (False, "other"):
        count, total = sum(taken[is_product]), len(taken[is_product])
        print(f"cross-validated: {count} of {total} {kind} pages are taken for products")
    if write:
        rewrite(ProductWeights, search.fit(list(pages)))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", choices=["name", "price", "stock", "sku", "page"], help="fit one part")
    parser.add_argument("--write", action="store_true", help="rewrite the table")
    args = parser.parse_args(arguments)

    examples: dict[str, list[ProductExample]] = defaultdict(list)
    pages: dict[str, list[tuple[Features | None, bool]]] = defaultdict(list)
    for site, page, known in labelled_pages(args.folder):
        if args.only in (None, "page"):
            pages[site].append((page_features(ProductSources(page)), known is not None))
            if known is not None and known.get("price"):
                pages[site].append((page_features(without_data(page)), True))
        if known is not None and args.only != "page":
            examples[site] += examples_of(page, known)
    with_withdrawn = {
        site: found + [withdrawn(each) for each in found if each.prices and not each.sources.stated]
        for site, found in examples.items()
    }
    parts = {
        "name": (examples, price_is_right),
        "price": (with_withdrawn, price_is_right),
        "stock": (examples, stock_is_right),
        "sku": (examples, sku_is_right),
    }
    for prefix, (used, is_right) in parts.items():
        if args.only in (None, prefix):
            fit_part(prefix, used, is_right, write=args.write)
    if pages:
        fit_page_type(pages, write=args.write)


if __name__ == "__main__":
    main()
