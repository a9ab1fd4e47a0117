"""Fit `ColumnFactors`, which order the columns that are found with no examples.

FOLDER is as for benchmarks/extraction_accuracy.py, and the figure is that script's `auto`. Each site's
columns are found and scored once. With --thresholds they are found anew for each value tried, which is slow.
"""

from math import exp
from statistics import fmean

from benchmarks.extraction_accuracy import Site, f1_score, score, values_of
from sitesift.document.parsed import ParsedPage
from sitesift.extract.extractor import FIRST_FIELDS
from sitesift.extract.fields.automatic import ColumnFinder
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.weights import ColumnFactors, ColumnThresholds
from sitesift.model.pages import Page
from training import search
from training.sites import argument_parser, detail_sites

MAX_COLUMNS = 60  # Of a site. No step of the search brings a later one to the front.
MAX_TEST_PAGES = 8
SOFTNESS = 2  # A column's credit fades over about this many places on either side of the last one shown.
# Labels name a few of the fields that a person would keep, so a run moves a factor by one small step at most.
MAX_DRIFT = 1.3


class RankedSite:
    """A site's columns, and the F1 of each for each known field."""

    def __init__(self, site: Site) -> None:
        training, test = site.split("auto")
        parsed = {
            name: ParsedPage(Page(site.page(name).read_bytes())) for name in training + test[:MAX_TEST_PAGES]
        }
        finder = ColumnFinder([parsed.pop(name) for name in training])
        pages = {name: PageIndex(page.tree) for name, page in parsed.items()}
        columns = finder.ranking(finder.columns()).best(MAX_COLUMNS)
        wrapper = finder.wrapper({str(number): column for number, column in enumerate(columns)})
        found = {
            name: [{field: list(match.values) for field, match in wrapper.matches(page).items() if match}]
            for name, page in pages.items()
        }
        wanted = {name: site.truth[name] for name in pages}
        self.ranking = finder.ranking(columns)
        self.f1 = {
            field: {
                column: f1_score(values_of(wanted, field), values_of(found, name))
                for name, column in zip(wrapper.fields, columns, strict=True)
            }
            for field in site.fields(training)
        }

    def score(self) -> float:
        first = self.ranking.best(FIRST_FIELDS)
        return fmean(max((f1[column] for column in first), default=0) for f1 in self.f1.values())

    def soft_score(self) -> float:
        """As `score`, but it also rises as a wanted column nears the front, which guides the search."""
        first = self.ranking.best(2 * FIRST_FIELDS)
        credit = {column: 1 / (1 + exp((at - FIRST_FIELDS) / SOFTNESS)) for at, column in enumerate(first)}
        return fmean(max((f1[each] * credit[each] for each in first), default=0) for f1 in self.f1.values())


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--thresholds", action="store_true", help="fit `ColumnThresholds` instead")
    arguments = parser.parse_args()
    sites = detail_sites(arguments.folder)
    options = {"names": arguments.only, "rounds": arguments.rounds}

    if arguments.thresholds:
        fit = search.Search(
            ColumnThresholds, lambda name: fmean(score(sites[name], "auto", FIRST_FIELDS).values()), **options
        )
        fit.run(list(sites), write=arguments.write)
        return
    ranked = {name: RankedSite(site) for name, site in sites.items()}
    bounds = {
        name: (value / MAX_DRIFT, value * MAX_DRIFT)
        for name, value in search.values_of(ColumnFactors).items()
    }
    fit = search.Search(ColumnFactors, lambda name: ranked[name].soft_score(), bounds=bounds, **options)
    fit.run(list(sites), write=arguments.write, figure=lambda name: ranked[name].score())


if __name__ == "__main__":
    main()
