"""Count what the Add screen takes saved pages for.

Each FOLDER holds sets of pages: SET/pages/*.html, with their addresses in SET/truth.json as
{"pages": {ID: {"url": ...}}}, or histories, as SET/versions/*.html with {"url": ...} in SET/about.json.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sitesift.document.parsed import ParsedPage
from sitesift.extract.page_kinds import PageKind, PageProfile
from sitesift.model.pages import Page


def pages_in(folder: Path) -> Iterator[tuple[str, Path, str]]:
    """Each page with its group and its address. A set of one site counts once, in its folder's group."""
    for truth in sorted(folder.glob("*/truth.json")):
        for name, known in json.loads(truth.read_bytes())["pages"].items():
            file = truth.parent / "pages" / f"{name}.html"
            if isinstance(known, list):
                yield folder.name, file, ""
                break
            yield truth.parent.name, file, known.get("url") or ""
    for about in sorted(folder.glob("*/about.json")):
        yield folder.name, max(about.parent.glob("versions/*")), json.loads(about.read_bytes()).get("url", "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", metavar="FOLDER", type=Path, nargs="+")
    counts = Counter(
        (group, PageProfile(ParsedPage(Page(file.read_bytes(), url or str(file), "text/html"))).kind)
        for folder in parser.parse_args().folders
        for group, file, url in pages_in(folder)
    )
    for group in dict.fromkeys(group for group, _ in counts):
        print(f"{group:24}", *(f"{kind.name.lower()} {counts[group, kind]:<5}" for kind in PageKind))


if __name__ == "__main__":
    main()
