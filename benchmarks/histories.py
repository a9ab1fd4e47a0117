"""How often an excerpt settles a real change, what that saves, and whether a full reading agrees.

    python benchmarks/histories.py FOLDER...

Each FOLDER holds the captures of one page, named in their order. No tag is remembered from one to the next.
"""

import argparse
import time
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

from sitesift.check.detect import detect
from sitesift.check.inputs import CheckInput, StoredPage
from sitesift.document.html import tags_ as tags
from sitesift.errors import PageError
from sitesift.model.options import WatchOptions
from sitesift.model.pages import FetchResult, Page
from sitesift.model.watches import PageState

URL = "https://example.com/"
# A watch whose page has drifted from its baseline is always read in full.
STATES = {
    "usual": PageState(hashes={"content": "same"}, stored_content="same"),
    "in full": PageState(hashes={"content": "other"}, stored_content="same"),
}


def steps(folder):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    pages = [Page(path.read_bytes(), URL, "text/html") for path in sorted(folder.glob("*.html"))]
    replies = [FetchResult(page, start + timedelta(days=day)) for day, page in enumerate(pages)]
    return [(old, new) for old, new in pairwise(replies) if old.page != new.page]


def assessed(state, old, new):
    case = CheckInput(url=URL, options=WatchOptions(), page=state, baseline=StoredPage(1, lambda _: old))
    tags.meaning_of.__self__.clear()
    with suppress(PageError):
        return detect(case, [new])
    return None


def verdict(finding):
    return finding and (bool(finding.changes), bool(finding.news))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", type=Path, nargs="+")
    counts, seconds = Counter(), Counter()
    for old, new in (step for folder in parser.parse_args().folders for step in steps(folder)):
        findings = []
        for name, state in STATES.items():
            started = time.process_time()
            findings.append(assessed(state, old, new))
            seconds[name] += time.process_time() - started
        usual, full = findings
        counts["steps"] += 1
        counts["the same verdict"] += verdict(usual) == verdict(full)
        if usual and "structural" not in usual.page.hashes:
            counts["settled by an excerpt"] += 1
            counts["and with the very same alert"] += usual.news == full.news if full else 0
    for name, count in counts.items():
        print(f"{name}: {count}")
    for name, spent in seconds.items():
        print(f"CPU ms a step, {name}: {1000 * spent / counts['steps']:.1f}")


if __name__ == "__main__":
    main()
