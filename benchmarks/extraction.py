"""Measure the CPU time that a wrapper takes for a page, beside autoscraper's, and its memory over many pages.

Each FOLDER holds HTML pages of one template, and an examples.json as `sitesift learn --examples` reads it.
The wrapper is learned from the first page in that file, and timed on the others in the folder.
"""

import argparse
import json
import resource
import subprocess
import time
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

from sitesift import extract
from sitesift.document.parsed import ParsedPage
from sitesift.extract.extractor import Extractor
from sitesift.model.changes import Record
from sitesift.model.pages import Page

MAX_PAGES, ROUNDS = 3, 3

# It runs in the peer's Python. As ours does, its time includes decoding and parsing, and is the best round's.
AUTOSCRAPER = """
import json, sys, time
from pathlib import Path
from autoscraper import AutoScraper

first, example, others, rounds = json.load(sys.stdin)
wanted = {name: value if isinstance(value, list) else [value] for name, value in example.items() if value}
scraper = AutoScraper()
scraper.build(html=Path(first).read_text(errors="replace"), wanted_dict=wanted)

def seconds(body):
    started = time.process_time()
    scraper.get_result(html=body.decode(errors="replace"), group_by_alias=True)  # Exact values, and lists.
    return time.process_time() - started

print(json.dumps([min(seconds(Path(path).read_bytes()) for _ in range(rounds)) for path in others]))
"""


def seconds_for(wrapper: Extractor, page: Page) -> float:
    started = time.process_time()
    wrapper.read(ParsedPage(page))
    return time.process_time() - started


def peer_seconds(python: Path, first: Path, example: Record, others: list[Path]) -> float:
    task = json.dumps([str(first), example, list(map(str, others)), ROUNDS])
    done = subprocess.run(
        [python, "-c", AUTOSCRAPER], input=task, stdout=subprocess.PIPE, text=True, check=True
    )
    return mean(json.loads(done.stdout))


def report_memory(wrapper: Extractor, pages: list[Page], count: int) -> None:
    for number, page in enumerate(islice(cycle(pages), count), 1):
        wrapper.read(ParsedPage(page))
        if number in (count // 10, count):
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            print(f"  peak memory after {number:,} pages: {peak:,} KB")


def measure(folder: Path, peer: Path | None, memory: int) -> tuple[float, float, float]:
    """Print the folder's row, and return its mean page size, our mean seconds and the peer's."""
    name, example = next(iter(json.loads((folder / "examples.json").read_bytes()).items()))
    first = folder / name
    others = [path for path in sorted(folder.glob("*.html")) if path != first][:MAX_PAGES]
    pages = [Page(path.read_bytes()) for path in others]
    wrapper = extract.load(extract.dump(extract.learn([ParsedPage(Page(first.read_bytes()))], [example])))

    size = mean(len(page.body) for page in pages) / 1000
    ours = mean(min(seconds_for(wrapper, page) for _ in range(ROUNDS)) for page in pages)
    theirs = peer_seconds(peer, first, example, others) if peer else 0.0
    beside = f" {theirs * 1000:.0f} | {theirs / ours:.0f} |" if peer else ""
    print(f"| {folder.name} | {len(wrapper.fields)} | {size:.0f} | {ours * 1000:.1f} |{beside}")
    report_memory(wrapper, pages, memory)
    return size, ours, theirs


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", metavar="FOLDER", type=Path, nargs="+")
    parser.add_argument("--peer", type=Path, help="a Python with autoscraper and beautifulsoup4==4.12.3")
    parser.add_argument("--memory", type=int, default=0, metavar="PAGES", help="then read this many pages")
    arguments = parser.parse_args()

    print("| Site | Fields | KB | ms |" + " autoscraper, ms | Times as fast |" * bool(arguments.peer))
    rows = [measure(folder, arguments.peer, arguments.memory) for folder in arguments.folders]
    size, ours, theirs = map(sum, zip(*rows, strict=True))
    print(f"{ours * 1000 / size * 128:.1f} ms for each 128 KB")
    if arguments.peer:
        print(f"{theirs / ours:.1f} times as fast as autoscraper")


if __name__ == "__main__":
    main()
