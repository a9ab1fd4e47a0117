import importlib

import pytest

from training.folds import folds
from training.search import Search, rewrite, values_of

SITES = [f"site-{number}" for number in range(7)]


class Weights:
    bonus = 1.0
    depth = 3
    offset = 0.0


def test_every_site_is_scored_once_and_never_by_a_fit_on_itself():
    splits = list(folds(SITES, 3))
    assert sorted(site for _, held_out in splits for site in held_out) == SITES
    assert all(sorted(training + held_out) == SITES for training, held_out in splits)
    assert splits == list(folds(reversed(SITES), 3))


def test_the_search_finds_what_suits_all_sites_and_leaves_the_table_as_it_was():
    def score(site):
        return -abs(Weights.bonus - 2) - abs(Weights.depth - 4) - abs(Weights.offset + 1)

    assert Search(Weights, score).fit(SITES) == {"bonus": 2.0, "depth": 4, "offset": -1.0}
    assert values_of(Weights) == {"bonus": 1.0, "depth": 3, "offset": 0.0}


@pytest.mark.parametrize("gains", [[9, 0, 0, 0], [9, 9, -1, -1], [9, 1, 1, -3]])
def test_a_weight_stays_unless_its_gain_holds_across_sites(gains):
    search = Search(Weights, lambda site: gains[SITES.index(site)] * (Weights.bonus > 1))
    assert search.fit(SITES[:4])["bonus"] == 1.0


def test_only_the_named_weights_move_and_within_their_bounds():
    search = Search(
        Weights, lambda site: Weights.bonus + Weights.depth, names=["bonus"], bounds={"bonus": (0, 1.3)}
    )
    assert search.fit(SITES) == {"bonus": 1.25, "depth": 3, "offset": 0.0}


def test_cross_validation_does_not_credit_a_site_with_what_only_it_taught():
    search = Search(Weights, lambda site: float(site in SITES[:2] and Weights.bonus > 1))
    assert sum(search.scores(search.fit(SITES), SITES)) == 2
    assert sum(search.cross_validate(SITES).values()) == 0


def test_rewriting_changes_the_numbers_and_nothing_else(tmp_path, monkeypatch):
    source = (
        "class Other:\n    a = 1.5\n\n\nclass Table:\n    a = {}  # In €.\n    b: int = {}\n    c = 1e3\n"
    )
    path = tmp_path / "table_to_rewrite.py"
    path.write_text(source.format(1.5, -2), "utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    rewrite(importlib.import_module(path.stem).Table, {"a": 0.75, "b": 10, "c": 1000.0})
    assert path.read_text("utf-8") == source.format(0.75, 10)
