"""Score wrappers of fields on labelled pages that have been changed. Run it as a module, from the root.

FOLDER is as for extraction_accuracy.py. A wrapper is learned from one page. Each value that it then reads
rightly on up to three others is put to these trials:

  unchanged   the page is as it was saved, and here every field counts
  redesigned  classes are renamed, wrappers and banners added, and blocks reordered: it must still be read
  deleted     it is deleted wherever it occurs, with and without its label: the field must be null
  stale       it is deleted from the page's body, and stays in its title and metadata: likewise
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.extraction_accuracy import Site, load_sites, normal_forms, texts
from sitesift import extract
from sitesift.document.dom import Text
from sitesift.document.parsed import ParsedPage
from sitesift.errors import MismatchError
from sitesift.extract.extractor import Extractor, record_of
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.search import ValueFinder
from sitesift.model.changes import Record, Value
from sitesift.model.pages import Page
from tests.extract.redesigns import redesigned

MAX_PAGES = 3


class Trial(NamedTuple):
    kind: str
    page: ParsedPage
    wanted: Record


def parsed(markup: str) -> ParsedPage:
    return ParsedPage(Page.of_markup(markup))


def learned(site: Site) -> Extractor:
    ((name,), _) = site.split("one")
    example = {field: value for field, value in site.example(name).items() if value}
    return extract.load(
        extract.dump(extract.learn([ParsedPage(Page(site.page(name).read_bytes()))], [example]))
    )


def read(wrapper: Extractor, page: ParsedPage) -> Record:
    try:
        return record_of(wrapper.read(page)[0])
    except MismatchError:
        return {}


def trials(site: Site, wrapper: Extractor) -> Iterator[Trial]:
    for name in site.split("one")[1][:MAX_PAGES]:
        page, (truth,) = ParsedPage(Page(site.page(name).read_bytes())), site.truth[name]
        found = read(wrapper, page).items()
        right = {
            field: value
            for field, value in found
            if value and normal_forms(value) == normal_forms(truth.get(field))
        }
        yield Trial("unchanged", page, {field: truth.get(field) or None for field in wrapper.fields})
        yield Trial("redesigned", parsed(redesigned(page.text, Random(name))), right)
        for field, value in right.items():
            for kind, with_label in (("deleted", False), ("deleted", True), ("stale", False)):
                if markup := without(page.text, value, with_label=with_label, in_head=kind == "deleted"):
                    yield Trial(kind, parsed(markup), {field: None})


def without(markup: str, value: Value, *, with_label: bool, in_head: bool) -> str | None:
    """The page without the value. None if its body does not show the value, or has no label to delete."""
    page = parsed(markup)
    index, finder = PageIndex(page.tree), ValueFinder(page.tree)
    spans = [span for text in texts(value) for span in finder.find(text)]
    shown = [span for span in spans if not span.attribute and span.node.path.startswith("/html/body")]
    labels = [context.previous for span in shown if (context := index.start_of(span)).label]
    if not shown or (with_label and not labels):
        return None
    remains = dict.fromkeys(labels if with_label else (), "")
    for span in (span for span in spans if not span.attribute and span.node.element) if in_head else shown:
        remains |= dict.fromkeys(range(span.start, span.end), "") | {span.start: span.lead + span.tail}
    for at, text in remains.items():
        run = index.text_runs[at]
        for child in run.node.element:
            if type(child) is Text and child.data.split() == run.text.split():
                child.data = text
    for element in page.dom.select('meta[content], script[type*="ld+json"]') if in_head else ():
        said = element.attr("content") or element.text
        if element.tag == "script" or any(text in said for text in texts(value)):
            element.decompose()
    return page.dom.html


def outcomes(wrapper: Extractor, trial: Trial) -> Iterator[tuple[str, str, Value]]:
    """Each field, whether it came out right, null or wrong, and its value."""
    found = read(wrapper, trial.page)
    for field, wanted in trial.wanted.items():
        value = found.get(field)
        is_right = normal_forms(value) == normal_forms(wanted)
        yield field, "right" if is_right else "wrong" if value else "null", value


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    counts: Counter[tuple[str, str]] = Counter()
    for site in load_sites(parser.parse_args().folder):
        if site.is_list or len(site.truth) < 2:
            continue
        wrapper = learned(site)
        for trial in trials(site, wrapper):
            for field, outcome, value in outcomes(wrapper, trial):
                counts[trial.kind, outcome] += 1
                if outcome != "right":
                    print(f"  {site.folder.name:<28} {trial.kind:<10} {field}: {json.dumps(value)[:60]}")
    for kind in dict.fromkeys(kind for kind, _ in counts):
        print(f"{kind}:", ", ".join(f"{counts[kind, each]} {each}" for each in ("right", "null", "wrong")))


if __name__ == "__main__":
    main()
