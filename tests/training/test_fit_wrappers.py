import json

import pytest

from sitesift.extract.fields.weights import ColumnFactors
from sitesift.extract.weights import MatchWeights
from tests.extract.pages import framed
from training.fit_columns import RankedSite
from training.fit_fields import TrialSite
from training.search import applied
from training.sites import detail_sites

NAMES = ["Blue Door", "Old Mill", "Three Hares", "Red Lion"]


@pytest.fixture
def site(tmp_path):
    (pages := tmp_path / "inns" / "pages").mkdir(parents=True)
    truth = {}
    for number, name in enumerate(NAMES):
        phone = f"(020) 555-010{number}"
        rows = "".join(f"<tr><th>Fact {letter}<td>{ord(letter)}{number}" for letter in "ABCDEFGHIJKLMN")
        (pages / f"{number}.html").write_text(framed(f"<h1>{name}</h1><p>{phone}</p><table>{rows}</table>"))
        truth[number] = {"name": [name], "phone": [phone]}
    (pages.parent / "truth.json").write_text(json.dumps({"kind": "detail", "pages": truth}))
    return detail_sites(tmp_path)["inns"]


def test_the_score_of_columns_follows_their_factors(site):
    ranked = RankedSite(site)
    assert ranked.score() == 1
    with applied(ColumnFactors, {"contact": 0.01}):
        assert ranked.score() == 0.5
        assert ranked.soft_score() < 0.6


def test_the_score_of_trials_follows_the_weights_of_matching(site):
    tried = TrialSite(site)
    assert tried.score() == 1
    with applied(MatchWeights, {"min_confidence": 1.1}):
        assert tried.score() < 0.5
