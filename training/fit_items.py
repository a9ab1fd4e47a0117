"""Fit `ItemWeights`: which nodes are the items of a list, how their values line up, and which is the title.

FOLDER holds SITE/pages/ID.html, with SITE/truth.json: {"kind": "list", "pages": {ID: [RECORD, ...]}}.
Each known field is scored by F1 against the key that fits it best. A known title must be under `title`.
"""

from statistics import fmean

from benchmarks.extraction_accuracy import Rows, Site, f1_score, load_sites, values_of
from sitesift.document.parsed import ParsedPage
from sitesift.extract.lists import read_lists
from sitesift.extract.lists.weights import ItemWeights
from sitesift.model.pages import Page
from training.search import Search
from training.sites import argument_parser


class ListSite:
    """A site's first pages, parsed once."""

    def __init__(self, site: Site, pages: int) -> None:
        self._known = dict(list(site.truth.items())[:pages])
        self._fields = site.fields(list(self._known))
        self._pages = {name: ParsedPage(Page(site.page(name).read_bytes())) for name in self._known}

    def score(self) -> float:
        found: Rows = {}
        for name, page in self._pages.items():
            found[name] = [item for each in read_lists(page)[:1] for item in each.items]
        keys = {key for items in found.values() for item in items for key in item}
        return fmean(
            self._best(field, found, {field} if field == "title" else keys) for field in self._fields
        )

    def _best(self, field: str, found: Rows, keys: set[str]) -> float:
        wanted = values_of(self._known, field)
        return max((f1_score(wanted, values_of(found, key)) for key in keys), default=0.0)


def main(arguments: list[str] | None = None) -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--pages", type=int, default=1, help="how many of each site to score (1)")
    args = parser.parse_args(arguments)
    sites = {site.folder.name: ListSite(site, args.pages) for site in load_sites(args.folder) if site.is_list}
    search = Search(ItemWeights, lambda name: sites[name].score(), names=args.only, rounds=args.rounds)
    search.run(list(sites), write=args.write)


if __name__ == "__main__":
    main()
