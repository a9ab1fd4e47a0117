"""Fit the model of main content, and the thresholds that cut its chances.

    python -m training.fit_content FOLDER... [--write]

A folder holds `pages/ID.html` and a `truth.json` of {"pages": {ID: {"url": ..., "text": ...}}}, where `text`
is the page's main content. Or it holds folders like that. A page that is labelled only in part has, in place
of `text`, the whole texts of some blocks under "main" and "frame".

Needs the `training` extra.
"""

import argparse
import gc
import json
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from publicsuffixlist import PublicSuffixList

from sitesift.document.html.tokens import tokenize
from sitesift.document.main_content.body import Body
from sitesift.document.main_content.model import MODEL_FILE
from sitesift.document.main_content.rules import Rules
from sitesift.document.main_content.weights import ContentWeights
from sitesift.document.parsed import ParsedPage
from sitesift.model.pages import Page
from sitesift.model.urls import host_of
from training.content_labels import LabelledPage
from training.folds import folds
from training.search import Search

LOSS_OF_RECALL = 0.15  # Beyond what F1 counts: a dropped clause is worse than a kept menu.
MAX_PAGES_A_SITE = 6  # The weight of a site's partly labelled pages is that of so many.


def load(folders):
    suffixes, pages = PublicSuffixList(), []
    for truth in sorted(file for folder in folders for file in folder.rglob("truth.json")):
        for name, known in json.loads(truth.read_bytes())["pages"].items():
            page = ParsedPage(Page((truth.parent / "pages" / f"{name}.html").read_bytes()))
            if layout := Body(tokenize(page.dom), page.text_cache).layout:
                layout.outline.tags = layout.outline.roles = ()  # They would take gigabytes.
                host = host_of(known["url"])
                pages.append(
                    LabelledPage(truth.parent.name, suffixes.privatesuffix(host) or host, layout, known)
                )
    in_part = Counter((page.kind, page.site) for page in pages)
    for page in (page for page in pages if not page.is_whole):
        share = min(1, MAX_PAGES_A_SITE / in_part[page.kind, page.site])
        page.weights = [share * weight for weight in page.weights]
    return pages


def report(pages, chances):
    scores = defaultdict(list)
    for page in pages:
        score = page.score(Rules(page.layout, chances[page]).is_main)
        scores[page.kind].append(score)
        scores["all whole pages"] += [score] * page.is_whole
    for kind, pairs in sorted(scores.items()):
        if pairs:
            f1, recall = map(fmean, zip(*pairs, strict=True))
            print(f"{kind:24} {len(pairs):5} pages  F1 {f1:.3f}  recall {recall:.3f}")


def fit_thresholds(pages, chances, *, write):
    by_site = defaultdict(list)
    for page in pages:
        by_site[page.site].append(page)

    def score(site):
        scores = (page.score(Rules(page.layout, chances[page]).is_main) for page in by_site[site])
        return fmean(f1 + LOSS_OF_RECALL * recall for f1, recall in scores)

    # The other thresholds guard single clauses and dates, whose loss no F1 shows.
    Search(ContentWeights, score, names=["main", "like_cards", "bulk"], rounds=1).run(
        sorted(by_site), write=write
    )


def main():
    from training.content_model import fit

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the model's file and the thresholds")
    parser.add_argument("--credit", default="", help="where the pages and their labels came from")
    arguments = parser.parse_args()
    gc.disable()  # It would scan the millions of objects that stay, again and again.

    pages = load(arguments.folders)
    held_out = [sites for _, sites in folds(page.site for page in pages)]
    *strangers, model = fit(pages, held_out)
    by_site = {site: each for each, sites in zip(strangers, held_out, strict=True) for site in sites}
    chances = {page: by_site[page.site].chances(page.layout) for page in pages}
    print("Each page judged by a model that was fitted without its site:")
    report(pages, chances)
    fit_thresholds(pages, chances, write=arguments.write)
    if arguments.write:
        stored = {"credit": arguments.credit, "words": model.words.weights, "trees": model.trees._asdict()}
        MODEL_FILE.write_text(json.dumps(stored, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
