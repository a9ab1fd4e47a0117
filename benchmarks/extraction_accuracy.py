"""Score extraction by F1 on labelled pages, so that a change to its rules can be judged.

FOLDER holds a folder for each site, with pages/NAME.html and a truth.json of one of two kinds:

  {"kind": "detail", "pages": {"NAME": {"price": ["19.99"], "colours": ["grey", "red"], "brand": []}}}
  {"kind": "list", "pages": {"NAME": [{"rider": "Ann Berg", "time": "47:50"}, ...]}}

A wrapper is learned from the pages with the most labels, in each way that suits the kind:

  one    from one page with its values
  three  from up to three pages with their values
  auto   from up to five pages with no values; each field takes the best of the first --columns columns
  list   from the first two records of one list page; a record counts only if all of it is right

It is scored on other pages. White space and punctuation at the edges of a value do not count.
F1 is averaged over a site's fields, and then over sites.
"""

import argparse
import json
import sys
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, TypeAlias

import sitesift

Rows: TypeAlias = dict[str, list[dict[str, Any]]]  # By the name of the page.

TRAINING_PAGES = {"one": 1, "three": 3, "auto": 5, "list": 1}
EXAMPLE_RECORDS = 2
MAX_TEST_PAGES = 25
EDGES = " :|,;"


@dataclass(frozen=True)
class Site:
    folder: Path
    is_list: bool
    truth: Rows

    @classmethod
    def load(cls, path: Path) -> "Site":
        labels = json.loads(path.read_bytes())
        is_list = labels["kind"] == "list"
        truth = {name: rows if is_list else [rows] for name, rows in sorted(labels["pages"].items())}
        return cls(path.parent, is_list, truth)

    def page(self, name: str) -> Path:
        return self.folder / "pages" / f"{name}.html"

    def split(self, mode: str) -> tuple[list[str], list[str]]:
        """The pages to learn from, which are at most half, and the pages to score."""

        def label_count(name: str) -> int:
            rows = self.truth[name]
            return len(rows[:EXAMPLE_RECORDS]) if self.is_list else sum(map(bool, rows[0].values()))

        names = sorted(self.truth, key=label_count, reverse=True)
        size = min(TRAINING_PAGES[mode], len(names) // 2)
        size = max(size, 2) if mode == "auto" else size  # One page has nothing to differ from.
        return names[:size], sorted(names[size:])[:MAX_TEST_PAGES]

    def fields(self, names: list[str]) -> list[str]:
        """Those that these pages' examples have a value for."""
        examples = [row for name in names for row in self.truth[name][:EXAMPLE_RECORDS]]
        return list(dict.fromkeys(field for row in examples for field in row if row[field]))

    def example(self, name: str) -> Any:
        rows = [{field: typed(value) for field, value in row.items()} for row in self.truth[name]]
        return rows[:EXAMPLE_RECORDS] if self.is_list else rows[0]


def load_sites(folder: Path) -> list[Site]:
    sites = [Site.load(path) for path in sorted(folder.glob("*/truth.json"))]
    if not sites:
        sys.exit(f"{folder} has no SITE/truth.json")
    return sites


def texts(value: Any) -> list[str]:
    parts = value if isinstance(value, list) else [value]
    cleaned = (" ".join(str(part).split()).strip(EDGES) for part in parts if part is not None)
    return list(dict.fromkeys(filter(None, cleaned)))


def typed(value: Any) -> str | list[str] | None:
    """A label as a user would give it."""
    given = texts(value)
    return given[0] if len(given) == 1 else given or None


def normal_forms(value: Any) -> frozenset[str]:
    return frozenset(unicodedata.normalize("NFKC", text).replace(" ", "") for text in texts(value))


def values_of(rows: Rows, field: str) -> list[Hashable]:
    return [(page, text) for page in rows for row in rows[page] for text in normal_forms(row.get(field))]


def records_of(rows: Rows, fields: list[str]) -> list[Hashable]:
    return [
        (page, *(normal_forms(row.get(field)) for field in fields)) for page in rows for row in rows[page]
    ]


def f1_score(wanted: Iterable[Hashable], found: Iterable[Hashable]) -> float:
    wanted, found = Counter(wanted), Counter(found)
    errors = (wanted - found).total() + (found - wanted).total()
    right = 2 * (wanted & found).total()
    return right / (right + errors) if errors else 1.0


def extract(site: Site, mode: str, training: list[str], test: list[str]) -> tuple[list[str], Rows]:
    """The wrapper's fields and its rows. What cannot be learned or read gives no rows."""
    examples = None if mode == "auto" else [site.example(name) for name in training]
    try:
        learned = sitesift.learn(map(site.page, training), examples=examples)
    except sitesift.InputError:
        return [], {}
    wrapper, rows = sitesift.Wrapper.loads(learned.dumps()), {}
    for name in test:
        with suppress(sitesift.MismatchError):
            rows[name] = wrapper.extract(site.page(name))
    return wrapper.fields, rows


def score(site: Site, mode: str, columns: int) -> dict[str, float]:
    """The F1 of each field that the training pages have; for a list, of its whole records."""
    training, test = site.split(mode)
    learned, found = extract(site, mode, training, test)
    wanted = {name: site.truth[name] for name in test}
    fields = site.fields(training)
    if site.is_list:
        return {"records": f1_score(records_of(wanted, fields), records_of(found, fields))}

    def best(field: str) -> float:
        choices = learned[:columns] if mode == "auto" else [field]
        scores = (f1_score(values_of(wanted, field), values_of(found, choice)) for choice in choices)
        return max(scores, default=0.0)

    return {field: best(field) for field in fields}


def report(sites: list[Site], mode: str, columns: int) -> None:
    means = []
    for site in sites:
        if site.is_list == (mode == "list") and len(site.truth) > 1:
            scores = score(site, mode, columns)
            means.append(fmean(scores.values()))
            misses = ", ".join(f"{field} {f1:.2f}" for field, f1 in scores.items() if f1 < 1)
            print(f"  {site.folder.name:<28} {means[-1]:.3f}  {misses}".rstrip())
    if means:
        print(f"{mode}: F1 {fmean(means):.3f} over {len(means)} sites")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("--mode", choices=TRAINING_PAGES, action="append", help="repeatable; all by default")
    parser.add_argument("--columns", type=int, default=12, help="how many a user looks through (12)")
    arguments = parser.parse_args()

    sites = load_sites(arguments.folder)
    for mode in arguments.mode or TRAINING_PAGES:
        report(sites, mode, arguments.columns)


if __name__ == "__main__":
    main()
