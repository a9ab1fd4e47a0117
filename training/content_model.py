"""Fit the main-content model: weights for words, and then boosted trees over their verdict and the layout."""

from collections import defaultdict
from functools import cache, partial

import lightgbm
import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from sitesift.document.main_content.features import features
from sitesift.document.main_content.model import Model
from sitesift.document.main_content.trees import SCALE, Trees
from sitesift.document.main_content.words import WordKind, WordModel, evidence

MIN_SITES = 15  # A word that fewer sites use says more about them than about the web.
MIN_WEIGHT = 0.02
REGULARISATION = 0.004
TREES = 70
BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.15,
    "num_leaves": 18,
    "min_sum_hessian_in_leaf": 100,
    "lambda_l2": 300,
    "feature_fraction": 0.35,
    "bagging_fraction": 0.5,
    "bagging_freq": 1,
    "max_bin": 16,
    "num_threads": 1,
    "deterministic": True,
    "verbose": -1,
}


def fit(pages, folds):
    """A model for each fold, fitted without that fold's sites, and last a model of all the pages.

    The trees learn from the verdicts of word models that have not seen the page, as it will be in use.
    """
    labelled = [np.flatnonzero([label is not None for label in page.labels]) for page in pages]
    labels = np.array([page.labels[at] for page, rows in zip(pages, labelled, strict=True) for at in rows])
    weights = np.concatenate(
        [np.take(page.weights, rows) for page, rows in zip(pages, labelled, strict=True)]
    )
    weights /= weights.mean()
    sites = np.repeat([page.site for page in pages], list(map(len, labelled)))
    subsets = [*(~np.isin(sites, held_out) for held_out in folds), slice(None)]

    vocabulary, counts = _word_counts(pages, labelled)
    word_models = [_word_model(vocabulary, counts[rows], labels[rows], weights[rows]) for rows in subsets]
    stranger = {site: model for model, held_out in zip(word_models, folds, strict=False) for site in held_out}
    tables = []
    for page, rows in zip(pages, labelled, strict=True):
        columns = features(page.layout, stranger[page.site].scores(page.layout))
        tables.append(np.array([each.by_block(each.values) for each in columns.values()], np.float32).T[rows])
    table = np.vstack(tables)
    trees = [_trees(list(columns), table[rows], labels[rows], weights[rows]) for rows in subsets]
    return list(map(Model, word_models, trees))


def _word_counts(pages, labelled):
    blocks, sites = [], defaultdict(set)
    for page, rows in zip(pages, labelled, strict=True):
        names, others = evidence(page.layout, {kind: partial(_of_kind, kind) for kind in WordKind})
        own = [names[at] + others[at] for at in rows]
        for word in set().union(*own):
            sites[word].add(page.site)
        blocks += own
    vocabulary = sorted(word for word in sites if len(sites[word]) >= MIN_SITES)
    numbers = {word: number for number, word in enumerate(vocabulary)}
    rows = [[numbers[word] for word in block if word in numbers] for block in blocks]
    columns, ends = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    counts = sparse.csr_matrix((np.ones(len(columns), np.float32), columns, ends), (len(rows), len(numbers)))
    counts.sum_duplicates()
    return vocabulary, counts


@cache
def _of_kind(kind, words):
    return tuple(f"{kind}:{word}" for word in words)


def _word_model(vocabulary, counts, labels, weights):
    regression = LogisticRegression(C=REGULARISATION, fit_intercept=False, max_iter=300, tol=3e-4)
    fitted = regression.fit(counts, labels, sample_weight=weights).coef_[0].tolist()
    by_kind = defaultdict(dict)
    for entry, weight in zip(vocabulary, fitted, strict=True):
        if abs(weight) >= MIN_WEIGHT:
            kind, _, word = entry.partition(":")
            by_kind[kind][word] = round(weight, 2)
    return WordModel(dict(by_kind))


def _trees(names, table, labels, weights):
    booster = lightgbm.train(BOOSTING, lightgbm.Dataset(table, labels, weight=weights), TREES)
    return flattened([tree["tree_structure"] for tree in booster.dump_model()["tree_info"]], names)


def flattened(roots, names):
    """LightGBM's nested trees, as `Trees`."""
    splits = []

    def lowest(node):
        return round(SCALE * node["leaf_value"]) if "leaf_value" in node else lowest(node["left_child"])

    def visit(node, number):
        if "leaf_value" not in node:
            cut = names[node["split_feature"]], float(f"{node['threshold']:.5g}")
            splits.append((number, cut, lowest(node["right_child"]) - lowest(node)))
            above = 2 * len(splits)
            visit(node["left_child"], above - 1)
            visit(node["right_child"], above)

    for root in roots:
        visit(root, 0)
    numbers = {cut: number for number, cut in enumerate(sorted({cut for _, cut, _ in splits}))}
    cuts = defaultdict(list)
    for name, threshold in numbers:
        cuts[name].append(threshold)
    return Trees(
        dict(cuts), [(node, numbers[cut], gain) for node, cut, gain in splits], sum(map(lowest, roots))
    )
