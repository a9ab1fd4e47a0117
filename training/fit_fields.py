"""Fit `MatchWeights`, with which a wrapper of fields finds its values.

FOLDER is as for benchmarks/extraction_accuracy.py. A site's score is the mean share of right values in the
trials of benchmarks/extraction_robustness.py, and on its pages as they are. The last counts most. All the
weights take hours, so name a few with --only.
"""

from statistics import fmean

from benchmarks.extraction_accuracy import Site
from benchmarks.extraction_robustness import learned, outcomes, trials
from sitesift.document.tree import grouped
from sitesift.extract.weights import MatchWeights
from training.search import Search
from training.sites import argument_parser, detail_sites

IMPORTANCE = {"unchanged": 6, "redesigned": 2, "deleted": 1, "stale": 1}


class TrialSite:
    def __init__(self, site: Site) -> None:
        self._site, self._trials = site, list(trials(site, learned(site)))

    def score(self) -> float:
        wrapper = learned(self._site)
        results = grouped(
            (trial.kind, outcome == "right")
            for trial in self._trials
            for _, outcome, _ in outcomes(wrapper, trial)
        )
        return fmean(map(fmean, results.values()), [IMPORTANCE[kind] for kind in results])


def main() -> None:
    arguments = argument_parser(__doc__).parse_args()
    sites = {name: TrialSite(site) for name, site in detail_sites(arguments.folder).items()}
    search = Search(
        MatchWeights, lambda name: sites[name].score(), names=arguments.only, rounds=arguments.rounds
    )
    search.run(list(sites), write=arguments.write)


if __name__ == "__main__":
    main()
