"""Fit the weights of wrappers of records, by learning from two records of a page and reading other pages.

FOLDER holds SITE/pages/ID.html, with SITE/truth.json: {"kind": "list", "pages": {ID: [RECORD, ...]}}.
"""

from benchmarks.extraction_accuracy import load_sites, score
from sitesift.extract.records.weights import RecordLearningWeights, RecordMatchingWeights
from training.search import Search
from training.sites import argument_parser


def main(arguments: list[str] | None = None) -> None:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--matching", action="store_true", help="fit how wrappers read, which alters stored ones too"
    )
    args = parser.parse_args(arguments)
    sites = {
        site.folder.name: site for site in load_sites(args.folder) if site.is_list and len(site.truth) > 1
    }
    table = RecordMatchingWeights if args.matching else RecordLearningWeights
    search = Search(
        table, lambda name: score(sites[name], "list", 0)["records"], names=args.only, rounds=args.rounds
    )
    search.run(list(sites), write=args.write)


if __name__ == "__main__":
    main()
