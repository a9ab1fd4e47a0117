"""How often a region is found again, on redesigned pages and in real later versions.

Each FOLDER holds sites: SITE/pages/*.html, or SITE/versions/*.html in the order of time.
In versions, a region is a block with an id that both have once. Ids are then taken out, to tell nothing.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from sitesift.document.anchors import RegionFinder, anchor_of, can_be_anchored
from sitesift.document.dom import Dom, Element, parse_dom
from sitesift.document.html.vocabulary import BLOCKS
from sitesift.document.parsed import ParsedPage
from sitesift.model.pages import Page
from tests.document import region_trials as trials
from tests.document.region_trials import MARK, Trial
from tests.extract.redesigns import WAYS

MAX_BYTES = 300_000
REGIONS_PER_PAIR = 3
# What becomes of the region, what is put beside it, and whether the page is redesigned.
CASES = {
    "redesigned": (trials.stays, trials.a_notice, True),
    "edited and redesigned": (trials.is_edited, trials.a_notice, True),
    "all new text": (trials.is_rewritten, trials.no_neighbour, False),
    "all new text, a notice beside it": (trials.is_rewritten, trials.a_notice, False),
    "all new text and redesigned": (trials.is_rewritten, trials.no_neighbour, True),
    "edited, a twin beside it": (trials.is_edited, trials.a_twin, False),
    "all new text, a twin beside it": (trials.is_rewritten, trials.a_twin, False),
    "removed": (trials.is_removed, trials.no_neighbour, False),
    "replaced by a notice": (trials.is_removed, trials.a_notice, False),
    "replaced by a notice, and redesigned": (trials.is_removed, trials.a_notice, True),
}
REAL = "a real later version, without ids"


def sites_in(folders: Sequence[Path]) -> dict[str, list[Path]]:
    sites = defaultdict(list)
    for folder in folders:
        for file in sorted(folder.glob("*/*/*.html")):
            if file.stat().st_size <= MAX_BYTES:
                sites[file.parents[1].name].append(file)
    return sites


def markup_of(file: Path) -> str:
    return ParsedPage(Page(file.read_bytes(), content_type="text/html")).text


def made_trials(files: Sequence[Path], random: Random) -> Iterator[tuple[str, Trial]]:
    for name, (fate, neighbour, is_redesigned) in CASES.items():
        ways = WAYS if is_redesigned else ()
        if trial := trials.trial(markup_of(random.choice(files)), random, fate, neighbour, ways):
            yield name, trial


def real_trials(files: Sequence[Path], random: Random) -> Iterator[tuple[str, Trial]]:
    if len(files) < 2 or files[0].parent.name != "versions":
        return
    markups = [markup_of(file) for file in sorted(random.sample(files, 2))]
    before, after = (_blocks_by_id(parse_dom(markup)) for markup in markups)
    changed = [name for name in before if name in after and before[name].text != after[name].text]
    for name in random.sample(changed, min(len(changed), REGIONS_PER_PAIR)):
        old, new = pages = list(map(parse_dom, markups))
        picked, region = (_blocks_by_id(page)[name] for page in pages)
        region.attrs[MARK] = ""
        for element in (*old.select("[id]"), *new.select("[id]")):
            del element.attrs["id"]
        yield REAL, Trial(anchor_of(picked, old), new, region)


def _blocks_by_id(page: Dom) -> dict[str | None, Element]:
    elements = page.select("body [id]")
    counts = Counter(element.attr("id") for element in elements)
    blocks = (
        each for each in elements if each.tag in BLOCKS and can_be_anchored(each) and each.to_text().strip()
    )
    return {block.attr("id"): block for block in blocks if counts[block.attr("id")] == 1}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", metavar="FOLDER", type=Path, nargs="+")
    parser.add_argument("--rounds", type=int, default=7, help="trials of each case for each site (7)")
    parser.add_argument("--seed", default="benchmark")
    args = parser.parse_args()
    results = defaultdict(list)
    for site, files in sites_in(args.folders).items():
        random = Random(args.seed + site)
        for _ in range(args.rounds):
            for name, trial in (*made_trials(files, random), *real_trials(files, random)):
                finder = RegionFinder(trial.page)
                watched, ignored = finder.to_watch(trial.anchor), finder.to_ignore(trial.anchor)
                verdicts = trial.is_region(watched), trial.is_region(ignored), trial.would_hide_more(ignored)
                results[name].append(verdicts)
    print(f"{'case':40} trials  region right  ignore right  ignore hid more")
    for name, rows in results.items():
        watched, ignored, hid = map(sum, zip(*rows, strict=True))
        print(f"{name:40} {len(rows):6} {watched / len(rows):13.1%} {ignored / len(rows):13.1%} {hid:16}")


if __name__ == "__main__":
    main()
