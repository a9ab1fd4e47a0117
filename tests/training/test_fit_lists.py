import json

from sitesift.extract.lists.weights import ItemWeights
from tests.extract.records.lists import shown
from training import fit_items, fit_lists, fit_records, linear


def labelled_sites(folder):
    for shape in ("cards", "plain_table", "grid_rows", "cards_with_adverts_and_a_sidebar"):
        (folder / shape / "pages").mkdir(parents=True)
        pages = {}
        for seed in range(2):
            page, records = shown(shape, seed)
            (folder / shape / "pages" / f"{seed}.html").write_text(page.text, "utf-8")
            pages[seed] = [{name: record[name] for name in ("name", "price")} for record in records]
        (folder / shape / "truth.json").write_text(json.dumps({"kind": "list", "pages": pages}))
    return folder


def test_a_weight_takes_the_sign_that_the_choices_call_for():
    options = [{"good": 1.0, "bad": 0.0}, {"good": 0.0, "bad": 1.0}]
    choices = [linear.Choice("a", options, frozenset({right}), noise=0.2) for right in (0, 0, 0, 0, 1)]
    weights = linear.fit(choices, ["good", "bad"], penalty=0.1)
    assert weights["good"] > 0 > weights["bad"]


def test_weights_that_are_fitted_on_other_sites_put_the_known_list_first(tmp_path, capsys):
    fit_lists.run(list(fit_lists.labelled_pages([labelled_sites(tmp_path)])), write=False)
    assert "cross-validated\n  the right list is first: 1.000 of 8 pages" in capsys.readouterr().out


def test_a_wrong_weight_of_items_is_put_right(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(ItemWeights, "min_role_share", 1.1)
    monkeypatch.setattr(ItemWeights, "min_column_share", 1.1)
    fit_items.main([str(labelled_sites(tmp_path)), "--only", "min_role_share"])
    assert "min_role_share: 1.1 -> 0.88" in capsys.readouterr().out


def test_the_weights_of_records_are_scored_on_pages_that_were_not_learned_from(tmp_path, capsys):
    fit_records.main([str(labelled_sites(tmp_path)), "--only", "slot_filled"])
    assert "cross-validated: 1.000" in capsys.readouterr().out
