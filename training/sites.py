"""The command line of the scripts that fit wrappers of fields on a folder of labelled sites."""

import argparse
from pathlib import Path

from benchmarks.extraction_accuracy import Site, load_sites

MIN_PAGES = 3  # Two to learn from, and one to score.


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("--only", metavar="WEIGHT", nargs="+", help="fit only these")
    parser.add_argument("--rounds", type=int, default=1, help="how often each weight is tried (1)")
    parser.add_argument("--write", action="store_true", help="rewrite the table")
    return parser


def detail_sites(folder: Path) -> dict[str, Site]:
    """Those with one row a page, by name."""
    sites = (site for site in load_sites(folder) if not site.is_list and len(site.truth) >= MIN_PAGES)
    return {site.folder.name: site for site in sites}
